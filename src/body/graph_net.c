#include "body/graph_net.h"

#include "base/pool.h"

#include <assert.h>
#include <string.h>

// What a node says is cut into a group for each circle, and these.
enum { GROUP_MIRROR = CIRCLE_COUNT, GROUP_MEAN, GROUP_MOST, GROUP_COUNT };

graph_net_t graph_net_unpack(arena_t *arena, const stored_layer_t *stored, int count)
{
    assert(stored[0].inputs == NODE_FEATURES);
    return (graph_net_t){layers_unpack(arena, stored, count), count};
}

glance_t *glances_create(arena_t *arena, const graph_net_t *net, const outline_t *outline, int count)
{
    const int nodes = outline->shape->graph.count;
    const layer_t *speak = &net->layers[1];
    const layer_t *think = &net->layers[2];
    glance_t *glances = NEW(arena, glance_t, count);
    for (int g = 0; g < count; g++)
        glances[g] = (glance_t){
            .description = description_create(arena, outline),
            .nodes = NEW(arena, float, nodes *graph_net_node_layer(net)->outputs),
            .whole = NEW(arena, float, net->layers[net->layer_count - 1].outputs),
            .state = NEW(arena, float, nodes * speak->inputs),
            .own = NEW(arena, float, nodes * speak->inputs),
            .said = NEW(arena, float, nodes * speak->outputs),
            .heard = NEW(arena, float, nodes * think->inputs),
            .thought = NEW(arena, float, nodes * think->outputs),
        };
    return glances;
}

static void normalise(const float *from, float *to, int rows, int width)
{
    for (int row = 0; row < rows; row++, from += width, to += width) {
        float sum = 0;
        for (int i = 0; i < width; i++)
            sum += square(from[i]);
        const float scale = 1 / sqrtf(sum / (float)width + 1e-6f);
        for (int i = 0; i < width; i++)
            to[i] = from[i] * scale;
    }
}

// The mean over all rows of `voice` values, and the maximum of the `voice` after them.
static void pool(const float *values, int rows, int stride, int voice, float *pooled)
{
    memset(pooled, 0, 2 * (size_t)voice * sizeof *pooled);
    for (int row = 0; row < rows; row++, values += stride) {
        for (int i = 0; i < voice; i++) {
            pooled[i] += values[i] / (float)rows;
            pooled[voice + i] = greater(pooled[voice + i], values[voice + i]);
        }
    }
}

static void listen(const outline_t *outline, const glance_t *glance, int width, int spoken)
{
    const int count = outline->shape->graph.count;
    const int voice = spoken / GROUP_COUNT;
    float *pooled = glance->thought;
    pool(&glance->said[GROUP_MEAN * voice], count, spoken, voice, pooled);
    for (int n = 0; n < count; n++) {
        float *restrict heard = &glance->heard[n * (width + spoken) + width];
        memcpy(heard - width, &glance->own[n * width], (size_t)width * sizeof *heard);
        memset(heard, 0, (size_t)spoken * sizeof *heard);
        for (int c = 0; c < CIRCLE_COUNT; c++) {
            for (int m = 0; m < count; m++) {
                const float share = outline->circles[c][n * count + m];
                if (share == 0)
                    continue;
                for (int i = c * voice; i < (c + 1) * voice; i++)
                    heard[i] += share * glance->said[m * spoken + i];
            }
        }
        const float *mirrored = &glance->said[glance->description.mirror[n] * spoken];
        memcpy(&heard[GROUP_MIRROR * voice], &mirrored[GROUP_MIRROR * voice], (size_t)voice * sizeof *heard);
        memcpy(&heard[GROUP_MEAN * voice], pooled, 2 * (size_t)voice * sizeof *heard);
    }
}

static void run_once(const graph_net_t *net, const outline_t *outline, glance_t *glance)
{
    const int count = outline->shape->graph.count;
    const int width = net->layers[0].outputs;
    describe(&glance->description, outline, glance->axes);
    const layer_t *layer = net->layers;
    layer_apply(layer++, glance->description.features, glance->state, count, false);
    for (; layer != graph_net_node_layer(net); layer += 3) {
        normalise(glance->state, glance->own, count, width);
        layer_apply(&layer[0], glance->own, glance->said, count, true);
        listen(outline, glance, width, layer[0].outputs);
        layer_apply(&layer[1], glance->heard, glance->thought, count, true);
        layer_apply(&layer[2], glance->thought, glance->own, count, false);
        for (int i = 0; i < count * width; i++)
            glance->state[i] += glance->own[i];
    }
    normalise(glance->state, glance->own, count, width);
    layer_apply(&layer[0], glance->own, glance->nodes, count, false);
    layer_apply(&layer[1], glance->own, glance->state, count, true);
    pool(glance->state, count, width, width / 2, glance->thought);
    layer_apply(&layer[2], glance->thought, glance->whole, 1, false);
}

typedef struct {
    const graph_net_t *net;
    const outline_t *outline;
    glance_t *glances;
} runs_t;

static void run_some(void *shared, int begin, int end, int worker)
{
    (void)worker;
    const runs_t *runs = shared;
    for (int g = begin; g < end; g++)
        run_once(runs->net, runs->outline, &runs->glances[g]);
}

void graph_net_run(arena_t *arena, const graph_net_t *net, const outline_t *outline, glance_t *glances, int count)
{
    parallel_for(arena, count, 1, run_some, &(runs_t){net, outline, glances});
}
