#include "skin/mirror.h"

#include "body/twins.h"
#include "skin/rows.h"

// Shares of the model's size: how far a counterpart may be from the exact image, and the plane's own thickness.
static const float MOST_ASYMMETRY = 0.02f, ON_PLANE = 1e-4f;

static blend_t swap_sides(blend_t blend, const twins_t *twins)
{
    for (int k = 0; k < blend.count; k++)
        blend.bones[k] = twins->twin_of[blend.bones[k]];
    return blend;
}

static blend_t even_out(blend_t blend, const twins_t *twins, mixer_t *mixer)
{
    const blend_t swapped = swap_sides(blend, twins);
    mixer_add(mixer, &blend, 1);
    mixer_add(mixer, &swapped, 1);
    return mixer_pour(mixer, BLEND_WIDTH);
}

int mirror_weights(arena_t *arena, const skeleton_t *skeleton, const soup_t *soup, const surface_t *surface,
                   side_t source, weights_t *weights)
{
    arena_t *scratch = arena_open(arena);
    const float tolerance = MOST_ASYMMETRY * surface->size;
    const twins_t twins = find_twins(scratch, skeleton, surface->centre.x, tolerance);
    const nearest_tree_t *tree = nearest_tree_build(scratch, soup);
    const weights_t before = rows_from_document(scratch, rows_for_document(weights), weights->vertex_count);
    mixer_t mixer = row_mixer(scratch, skeleton->joints.count);
    int unmatched = 0;
    for (int v = 0; v < soup->point_count; v++) {
        const float offset = twins_offset(&twins, soup->points[v]) / surface->size;
        blend_t blend;
        if (fabsf(offset) <= ON_PLANE) {
            blend = even_out(row_read(&before, v), &twins, &mixer);
        } else if ((offset > 0) != (source == SIDE_LEFT)) {
            const nearest_t image = nearest_find(tree, twins_reflect(&twins, soup->points[v]));
            const bool matched = image.distance <= tolerance;
            blend = matched ? swap_sides(row_at(&before, soup, &image, &mixer), &twins) : row_read(&before, v);
            unmatched += !matched;
        } else {
            continue;
        }
        row_write(weights, v, &blend, weights->width);
    }
    arena_close(scratch);
    return unmatched;
}
