#include "geom/wrap/hull.h"

#include "base/pool.h"
#include "geom/sets.h"
#include "math/extent.h"

#include <string.h>

enum { MOST_CRUMB_POINTS = 14 };
static const float SAME_POINT = 0.015f; // points nearer than this might be welded by a reader

int *hull_pieces(arena_t *arena, const hull_t *hull, int *count)
{
    int *pieces = sets_create(arena, hull->point_count);
    for (int c = 0; c < 3 * hull->triangle_count; c++)
        sets_join(pieces, hull->corners[c], hull->corners[next_corner(c)]);
    *count = sets_number(pieces, hull->point_count);
    int *sizes = NEW(arena, int, *count), largest = 0;
    for (int p = 0; p < hull->point_count; p++)
        if (++sizes[pieces[p]] > sizes[largest])
            largest = pieces[p];
    for (int p = 0; p < hull->point_count; p++)
        if (pieces[p] == largest || pieces[p] == 0)
            pieces[p] = largest - pieces[p];
    return pieces;
}

void hull_tidy(arena_t *arena, hull_t *hull)
{
    arena_t *scratch = arena_open(arena);
    int count = 0, points = 0, corners = 0;
    const int *pieces = hull_pieces(scratch, hull, &count);
    int *sizes = NEW(scratch, int, count), *places = NEW(scratch, int, hull->point_count);
    for (int p = 0; p < hull->point_count; p++)
        sizes[pieces[p]]++;
    for (int p = 0; p < hull->point_count; p++) {
        places[p] = !pieces[p] || sizes[pieces[p]] > MOST_CRUMB_POINTS ? points++ : -1;
        if (places[p] >= 0) {
            hull->points[places[p]] = hull->points[p];
            hull->planes[places[p]] = hull->planes[p];
        }
    }
    for (int c = 0; c < 3 * hull->triangle_count; c++)
        if (places[hull->corners[c]] >= 0)
            hull->corners[corners++] = places[hull->corners[c]];
    hull->point_count = points;
    hull->triangle_count = corners / 3;
    arena_close(scratch);
}

// Six times the signed volume of a tetrahedron.
static inline double volume(vec3 a, vec3 b, vec3 c, vec3 d)
{
    double u[3], v[3], w[3];
    for (int i = 0; i < 3; i++) {
        u[i] = (double)b.at[i] - a.at[i];
        v[i] = (double)c.at[i] - a.at[i];
        w[i] = (double)d.at[i] - a.at[i];
    }
    return u[0] * (v[1] * w[2] - v[2] * w[1]) + u[1] * (v[2] * w[0] - v[0] * w[2]) + u[2] * (v[0] * w[1] - v[1] * w[0]);
}

// Which side of a triangle each corner of another lies on; 0 for a corner that they share. Returns whether any two
// lie on opposite sides.
static bool straddles(const vec3 *points, const int *triangle, const int *other, double sides[3])
{
    const vec3 a = points[triangle[0]], b = points[triangle[1]], c = points[triangle[2]];
    for (int k = 0; k < 3; k++) {
        const bool shared = other[k] == triangle[0] || other[k] == triangle[1] || other[k] == triangle[2];
        sides[k] = shared ? 0 : volume(a, b, c, points[other[k]]);
    }
    return sides[0] * sides[1] < 0 || sides[1] * sides[2] < 0 || sides[2] * sides[0] < 0;
}

static bool is_pierced(const vec3 *points, const int *triangle, const int *other, const double sides[3])
{
    const vec3 a = points[triangle[0]], b = points[triangle[1]], c = points[triangle[2]];
    for (int i = 0, k = 2; i < 3; k = i++) {
        const vec3 p = points[other[i]], q = points[other[k]];
        if (sides[i] * sides[k] >= 0)
            continue;
        const double turn = volume(p, q, a, b);
        if (turn * volume(p, q, b, c) >= 0 && turn * volume(p, q, c, a) > 0)
            return true;
    }
    return false;
}

static bool triangles_cross(const vec3 *points, const int *a, const int *b)
{
    int shared = 0, close = 0;
    for (int i = 0; i < 3; i++)
        shared += (a[i] == b[0]) + (a[i] == b[1]) + (a[i] == b[2]);
    if (shared >= 2)
        return false;
    // With a shared corner, two others that are close will also be met in a pair that shares none.
    for (int i = 0; i < 9 && !shared; i++)
        close += v3_distance_squared(points[a[i / 3]], points[b[i % 3]]) < square(SAME_POINT);
    double of_b[3], of_a[3];
    return close || (straddles(points, a, b, of_b) && straddles(points, b, a, of_a) &&
                     (is_pierced(points, a, b, of_b) || is_pierced(points, b, a, of_a)));
}

