#include "skin/retouch.h"

#include "skin/rows.h"

// Under this share of a vertex, a weight moves it by less than engines' eight-bit weights can show.
static const float NEGLIGIBLE = 0.004f;

static float total_of(const blend_t *blend)
{
    float total = 0;
    for (int k = 0; k < blend->count; k++)
        total += blend->amounts[k];
    return total;
}

void clean_weights(weights_t *weights, int influences)
{
    for (int v = 0; v < weights->vertex_count; v++) {
        blend_t row = row_read(weights, v);
        const float least = NEGLIGIBLE * total_of(&row);
        while (row.count > 1 && row.amounts[row.count - 1] < least)
            row.count--;
        row_write(weights, v, &row, influences);
    }
}

static blend_t part_of(const blend_t *row, const bool *chosen, bool wanted)
{
    blend_t part = {.count = 0};
    for (int k = 0; k < row->count; k++)
        if (chosen[row->bones[k]] == wanted)
            blend_offer(&part, row->bones[k], row->amounts[k], BLEND_WIDTH);
    return part;
}

// What the chosen joints held before goes where the fresh weights would have it, so there is no step at the border.
static blend_t renewed_row(const blend_t *old, const blend_t *fresh, const bool *chosen, mixer_t *mixer)
{
    const blend_t inside = part_of(fresh, chosen, true), outside = part_of(fresh, chosen, false);
    const blend_t kept = part_of(old, chosen, false);
    mixer_add(mixer, &kept, total_of(&outside));
    mixer_add(mixer, &outside, greater(1 - total_of(&kept), 0));
    mixer_add(mixer, &inside, 1);
    return mixer_pour(mixer, BLEND_WIDTH);
}

int renew_region(arena_t *arena, weights_t *weights, const weights_t *fresh, const bool *chosen, int joint_count,
                 int influences)
{
    mixer_t mixer = row_mixer(arena, joint_count);
    int touched = 0;
    for (int v = 0; v < weights->vertex_count; v++) {
        const blend_t old = row_read(weights, v), proposed = row_read(fresh, v);
        if (old.count && !part_of(&old, chosen, true).count && !part_of(&proposed, chosen, true).count)
            continue;
        const blend_t renewed = renewed_row(&old, &proposed, chosen, &mixer);
        row_write(weights, v, &renewed, influences);
        touched++;
    }
    return touched;
}
