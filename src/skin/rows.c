#include "skin/rows.h"

weights_t rows_create(arena_t *arena, int vertex_count, int width)
{
    const size_t slots = (size_t)vertex_count * width;
    return (weights_t){NEW(arena, uint16_t, slots), NEW(arena, float, slots), vertex_count, width};
}

weights_t rows_from_document(arena_t *arena, rig_weights_t weights, int vertex_count)
{
    const size_t slots = (size_t)vertex_count * weights.width;
    return (weights_t){COPY(arena, uint16_t, weights.joints, slots), COPY(arena, float, weights.amounts, slots),
                       vertex_count, weights.width};
}

rig_weights_t rows_for_document(const weights_t *weights)
{
    return (rig_weights_t){weights->joints, weights->amounts, weights->width};
}

int rows_count_empty(const weights_t *weights)
{
    int count = 0;
    for (size_t v = 0; v < (size_t)weights->vertex_count; v++)
        count += !(weights->amounts[v * weights->width] > 0);
    return count;
}

const bool *rows_joints_used(arena_t *arena, const weights_t *weights, int joint_count)
{
    bool *used = NEW(arena, bool, joint_count);
    for (size_t slot = 0; slot < (size_t)weights->vertex_count * weights->width; slot++)
        used[weights->joints[slot]] |= weights->amounts[slot] > 0;
    return used;
}

blend_t row_read(const weights_t *weights, int vertex)
{
    const size_t row = (size_t)vertex * weights->width;
    blend_t blend = {.count = 0};
    for (; blend.count < weights->width && weights->amounts[row + blend.count] > 0; blend.count++) {
        blend.bones[blend.count] = weights->joints[row + blend.count];
        blend.amounts[blend.count] = weights->amounts[row + blend.count];
    }
    return blend;
}

void row_write(weights_t *weights, int vertex, const blend_t *blend, int influences)
{
    const size_t row = (size_t)vertex * weights->width;
    const int count = blend->count < influences ? blend->count : influences;
    float sum = 0;
    for (int k = 0; k < count; k++)
        sum += blend->amounts[k];
    for (int k = 0; k < weights->width; k++) {
        const bool used = k < count && blend->amounts[k] > 1e-6f * sum;
        weights->joints[row + k] = used ? (uint16_t)blend->bones[k] : 0;
        weights->amounts[row + k] = used ? blend->amounts[k] / sum : 0;
    }
}

mixer_t row_mixer(arena_t *arena, int joint_count)
{
    return (mixer_t){NEW(arena, float, joint_count), NEW(arena, int, joint_count + 1), 0};
}

blend_t row_at(const weights_t *weights, const soup_t *soup, const nearest_t *place, mixer_t *mixer)
{
    for (int k = 0; k < 3; k++) {
        const blend_t corner = row_read(weights, soup->corners[3 * (size_t)place->triangle + k]);
        mixer_add(mixer, &corner, place->shares[k]);
    }
    return mixer_pour(mixer, BLEND_WIDTH);
}
