// Triangles are sorted along a Z-order curve and parted where their codes first differ (Lauterbach 2009).
#include "geom/box_tree.h"

#include "base/pool.h"

#include <stdint.h>

enum { AXIS_BITS = 11, DIGITS = 1 << AXIS_BITS, TRIANGLE_BITS = 31, MOST_DEPTH = 3 * AXIS_BITS + 32 };

// A key is a triangle's code, above its number.
typedef struct {
    const soup_t *soup;
    vec3 low;
    float scale;
    uint64_t *keys;
    int *order;
    box_node_t *nodes;
} building_t;

static vec3 corner(const soup_t *soup, int triangle, int k)
{
    return soup->points[soup->corners[3 * (size_t)triangle + (size_t)k]];
}

static uint64_t every_third_bit(uint64_t bits)
{
    bits = (bits | bits << 16U) & 0x1F0000FF0000FFULL;
    bits = (bits | bits << 8U) & 0x100F00F00F00F00FULL;
    bits = (bits | bits << 4U) & 0x10C30C30C30C30C3ULL;
    return (bits | bits << 2U) & 0x1249249249249249ULL;
}

static void add_codes(void *shared, int begin, int end, int worker)
{
    (void)worker;
    const building_t *building = shared;
    for (int i = begin; i < end; i++) {
        const int t = (int)building->keys[i];
        const vec3 middle = v3_lerp(v3_lerp(corner(building->soup, t, 0), corner(building->soup, t, 1), 0.5f),
                                    corner(building->soup, t, 2), 1.0f / 3);
        for (unsigned axis = 0; axis < 3; axis++) {
            const float cell = clamp((middle.at[axis] - building->low.at[axis]) * building->scale, 0, DIGITS - 1);
            building->keys[i] |= every_third_bit((unsigned)cell) << (TRIANGLE_BITS + axis);
        }
    }
}

// Returns whichever of the two arrays ends up sorted.
static uint64_t *sort_by_code(uint64_t *keys, uint64_t *spare, int count)
{
    for (unsigned shift = TRIANGLE_BITS; shift < 64; shift += AXIS_BITS) {
        int starts[DIGITS + 1] = {0};
        for (int i = 0; i < count; i++)
            starts[(keys[i] >> shift) % DIGITS + 1]++;
        for (int d = 0; d < DIGITS; d++)
            starts[d + 1] += starts[d];
        for (int i = 0; i < count; i++)
            spare[starts[(keys[i] >> shift) % DIGITS]++] = keys[i];
        uint64_t *sorted = spare;
        spare = keys;
        keys = sorted;
    }
    return keys;
}

static int parting(const uint64_t *keys, int begin, int end)
{
    const uint64_t differing = keys[begin] ^ keys[end - 1];
    if (!(differing >> TRIANGLE_BITS))
        return begin + (end - begin) / 2;
    const uint64_t bit = 1ULL << (63U - (unsigned)__builtin_clzll(differing));
    for (int span = end - begin; span > 1; span -= span / 2)
        begin += keys[begin + span / 2] & bit ? 0 : span / 2;
    return begin + 1;
}

// Returns the number of the node after this one's subtree.
static int add_nodes(const building_t *building, int node, int begin, int end)
{
    if (end - begin <= LEAF_TRIANGLES) {
        building->nodes[node] = (box_node_t){.first = begin, .count = end - begin};
        return node + 1;
    }
    const int middle = parting(building->keys, begin, end);
    building->nodes[node].first = add_nodes(building, node + 1, begin, middle);
    return add_nodes(building, building->nodes[node].first, middle, end);
}

static void fit_leaves(void *shared, int begin, int end, int worker)
{
    (void)worker;
    const building_t *building = shared;
    for (box_node_t *node = building->nodes + begin; node < building->nodes + end; node++) {
        vec3 low = v3(INFINITY, INFINITY, INFINITY), high = v3_scale(low, -1);
        for (int i = node->first; i < node->first + node->count; i++) {
            building->order[i] = (int)(building->keys[i] % (1ULL << TRIANGLE_BITS));
            for (int k = 0; k < 3; k++) {
                low = v3_min(low, corner(building->soup, building->order[i], k));
                high = v3_max(high, corner(building->soup, building->order[i], k));
            }
        }
        node->low = low;
        node->high = high;
    }
}

