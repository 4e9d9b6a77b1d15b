// Weights that were blended across a fusion would draw the two sides together again.
#include "skin/rows.h"
#include "surface/limbs/sever.h"

// These are in radii of the limb.
#define BLEED 4.0f // how far from a cut the other side's weight is looked for
#define FADE 1.0f  // past the root, over which the two sides come to share nothing

// `parted` runs from 0, which changes nothing, to 1, which leaves only the bones of the point's own side.
static void purge(const hide_t *hide, const limb_t *limb, hide_point_t *point, bool own, float parted, mixer_t *mixer)
{
    blend_t kept = {.count = 0};
    float sum = 0;
    for (int k = 0; k < point->weights.count; k++) {
        if (limb->owns[point->weights.bones[k]] == own) {
            blend_offer(&kept, point->weights.bones[k], point->weights.amounts[k], BLEND_WIDTH);
            sum += point->weights.amounts[k];
        }
    }
    if (kept.count == point->weights.count)
        return;
    if (!kept.count) {
        kept = (blend_t){{nearest_bone(hide, limb, own, point->place).joint}, {1}, 1};
        sum = 1;
    }
    mixer_add(mixer, &kept, parted / sum);
    if (parted < 1)
        mixer_add(mixer, &point->weights, 1 - parted);
    point->weights = mixer_pour(mixer, BLEND_WIDTH);
    point->reweighted = true;
}

void part_weights(arena_t *arena, hide_t *hide, const limb_t *limb, const bool *sides, border_t lips)
{
    const float *depths = hide_spread(arena, hide, sides, lips.items, lips.count, BLEED * limb->radius);
    bool *done = NEW(arena, bool, hide->points.count);
    mixer_t mixer = row_mixer(arena, hide->skeleton->joints.count);
    for (int c = 0; c < 3 * hide->triangles.count; c++) {
        const int p = hide_point(hide, c);
        if (done[p] || depths[c / 3] == INFINITY)
            continue;
        done[p] = true;
        const float parted = lesser(past_root(hide, limb, hide->points.items[p].place) / (FADE * limb->radius), 1);
        if (parted > 0)
            purge(hide, limb, &hide->points.items[p], sides[c / 3], parted, &mixer);
    }
}

// From 0 on the outside of the shoulder, whose blend is wanted, to 1 between the limb and the body or far from the
// limb.
static float off_shoulder(const hide_t *hide, const limb_t *limb, vec3 place)
{
    if (past_root(hide, limb, place) > limb->length / 2)
        return 1;
    const vec3 own = nearest_bone(hide, limb, true, place).place, other = nearest_bone(hide, limb, false, place).place;
    const float between = -v3_dot(v3_toward(own, place), v3_toward(other, place));
    return clamp(greater(2 * between, v3_distance(own, place) / limb->radius - 1), 0, 1);
}

void unbleed_limb(arena_t *arena, hide_t *hide, const limb_t *limb, const outline_t *outline)
{
    bool *done = NEW(arena, bool, hide->points.count);
    mixer_t mixer = row_mixer(arena, hide->skeleton->joints.count);
    for (int c = 0; c < 3 * hide->triangles.count; c++) {
        hide_point_t *point = &hide->points.items[hide_point(hide, c)];
        const bool own = outline->sides[c / 3];
        if (done[hide_point(hide, c)] || (!own && limb_share(limb, &point->weights) == 0))
            continue;
        done[hide_point(hide, c)] = true;
        const float clear = lesser(past_root(hide, limb, point->place), outline->depths[c / 3]);
        const float parted = lesser(clear / (FADE * limb->radius), own ? 1 : off_shoulder(hide, limb, point->place));
        if (parted > 0)
            purge(hide, limb, point, own, parted, &mixer);
    }
}