// Node n of the tree has children 2n and 2n + 1, and triangle t is node `leaves` + t. A hull's triangles come brick by
// brick along a Z-order curve, so neighbours in the list are neighbours in space.
typedef struct {
    const hull_t *hull;
    const bool *suspects;
    int *crossed;
    extent_t *boxes;
    int leaves;
} search_t;

enum { GROUP = 8 }; // triangles that go down the tree together

// A group's suspects, with their boxes laid out for vector code.
typedef struct {
    extent_t whole;
    float low[3][GROUP], high[3][GROUP];
    int triangles[GROUP], count;
} group_t;

static void compare_group(const search_t *search, const group_t *group, int other)
{
    const extent_t *box = &search->boxes[search->leaves + other];
    const int *corners = search->hull->corners;
    float gaps[GROUP] = {0};
    for (int axis = 0; axis < 3; axis++)
#pragma GCC unroll 1
        for (int i = 0; i < GROUP; i++)
            gaps[i] = greater(
                gaps[i], greater(group->low[axis][i] - box->high.at[axis], box->low.at[axis] - group->high[axis][i]));
    unsigned near = 0;
    for (unsigned i = 0; i < GROUP; i++)
        near |= (unsigned)(gaps[i] <= 0) << i;
    near &= (1U << (unsigned)group->count) - 1;
    const bool is_suspect = !search->suspects || search->suspects[other];
    for (; near; near &= near - 1) {
        const int t = group->triangles[__builtin_ctz(near)];
        if ((t < other || !is_suspect) && triangles_cross(search->hull->points, corners + 3 * t, corners + 3 * other))
            search->crossed[t] = other;
    }
}

static void search_below(const search_t *search, const group_t *group, int node)
{
    if (node >= search->leaves / GROUP) {
        for (int leaf = GROUP * node; leaf < GROUP * (node + 1); leaf++) {
            const int other = leaf - search->leaves;
            if (other >= search->hull->triangle_count)
                return;
            const bool is_done = other <= group->triangles[0] && (!search->suspects || search->suspects[other]);
            if (!is_done)
                compare_group(search, group, other);
        }
        return;
    }
    for (int child = 2 * node; child < 2 * node + 2; child++)
        if (extent_gap(group->whole, search->boxes[child]) <= 0)
            search_below(search, group, child);
}

static void search_groups(void *shared, int begin, int end, int worker)
{
    (void)worker;
    const search_t *search = shared;
    for (int first = GROUP * begin; first < GROUP * end; first += GROUP) {
        group_t group = {.whole = search->boxes[(search->leaves + first) / GROUP]};
        for (int t = first; t < first + GROUP && t < search->hull->triangle_count; t++) {
            if (search->suspects && !search->suspects[t])
                continue;
            for (int axis = 0; axis < 3; axis++) {
                group.low[axis][group.count] = search->boxes[search->leaves + t].low.at[axis];
                group.high[axis][group.count] = search->boxes[search->leaves + t].high.at[axis];
            }
            group.triangles[group.count++] = t;
        }
        if (group.count)
            search_below(search, &group, 1);
    }
}

int hull_crossings(arena_t *arena, const hull_t *hull, const bool *suspects, int *crossed)
{
    arena_t *scratch = arena_open(arena);
    search_t search = {hull, suspects, crossed, .leaves = GROUP};
    while (search.leaves < hull->triangle_count)
        search.leaves *= 2;
    extent_t *boxes = search.boxes = NEW(scratch, extent_t, 2 * search.leaves);
    for (int t = 0; t < search.leaves; t++) {
        extent_t box = NO_EXTENT;
        for (int k = 0; k < 3 && t < hull->triangle_count; k++) {
            const vec3 point = hull->points[hull->corners[3 * t + k]];
            box = (extent_t){v3_min(box.low, point), v3_max(box.high, v3_step(point, v3(1, 1, 1), SAME_POINT))};
        }
        boxes[search.leaves + t] = box;
    }
    for (int n = search.leaves - 1; n > 0; n--)
        boxes[n] = extent_joined(boxes[2 * n], boxes[2 * n + 1]);
    memset(crossed, -1, (size_t)hull->triangle_count * sizeof *crossed);
    parallel_for(scratch, (hull->triangle_count + GROUP - 1) / GROUP, 256, search_groups, &search);
    arena_close(scratch);
    int count = 0;
    for (int t = 0; t < hull->triangle_count; t++)
        count += crossed[t] >= 0;
    return count;
}
