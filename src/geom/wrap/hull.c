#include "geom/wrap/hull.h"

#include "base/pool.h"
#include "geom/sets.h"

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
static double volume(vec3 a, vec3 b, vec3 c, vec3 d)
{
    double u[3], v[3], w[3];
    for (int i = 0; i < 3; i++) {
        u[i] = (double)b.at[i] - a.at[i];
        v[i] = (double)c.at[i] - a.at[i];
        w[i] = (double)d.at[i] - a.at[i];
    }
    return u[0] * (v[1] * w[2] - v[2] * w[1]) + u[1] * (v[2] * w[0] - v[0] * w[2]) + u[2] * (v[0] * w[1] - v[1] * w[0]);
}

static bool pierces(const vec3 *points, int from, int to, const int *triangle)
{
    const vec3 p = points[from], q = points[to], a = points[triangle[0]], b = points[triangle[1]],
               c = points[triangle[2]];
    if (volume(a, b, c, p) * volume(a, b, c, q) >= 0)
        return false;
    const double turn = volume(p, q, a, b);
    return turn * volume(p, q, b, c) >= 0 && turn * volume(p, q, c, a) > 0;
}

static bool triangles_cross(const vec3 *points, const int *a, const int *b)
{
    bool shared_a[3] = {0}, shared_b[3] = {0};
    for (int i = 0; i < 3; i++)
        for (int k = 0; k < 3; k++) {
            if (a[i] == b[k])
                shared_a[i] = shared_b[k] = true;
            else if (v3_distance_squared(points[a[i]], points[b[k]]) < square(SAME_POINT))
                return true;
        }
    for (int i = 0, k = 2; i < 3; k = i++)
        if ((!shared_a[i] && !shared_a[k] && pierces(points, a[i], a[k], b)) ||
            (!shared_b[i] && !shared_b[k] && pierces(points, b[i], b[k], a)))
            return true;
    return false;
}

typedef struct {
    vec3 low, high;
} box_t;

// Node n of the tree has children 2n and 2n + 1, and triangle t is node `leaves` + t. A hull's triangles come brick by
// brick along a Z-order curve, so neighbours in the list are neighbours in space.
typedef struct {
    const hull_t *hull;
    const bool *suspects;
    int *crossed;
    box_t *boxes;
    int leaves;
} search_t;

enum { GROUP = 8 }; // triangles that go down the tree together

static bool boxes_meet(const box_t *a, const box_t *b)
{
    return v3_largest(v3_max(v3_sub(a->low, b->high), v3_sub(b->low, a->high))) <= 0;
}

static void search_group(const search_t *search, int first, const box_t *box, int node)
{
    if (node < search->leaves) {
        for (int child = 2 * node; child < 2 * node + 2; child++)
            if (boxes_meet(box, &search->boxes[child]))
                search_group(search, first, box, child);
        return;
    }
    const hull_t *hull = search->hull;
    const int other = node - search->leaves;
    for (int t = first; t < first + GROUP && t < hull->triangle_count; t++)
        if ((!search->suspects || search->suspects[t]) && t != other &&
            boxes_meet(&search->boxes[search->leaves + t], &search->boxes[node]) &&
            triangles_cross(hull->points, hull->corners + 3 * t, hull->corners + 3 * other))
            search->crossed[t] = other;
}

static void search_groups(void *shared, int begin, int end, int worker)
{
    (void)worker;
    const search_t *search = shared;
    for (int first = GROUP * begin; first < GROUP * end; first += GROUP) {
        const int left = search->hull->triangle_count - first;
        if (!search->suspects || memchr(search->suspects + first, true, (size_t)(left < GROUP ? left : GROUP)))
            search_group(search, first, &search->boxes[(search->leaves + first) / GROUP], 1);
    }
}

int hull_crossings(arena_t *arena, const hull_t *hull, const bool *suspects, int *crossed)
{
    arena_t *scratch = arena_open(arena);
    search_t search = {hull, suspects, crossed, .leaves = GROUP};
    while (search.leaves < hull->triangle_count)
        search.leaves *= 2;
    box_t *boxes = search.boxes = NEW(scratch, box_t, 2 * search.leaves);
    for (int t = 0; t < search.leaves; t++) {
        box_t box = {v3(INFINITY, INFINITY, INFINITY), v3(-INFINITY, -INFINITY, -INFINITY)};
        for (int k = 0; k < 3 && t < hull->triangle_count; k++) {
            const vec3 point = hull->points[hull->corners[3 * t + k]];
            box = (box_t){v3_min(box.low, point), v3_max(box.high, v3_step(point, v3(1, 1, 1), SAME_POINT))};
        }
        boxes[search.leaves + t] = box;
    }
    for (int n = search.leaves - 1; n > 0; n--)
        boxes[n] =
            (box_t){v3_min(boxes[2 * n].low, boxes[2 * n + 1].low), v3_max(boxes[2 * n].high, boxes[2 * n + 1].high)};
    memset(crossed, -1, (size_t)hull->triangle_count * sizeof *crossed);
    parallel_for(scratch, (hull->triangle_count + GROUP - 1) / GROUP, 256, search_groups, &search);
    arena_close(scratch);
    int count = 0;
    for (int t = 0; t < hull->triangle_count; t++)
        count += crossed[t] >= 0;
    return count;
}
