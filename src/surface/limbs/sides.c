// Tells a limb's triangles from the rest, by a minimum cut that favours creases (Katz and Tal 2003).
#include "geom/sets.h"
#include "surface/limbs/min_cut.h"
#include "surface/limbs/seams.h"

// These are in radii of the limb.
#define LEEWAY 1.5f      // how far the outline may stray from where the weights put it
#define PERSUASION 0.6f  // a strip this wide, given to the wrong side, costs as much as a cut along it on flat skin
#define CREASE_COST 0.1f // of a cut along the sharpest crease, against one on flat skin

border_t limb_border(arena_t *arena, const hide_t *hide, const bool *sides)
{
    border_t border = {0};
    for (int c = 0; c < 3 * hide->triangles.count; c++)
        if (sides[c / 3] && hide_twin(hide, c) >= 0 && !sides[hide_twin(hide, c) / 3])
            PUSH(arena, border, c);
    return border;
}

static float triangle_share(const hide_t *hide, const limb_t *limb, int triangle)
{
    float share = 0;
    for (int k = 0; k < 3; k++)
        share += limb_share(limb, &hide->points.items[hide_point(hide, 3 * triangle + k)].weights) / 3;
    return share;
}

// Each is the mean of those at its corners, since the triangles of a generated surface are rough.
static vec3 *smooth_normals(arena_t *arena, const hide_t *hide)
{
    vec3 *at_points = NEW(arena, vec3, hide->points.count), *normals = NEW(arena, vec3, hide->triangles.count);
    for (int t = 0; t < hide->triangles.count; t++) {
        const vec3 area = hide_area(hide, t);
        for (int c = 3 * t; c < 3 * t + 3; c++)
            at_points[hide_point(hide, c)] = v3_add(at_points[hide_point(hide, c)], area);
    }
    for (int c = 0; c < 3 * hide->triangles.count; c++)
        normals[c / 3] = v3_step(normals[c / 3], v3_unit(at_points[hide_point(hide, c)]), 1.0f / 3);
    return normals;
}

static float cut_cost(const hide_t *hide, const limb_t *limb, const vec3 *normals, int corner)
{
    const int here = corner / 3, there = hide_twin(hide, corner) / 3;
    const vec3 side = hide_side(hide, corner);
    const vec3 step = v3_reject(v3_sub(hide_centre(hide, there), hide_centre(hide, here)), v3_unit(side));
    const float hollow = v3_dot(v3_sub(normals[here], normals[there]), step) / (v3_dot(step, step) + 1e-12f);
    return v3_length(side) * lerp(CREASE_COST, 1, 1 / (1 + greater(hollow, 0) * limb->radius));
}

// From -1 to 1. Skin faces away from its own bone, so what faces one side's bone is likely to be the other side's.
static float leaning(const hide_t *hide, const limb_t *limb, int triangle, vec3 normal)
{
    const vec3 centre = hide_centre(hide, triangle);
    const float own = v3_dot(normal, v3_toward(centre, nearest_bone(hide, limb, true, centre).place));
    const float other = v3_dot(normal, v3_toward(centre, nearest_bone(hide, limb, false, centre).place));
    return clamp(2 * triangle_share(hide, limb, triangle) - 1 + greater(other, 0) - 2 * greater(own, 0), -1, 1);
}

static void follow_creases(arena_t *arena, const hide_t *hide, const limb_t *limb, border_t border, bool *sides)
{
    const int count = hide->triangles.count;
    const float *distances =
        hide_spread(arena, hide, NEW(arena, bool, count), border.items, border.count, LEEWAY * limb->radius);
    const vec3 *normals = smooth_normals(arena, hide);
    int *numbers = NEW(arena, int, count), node_count = 0;
    for (int t = 0; t < count; t++)
        numbers[t] = distances[t] < INFINITY ? node_count++ : -1;
    cut_node_t *nodes = NEW(arena, cut_node_t, node_count);
    for (int t = 0; t < count; t++) {
        if (numbers[t] < 0)
            continue;
        cut_node_t *node = &nodes[numbers[t]];
        node->leaning = leaning(hide, limb, t, normals[t]) * v3_length(hide_area(hide, t)) / (PERSUASION * limb->radius);
        for (int k = 0; k < 3; k++) {
            const int twin = hide_twin(hide, 3 * t + k);
            node->twins[k] = twin >= 0 && numbers[twin / 3] >= 0 ? 3 * numbers[twin / 3] + twin % 3 : -1;
            node->costs[k] = twin >= 0 ? cut_cost(hide, limb, normals, 3 * t + k) : 0;
            if (twin >= 0 && numbers[twin / 3] < 0)
                node->leaning += sides[twin / 3] ? node->costs[k] : -node->costs[k];
        }
    }
    const bool *chosen = min_cut(arena, nodes, node_count);
    for (int t = 0; t < count; t++)
        sides[t] = numbers[t] >= 0 ? chosen[numbers[t]] : sides[t];
}

// Leaves each piece of the surface one region of this side, its largest, so that no cut can set a scrap adrift.
static void absorb_islands(arena_t *arena, const hide_t *hide, bool *sides, bool side)
{
    const int count = hide->triangles.count;
    int *pieces = sets_create(arena, count), *regions = sets_create(arena, count);
    for (int c = 0; c < 3 * count; c++) {
        const int twin = hide_twin(hide, c);
        if (twin > c)
            sets_join(pieces, c / 3, twin / 3);
        if (twin > c && sides[c / 3] == sides[twin / 3])
            sets_join(regions, c / 3, twin / 3);
    }
    float *areas = NEW(arena, float, sets_number(regions, count));
    float *largest = NEW(arena, float, sets_number(pieces, count));
    for (int t = 0; t < count; t++) {
        areas[regions[t]] += sides[t] == side ? v3_length(hide_area(hide, t)) : 0;
        largest[pieces[t]] = greater(largest[pieces[t]], areas[regions[t]]);
    }
    for (int t = 0; t < count; t++)
        if (areas[regions[t]] < largest[pieces[t]])
            sides[t] = !side;
}

bool *limb_sides(arena_t *arena, const hide_t *hide, const limb_t *limb)
{
    bool *sides = NEW(arena, bool, hide->triangles.count);
    for (int t = 0; t < hide->triangles.count; t++)
        sides[t] = triangle_share(hide, limb, t) > 0.5f;
    arena_t *scratch = arena_open(arena);
    const border_t border = limb_border(scratch, hide, sides);
    bool meets = false;
    for (int i = 0; i < border.count && !meets; i++)
        meets = past_root(hide, limb, hide_place(hide, border.items[i])) > 0;
    if (meets) {
        follow_creases(scratch, hide, limb, border, sides);
        absorb_islands(scratch, hide, sides, true);
        absorb_islands(scratch, hide, sides, false);
    }
    arena_close(scratch);
    return meets ? sides : NULL;
}
