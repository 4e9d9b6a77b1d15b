#include "geom/nearest.h"

#include "math/extent.h"

#include <assert.h>
#include <stdlib.h>

enum { LEAF_SIZE = 4, CELLS_AN_AXIS = 1 << 20 };

typedef struct {
    unsigned long long code; // its centre's place on a Z-order curve
    int triangle;
} entry_t;

// The entries are halved again and again, so node n has children 2n and 2n + 1, and needs no links.
struct nearest_tree {
    soup_t soup;
    entry_t *entries;
    extent_t *boxes;
};

static vec3 corner(const soup_t *soup, int triangle, int k)
{
    return soup->points[soup->corners[3 * (size_t)triangle + k]];
}

static extent_t box_of(const soup_t *soup, const entry_t *entries, int begin, int end)
{
    extent_t box = NO_EXTENT;
    for (int i = begin; i < end; i++)
        for (int k = 0; k < 3; k++) {
            box.low = v3_min(box.low, corner(soup, entries[i].triangle, k));
            box.high = v3_max(box.high, corner(soup, entries[i].triangle, k));
        }
    return box;
}

static unsigned long long z_order(vec3 point, extent_t box)
{
    const float size = v3_largest(v3_sub(box.high, box.low));
    unsigned long long code = 0;
    for (unsigned axis = 0; axis < 3 && size > 0; axis++) {
        const unsigned cell = (unsigned)(clamp((point.at[axis] - box.low.at[axis]) / size, 0, 1) * (CELLS_AN_AXIS - 1));
        for (unsigned bit = 0; cell >> bit; bit++)
            code |= (unsigned long long)(cell >> bit & 1U) << (3 * bit + axis);
    }
    return code;
}

static int compare_entries(const void *first, const void *second)
{
    const entry_t *a = first, *b = second;
    if (a->code != b->code)
        return a->code < b->code ? -1 : 1;
    return a->triangle - b->triangle;
}

static extent_t fit_boxes(nearest_tree_t *tree, size_t node, int begin, int end)
{
    if (end - begin <= LEAF_SIZE)
        return tree->boxes[node] = box_of(&tree->soup, tree->entries, begin, end);
    const int middle = begin + (end - begin) / 2;
    const extent_t a = fit_boxes(tree, 2 * node, begin, middle), b = fit_boxes(tree, 2 * node + 1, middle, end);
    return tree->boxes[node] = extent_joined(a, b);
}

const nearest_tree_t *nearest_tree_build(arena_t *arena, const soup_t *soup)
{
    const int count = soup->triangle_count;
    assert(count > 0);
    nearest_tree_t *tree = NEW(arena, nearest_tree_t, 1);
    *tree = (nearest_tree_t){*soup, NEW(arena, entry_t, count), NEW(arena, extent_t, 4 * (count / LEAF_SIZE + 1))};
    for (int t = 0; t < count; t++)
        tree->entries[t].triangle = t;
    const extent_t whole = box_of(soup, tree->entries, 0, count);
    for (int t = 0; t < count; t++) {
        const vec3 sum = v3_add(v3_add(corner(soup, t, 0), corner(soup, t, 1)), corner(soup, t, 2));
        tree->entries[t].code = z_order(v3_scale(sum, 1.0f / 3), whole);
    }
    qsort(tree->entries, (size_t)count, sizeof(entry_t), compare_entries);
    fit_boxes(tree, 1, 0, count);
    return tree;
}

// The foot of the point if that lies within the triangle, else the nearest point of its three edges.
nearest_t nearest_on_triangle(const soup_t *soup, int triangle, vec3 point)
{
    const vec3 corners[3] = {corner(soup, triangle, 0), corner(soup, triangle, 1), corner(soup, triangle, 2)};
    const vec3 normal = v3_unit(v3_cross(v3_sub(corners[1], corners[0]), v3_sub(corners[2], corners[0])));
    float areas[3];
    for (int k = 0; k < 3; k++)
        areas[k] = v3_dot(normal, v3_cross(v3_sub(corners[(k + 1) % 3], point), v3_sub(corners[(k + 2) % 3], point)));
    const float area = areas[0] + areas[1] + areas[2];
    nearest_t best = {.triangle = triangle, .shares = {1, 0, 0}, .distance = INFINITY};
    if (area > 0 && areas[0] >= 0 && areas[1] >= 0 && areas[2] >= 0) {
        vec3 foot = v3(0, 0, 0);
        for (int k = 0; k < 3; k++) {
            best.shares[k] = areas[k] / area;
            foot = v3_step(foot, v3_sub(corners[k], point), best.shares[k]);
        }
        best.distance = v3_length(foot);
    }
    for (int k = 0; k < 3; k++) {
        const int next = (k + 1) % 3;
        const float along = segment_fraction(point, corners[k], corners[next]);
        const float distance = v3_distance(point, v3_lerp(corners[k], corners[next], along));
        if (distance < best.distance) {
            best = (nearest_t){.triangle = triangle, .distance = distance};
            best.shares[k] = 1 - along;
            best.shares[next] = along;
        }
    }
    return best;
}

static float box_distance(const extent_t *box, vec3 point)
{
    return v3_distance(point, v3_min(v3_max(point, box->low), box->high));
}

static void search(const nearest_tree_t *tree, size_t node, int begin, int end, vec3 point, nearest_t *best)
{
    if (end - begin <= LEAF_SIZE) {
        for (int i = begin; i < end; i++) {
            const extent_t box = box_of(&tree->soup, tree->entries, i, i + 1);
            if (box_distance(&box, point) > best->distance)
                continue;
            const nearest_t found = nearest_on_triangle(&tree->soup, tree->entries[i].triangle, point);
            if (found.distance < best->distance)
                *best = found;
        }
        return;
    }
    const int bounds[3] = {begin, begin + (end - begin) / 2, end};
    const float gaps[2] = {box_distance(&tree->boxes[2 * node], point),
                           box_distance(&tree->boxes[2 * node + 1], point)};
    for (int turn = 0, child = gaps[1] < gaps[0]; turn < 2; turn++, child = !child)
        if (gaps[child] < best->distance)
            search(tree, 2 * node + child, bounds[child], bounds[child + 1], point, best);
}

nearest_t nearest_find(const nearest_tree_t *tree, vec3 point)
{
    nearest_t best = {.shares = {1, 0, 0}, .distance = INFINITY};
    search(tree, 1, 0, tree->soup.triangle_count, point, &best);
    return best;
}
