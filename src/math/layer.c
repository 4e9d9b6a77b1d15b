#include "math/layer.h"

#include "math/simd.h"
#include "math/vec3.h"

enum { BLOCK = 8, ROWS = 4 }; // outputs and rows that are summed together, in registers

typedef float block_t __attribute__((vector_size(BLOCK * sizeof(float)), aligned(4)));

layer_t *layers_unpack(arena_t *arena, const stored_layer_t *stored, int count)
{
    layer_t *layers = NEW(arena, layer_t, count);
    for (int l = 0; l < count; l++) {
        const stored_layer_t *from = &stored[l];
        const int block_size = (from->inputs + 1) * BLOCK;
        float *weights = NEW(arena, float, (from->outputs / BLOCK + 1) * block_size);
        for (int o = 0; o < from->outputs; o++) {
            float *column = &weights[o / BLOCK * block_size + o % BLOCK];
            column[0] = from->biases[o];
            for (int i = 0; i < from->inputs; i++)
                column[(i + 1) * BLOCK] = from->scales[i] * (float)from->steps[i * from->outputs + o];
        }
        layers[l] = (layer_t){from->inputs, from->outputs, weights};
    }
    return layers;
}

WIDE_VECTORS void layer_apply(const layer_t *layer, const float *in, float *out, int rows, bool rectify)
{
    const float least = rectify ? 0 : -INFINITY;
    for (int row = 0; row < rows; row += ROWS) {
        const float *from[ROWS];
        for (int r = 0; r < ROWS; r++)
            from[r] = &in[(row + r < rows ? row + r : row) * layer->inputs];
        for (int first = 0; first < layer->outputs; first += BLOCK) {
            const block_t *weights = (const block_t *)&layer->weights[first * (layer->inputs + 1)];
            block_t sums[ROWS] = {weights[0], weights[0], weights[0], weights[0]};
            for (int i = 0; i < layer->inputs; i++)
                for (int r = 0; r < ROWS; r++)
                    sums[r] += from[r][i] * weights[i + 1];
            const int width = layer->outputs - first < BLOCK ? layer->outputs - first : BLOCK;
            for (int r = 0; r < ROWS && row + r < rows; r++) {
                const block_t sum = sums[r];
                for (int o = 0; o < width; o++)
                    out[(row + r) * layer->outputs + first + o] = greater(sum[o], least);
            }
        }
    }
}

void softmax(float *values, int count)
{
    float largest = -INFINITY;
    for (int i = 0; i < count; i++)
        largest = greater(largest, values[i]);
    float sum = 0;
    for (int i = 0; i < count; i++)
        sum += values[i] = expf(values[i] - largest);
    for (int i = 0; i < count; i++)
        values[i] /= sum;
}