box_tree_t box_tree_build(arena_t *arena, const soup_t *soup)
{
    arena_t *scratch = arena_open(arena);
    building_t building = {soup, v3(INFINITY, INFINITY, INFINITY),
                           .keys = NEW(scratch, uint64_t, soup->triangle_count)};
    vec3 high = v3_scale(building.low, -1);
    int count = 0;
    for (int t = 0; t < soup->triangle_count; t++) {
        const int *own = soup->corners + 3 * (size_t)t;
        if (triangle_is_collapsed(own))
            continue;
        building.keys[count++] = (uint64_t)t;
        building.low = v3_min(building.low, soup->points[own[0]]);
        high = v3_max(high, soup->points[own[0]]);
    }
    building.scale = DIGITS / greater(v3_largest(v3_sub(high, building.low)), 1e-30f);
    parallel_for(arena, count, 8192, add_codes, &building);
    building.keys = sort_by_code(building.keys, NEW(scratch, uint64_t, count), count);
    building.order = NEW(arena, int, count);
    box_node_t *nodes = building.nodes = NEW(arena, box_node_t, 2 * count); // most of it is never touched
    const int node_count = count ? add_nodes(&building, 0, 0, count) : 0;
    parallel_for(arena, node_count, 4096, fit_leaves, &building);
    for (int n = node_count - 1; n >= 0; n--)
        if (!nodes[n].count) {
            nodes[n].low = v3_min(nodes[n + 1].low, nodes[nodes[n].first].low);
            nodes[n].high = v3_max(nodes[n + 1].high, nodes[nodes[n].first].high);
        }
    arena_close(scratch);
    return (box_tree_t){*soup, building.order, nodes, node_count};
}

// How far along the ray it enters the box, or INFINITY.
static float entry(const box_node_t *node, vec3 from, vec3 inverse, float end)
{
    float enters = 0, leaves = end;
    for (int axis = 0; axis < 3; axis++) {
        const float a = (node->low.at[axis] - from.at[axis]) * inverse.at[axis];
        const float b = (node->high.at[axis] - from.at[axis]) * inverse.at[axis];
        enters = greater(lesser(a, b), enters);
        leaves = lesser(greater(a, b), leaves);
    }
    return enters <= leaves * 1.00001f ? enters : INFINITY;
}

// Moller and Trumbore's test, on a triangle a shade too large, so that a ray does not slip between two.
static void meet_triangle(const soup_t *soup, int triangle, vec3 from, vec3 direction, hit_t *best)
{
    static const float OVERLAP = 1e-3f;
    const vec3 a = corner(soup, triangle, 0), offset = v3_sub(from, a);
    const vec3 ab = v3_sub(corner(soup, triangle, 1), a), ac = v3_sub(corner(soup, triangle, 2), a);
    const vec3 p = v3_cross(direction, ac), q = v3_cross(offset, ab);
    const float facing = v3_dot(ab, p);
    if (facing == 0)
        return;
    const float u = v3_dot(offset, p) / facing, v = v3_dot(direction, q) / facing, along = v3_dot(ac, q) / facing;
    if (u >= -OVERLAP && v >= -OVERLAP && u + v <= 1 + OVERLAP && along > 0 && along < best->distance)
        *best = (hit_t){triangle, {1 - u - v, u, v}, along, facing < 0};
}

hit_t box_tree_cast(const box_tree_t *tree, vec3 from, vec3 direction, float end, int skipped)
{
    hit_t best = {.triangle = -1, .distance = end};
    vec3 inverse;
    for (int axis = 0; axis < 3; axis++)
        inverse.at[axis] = fabsf(direction.at[axis]) > 1e-20f ? 1 / direction.at[axis] : 1e20f;
    int waiting[MOST_DEPTH + 2] = {0}, count = tree->node_count > 0;
    while (count) {
        const int n = waiting[--count];
        const box_node_t *node = &tree->nodes[n];
        for (int i = node->first; i < node->first + node->count; i++)
            if (tree->order[i] != skipped)
                meet_triangle(&tree->soup, tree->order[i], from, direction, &best);
        if (node->count)
            continue;
        const int children[2] = {n + 1, node->first};
        const float entries[2] = {entry(node + 1, from, inverse, best.distance),
                                  entry(&tree->nodes[node->first], from, inverse, best.distance)};
        for (int turn = 0, child = entries[1] > entries[0]; turn < 2; turn++, child = !child)
            if (entries[child] < INFINITY)
                waiting[count++] = children[child];
    }
    best.distance = best.triangle < 0 ? INFINITY : best.distance;
    return best;
}
