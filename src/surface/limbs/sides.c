// Tells a limb's triangles from the rest, by a minimum cut that favours creases (Katz and Tal 2003).
#include "body/bearings.h"
#include "body/joints.h"
#include "geom/sets.h"
#include "surface/limbs/min_cut.h"
#include "surface/limbs/seams.h"

// These are in radii of the limb.
#define LEEWAY 1.5f     // how far the outline may stray from where the weights put it
#define PERSUASION 0.6f // a strip this wide, given to the wrong side, costs as much as a cut along it on flat skin
#define HAND_WIDTH 1.6f // how far from the forearm's line a hand may lie

#define CREASE_COST 0.1f // of a cut along the sharpest crease, against one on flat skin
#define RIDGE_COST 3.0f  // and of one along the sharpest ridge
#define HAND_DOUBT 0.15f // what is left of the evidence against a triangle that may be the hand's
#define RAY_START 1e-3f  // of the way to a bone
#define LEAST_WALL 0.2f  // the area of a hollow model's second wall, against that of its first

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
    const float bend = hollow * limb->radius;
    return v3_length(side) * (bend > 0 ? lerp(CREASE_COST, 1, 1 / (1 + bend)) : lesser(1 - bend, RIDGE_COST));
}

// Where a hand may be. One that lies on a thigh is often fitted short, so the weights there say little.
typedef struct {
    vec3 from, to;
    float radius; // 0 for a limb with no hand
} hand_reach_t;

static hand_reach_t hand_reach(const hide_t *hide, const limb_t *limb)
{
    role_t role = hide->skeleton->joints.items[limb->joint].role;
    role.index = 1;
    const int forearm = role.part == PART_ARM ? joint_with_role(hide->skeleton, role) : -1;
    if (forearm < 0)
        return (hand_reach_t){.radius = 0};
    const vec3 wrist = hide->tails[forearm], onward = v3_toward(hide->heads[forearm], wrist);
    return (hand_reach_t){wrist, v3_step(wrist, onward, limb->length), HAND_WIDTH * limb->radius};
}

static bool within_reach(const hand_reach_t *reach, vec3 place)
{
    return v3_distance(place, segment_nearest(place, reach->from, reach->to)) < reach->radius;
}

// Only the inner wall of a hollow model faces a bone that no skin covers.
static bool faces_bare_bone(const hide_t *hide, vec3 place, vec3 normal, vec3 bone)
{
    const vec3 way = v3_sub(bone, place);
    return v3_dot(normal, way) > 0 && !rays_blocked(hide->rays, place, way, RAY_START, 1);
}

// From -1 to 1. Skin faces away from its own bone, so what faces one side's bone is likely to be the other side's.
static float leaning(const hide_t *hide, const limb_t *limb, int triangle, vec3 normal)
{
    const vec3 centre = hide_centre(hide, triangle);
    const vec3 own = nearest_bone(hide, limb, true, centre).place,
               other = nearest_bone(hide, limb, false, centre).place;
    if (faces_bare_bone(hide, centre, normal, own))
        normal = v3_scale(normal, -1);
    else if (faces_bare_bone(hide, centre, normal, other))
        return -1;
    const float evidence =
        greater(v3_dot(normal, v3_toward(centre, other)), 0) - 2 * greater(v3_dot(normal, v3_toward(centre, own)), 0);
    return clamp(2 * triangle_share(hide, limb, triangle) - 1 + evidence, -1, 1);
}

