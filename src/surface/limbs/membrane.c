#include "surface/limbs/membrane.h"

#include "geom/edges.h"
#include "math/sparse.h"

enum { MOST_TRIED = 48, MOST_ROUNDS = 12, FLIP_PASSES = 8 };
#define LONGEST_SIDE 1.6f // in spacings

static void add_triangle(arena_t *arena, membrane_t *membrane, int a, int b, int c)
{
    PUSH(arena, membrane->corners, a);
    PUSH(arena, membrane->corners, b);
    PUSH(arena, membrane->corners, c);
}

// Parts the polygon at its narrowest waist: the chord that is shortest for the outline that it cuts off.
static void fill(arena_t *arena, membrane_t *membrane, const int *polygon, int count)
{
    if (count == 3) {
        add_triangle(arena, membrane, polygon[0], polygon[1], polygon[2]);
        return;
    }
    const vec3 *points = membrane->points.items;
    float *run = NEW(arena, float, count + 1), least = INFINITY;
    for (int i = 0; i < count; i++)
        run[i + 1] = run[i] + v3_distance(points[polygon[i]], points[polygon[(i + 1) % count]]);
    int from = 0, to = 2;
    const int stride = count / MOST_TRIED + 1;
    for (int i = 0; i < count; i += stride) {
        for (int j = i + 2; j < count - (i == 0); j++) {
            const float arc = lesser(run[j] - run[i], run[count] - run[j] + run[i]);
            const float waist = v3_distance(points[polygon[i]], points[polygon[j]]) / (arc + 1e-12f);
            if (waist < least) {
                least = waist;
                from = i;
                to = j;
            }
        }
    }
    int *rest = NEW(arena, int, count - (to - from) + 1);
    for (int i = 0; i <= count - (to - from); i++)
        rest[i] = polygon[(to + i) % count];
    fill(arena, membrane, polygon + from, to - from + 1);
    fill(arena, membrane, rest, count - (to - from) + 1);
}

// Two triangles that share the side from a to b: (a, b, c) and (b, a, d).
typedef struct {
    int a, b, c, d;
} diamond_t;

static float angle_at(const vec3 *points, int apex, int a, int b)
{
    const vec3 u = v3_sub(points[a], points[apex]), v = v3_sub(points[b], points[apex]);
    return atan2f(v3_length(v3_cross(u, v)), v3_dot(u, v));
}

// The fans are from before this pass, in which no side has been made yet at a point that is not `busy`.
static bool should_flip(const membrane_t *membrane, const fans_t *fans, diamond_t diamond)
{
    const vec3 *points = membrane->points.items;
    if ((diamond.c < membrane->rim_count && diamond.d < membrane->rim_count) || diamond.c == diamond.d ||
        angle_at(points, diamond.c, diamond.a, diamond.b) + angle_at(points, diamond.d, diamond.a, diamond.b) <
            1.01f * PI)
        return false;
    for (int i = fans->starts[diamond.c]; i < fans->starts[diamond.c + 1]; i++)
        for (int k = 0; k < 3; k++)
            if (membrane->corners.items[fans->corners[i] / 3 * 3 + k] == diamond.d)
                return false;
    return true;
}

// One pass that halves the sides over `longest`, or with 0 flips those that are not Delaunay's. Returns how many.
static int improve(arena_t *arena, membrane_t *membrane, float longest)
{
    arena_t *scratch = arena_open(arena);
    const int count = membrane->corners.count;
    const int *ring = edge_rings(scratch, membrane->corners.items, count / 3, membrane->points.count);
    const fans_t fans = point_fans(scratch, membrane->corners.items, count, membrane->points.count);
    bool *spent = NEW(scratch, bool, count / 3), *busy = NEW(scratch, bool, membrane->points.count);
    int changes = 0;
    for (int c = 0; c < count; c++) {
        int *corners = membrane->corners.items;
        const int twin = ring[c];
        if (twin <= c || spent[c / 3] || spent[twin / 3])
            continue;
        const diamond_t at = {corners[c], corners[twin], corners[next_corner(next_corner(c))],
                              corners[next_corner(next_corner(twin))]};
        const vec3 a = membrane->points.items[at.a], b = membrane->points.items[at.b];
        if (longest > 0 ? v3_distance(a, b) <= longest : busy[at.c] || busy[at.d] || !should_flip(membrane, &fans, at))
            continue;
        const int middle = membrane->points.count;
        corners[next_corner(c)] = longest > 0 ? middle : at.d;
        corners[next_corner(twin)] = longest > 0 ? middle : at.c;
        if (longest > 0) {
            PUSH(arena, membrane->points, v3_lerp(a, b, 0.5f));
            add_triangle(arena, membrane, middle, at.b, at.c);
            add_triangle(arena, membrane, middle, at.a, at.d);
        }
        spent[c / 3] = spent[twin / 3] = busy[at.c] = busy[at.d] = true;
        changes++;
    }
    arena_close(scratch);
    return changes;
}

void membrane_blend(arena_t *arena, const membrane_t *membrane, float *values, int width)
{
    arena_t *scratch = arena_open(arena);
    const int rim = membrane->rim_count, count = membrane->points.count - rim, *corners = membrane->corners.items;
    const fans_t fans = point_fans(scratch, corners, membrane->corners.count, membrane->points.count);
    const sparse_t links = {count, NEW(scratch, int, count + 1), NEW(scratch, int, membrane->corners.count),
                            NEW(scratch, float, membrane->corners.count)};
    float *diagonal = NEW(scratch, float, count), *inner = values + (size_t)rim * width;
    for (int p = 0, e = 0; p < count; links.starts[++p] = e) {
        for (int k = 0; k < width; k++)
            inner[p * width + k] = 0;
        for (int i = fans.starts[rim + p]; i < fans.starts[rim + p + 1]; i++) {
            const int neighbour = corners[next_corner(fans.corners[i])];
            if (neighbour >= rim) {
                links.columns[e] = neighbour - rim;
                links.values[e++] = 1;
                continue;
            }
            diagonal[p]++;
            for (int k = 0; k < width; k++)
                inner[p * width + k] += values[neighbour * width + k];
        }
    }
    factor_solve(scratch, factor_laplacian(scratch, &links, diagonal), inner, width);
    arena_close(scratch);
}

static void flip_sides(arena_t *arena, membrane_t *membrane)
{
    for (int pass = 0; pass < FLIP_PASSES; pass++)
        if (!improve(arena, membrane, 0))
            return;
}

membrane_t membrane_span(arena_t *arena, const vec3 *loop, int count, float spacing)
{
    // What is filled is a copy of the loop, tied to it by a strip, so that no chord can double a side of the surface.
    membrane_t membrane = {.rim_count = count};
    int *lining = NEW(arena, int, count);
    for (int i = 0; i < 2 * count; i++)
        PUSH(arena, membrane.points, loop[i % count]);
    for (int i = 0; i < count; i++) {
        const int next = (i + 1) % count;
        lining[i] = count + i;
        add_triangle(arena, &membrane, i, next, count + next);
        add_triangle(arena, &membrane, i, count + next, count + i);
    }
    fill(arena, &membrane, lining, count);
    for (int round = 0, splits = 1; round < MOST_ROUNDS && (splits || round < MOST_ROUNDS / 2); round++) {
        membrane_blend(arena, &membrane, (float *)membrane.points.items, 3);
        flip_sides(arena, &membrane);
        splits = improve(arena, &membrane, LONGEST_SIDE * spacing);
        flip_sides(arena, &membrane);
    }
    membrane_blend(arena, &membrane, (float *)membrane.points.items, 3);
    return membrane;
}