static void follow_creases(arena_t *arena, const hide_t *hide, const limb_t *limb, bool *sides)
{
    const int count = hide->triangles.count;
    const vec3 *normals = smooth_normals(arena, hide);
    for (int t = 0; t < count; t++)
        sides[t] = sides[t] && leaning(hide, limb, t, normals[t]) > 0;
    const border_t border = limb_border(arena, hide, sides);
    const float *distances =
        hide_spread(arena, hide, NEW(arena, bool, count), border.items, border.count, LEEWAY * limb->radius);
    const hand_reach_t reach = hand_reach(hide, limb);
    int *numbers = NEW(arena, int, count), node_count = 0;
    for (int t = 0; t < count; t++)
        numbers[t] = distances[t] < INFINITY || within_reach(&reach, hide_centre(hide, t)) ? node_count++ : -1;
    cut_node_t *nodes = NEW(arena, cut_node_t, node_count);
    for (int t = 0; t < count; t++) {
        if (numbers[t] < 0)
            continue;
        cut_node_t *node = &nodes[numbers[t]];
        node->leaning =
            leaning(hide, limb, t, normals[t]) * v3_length(hide_area(hide, t)) / (PERSUASION * limb->radius);
        if (node->leaning < 0 && within_reach(&reach, hide_centre(hide, t)))
            node->leaning *= HAND_DOUBT;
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

// Numbers the sets of triangles that share points. With `sides`, only those on one side hang together.
static int *number_regions(arena_t *arena, const hide_t *hide, const bool *sides)
{
    int *regions = sets_create(arena, hide->triangles.count);
    int *latest = NEW(arena, int, 2 * hide->points.count); // one more than a triangle at each point, on each side
    for (int c = 0; c < 3 * hide->triangles.count; c++) {
        int *seen = &latest[2 * hide_point(hide, c) + (sides && sides[c / 3])];
        if (*seen)
            sets_join(regions, c / 3, *seen - 1);
        *seen = c / 3 + 1;
    }
    sets_number(regions, hide->triangles.count);
    return regions;
}

// For each set of triangles, whether it has some of the outline near the limb's root.
static bool *find_rooted(arena_t *arena, const hide_t *hide, const limb_t *limb, const bool *sides, const int *sets)
{
    bool *rooted = NEW(arena, bool, hide->triangles.count);
    const border_t border = limb_border(arena, hide, sides);
    for (int i = 0; i < border.count; i++) {
        const int corner = border.items[i];
        if (past_root(hide, limb, hide_place(hide, corner)) < limb->radius)
            rooted[sets[corner / 3]] = rooted[sets[hide_twin(hide, corner) / 3]] = true;
    }
    return rooted;
}

// So that no cut can set a scrap adrift, each piece keeps only its largest region of this side, and any other large one
// at the root, as the second wall of a hollow model is.
static void absorb_islands(arena_t *arena, const hide_t *hide, const limb_t *limb, const int *pieces, bool *sides,
                           bool side)
{
    const int count = hide->triangles.count;
    const int *regions = number_regions(arena, hide, sides);
    const bool *rooted = find_rooted(arena, hide, limb, sides, regions);
    float *areas = NEW(arena, float, count), *largest = NEW(arena, float, count);
    for (int t = 0; t < count; t++) {
        areas[regions[t]] += sides[t] == side ? v3_length(hide_area(hide, t)) : 0;
        largest[pieces[t]] = greater(largest[pieces[t]], areas[regions[t]]);
    }
    for (int t = 0; t < count; t++)
        if (areas[regions[t]] < (rooted[regions[t]] ? LEAST_WALL : 1) * largest[pieces[t]])
            sides[t] = !side;
}

// A piece that does not hold the limb's root, such as a sword or a pouch, goes whole to the side that has most of it.
static void keep_pieces_whole(arena_t *arena, const hide_t *hide, const limb_t *limb, const int *pieces, bool *sides)
{
    const int count = hide->triangles.count;
    const bool *rooted = find_rooted(arena, hide, limb, sides, pieces);
    float *votes = NEW(arena, float, count);
    for (int t = 0; t < count; t++)
        votes[pieces[t]] += v3_length(hide_area(hide, t)) * (sides[t] ? 1.0f : -1.0f);
    for (int t = 0; t < count; t++)
        sides[t] = rooted[pieces[t]] ? sides[t] : votes[pieces[t]] > 0;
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
        const int *pieces = number_regions(scratch, hide, NULL);
        follow_creases(scratch, hide, limb, sides);
        absorb_islands(scratch, hide, limb, pieces, sides, true);
        absorb_islands(scratch, hide, limb, pieces, sides, false);
        keep_pieces_whole(scratch, hide, limb, pieces, sides);
    }
    arena_close(scratch);
    return meets ? sides : NULL;
}
