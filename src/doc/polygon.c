#include "doc/polygon.h"

#include <stdint.h>

// Tests of a point against an ear that a face may spend on each of its corners. After that any corner is clipped.
enum { TESTS_A_CORNER = 20000 };

typedef struct {
    const vec3 *points;
    const int *outline;
    int u, v; // the axes of the plane on which the face runs anticlockwise
} flat_t;

static flat_t flatten(const vec3 *points, const int *outline, int size)
{
    vec3 normal = v3(0, 0, 0);
    const vec3 origin = points[outline[0]];
    for (int i = 2; i < size; i++)
        normal = v3_add(normal, v3_cross(v3_sub(points[outline[i - 1]], origin), v3_sub(points[outline[i]], origin)));
    int axis = 0;
    for (int i = 1; i < 3; i++)
        if (fabsf(normal.at[i]) > fabsf(normal.at[axis]))
            axis = i;
    const int back = normal.at[axis] < 0;
    return (flat_t){points, outline, (axis + 1 + back) % 3, (axis + 2 - back) % 3};
}

// Positive where corners a, b and c turn left.
static double turn(const flat_t *flat, int a, int b, int c)
{
    const float *p = flat->points[flat->outline[a]].at, *q = flat->points[flat->outline[b]].at,
                *r = flat->points[flat->outline[c]].at;
    const int u = flat->u, v = flat->v;
    return ((double)q[u] - p[u]) * ((double)r[v] - p[v]) - ((double)q[v] - p[v]) * ((double)r[u] - p[u]);
}

static bool is_strictly_convex(const flat_t *flat, int size)
{
    for (int i = 0; i < size; i++)
        if (turn(flat, i, (i + 1) % size, (i + 2) % size) <= 0)
            return false;
    return true;
}

// A point on two of the ear's edges is one of its corners over again, as where a bridge leads to a hole.
static bool is_ear(const flat_t *flat, const int *next, int a, int b, int c)
{
    if (turn(flat, a, b, c) <= 0)
        return false;
    for (int p = next[c]; p != a; p = next[p]) {
        const double ab = turn(flat, a, b, p), bc = turn(flat, b, c, p), ca = turn(flat, c, a, p);
        if (ab >= 0 && bc >= 0 && ca >= 0 && (ab == 0) + (bc == 0) + (ca == 0) < 2)
            return false;
    }
    return true;
}

static void put_triangle(int *triangle, const int *outline, int a, int b, int c)
{
    triangle[0] = outline[a];
    triangle[1] = outline[b];
    triangle[2] = outline[c];
}

// Ears are stored last to first, so that each adds a corner to the outline of those before it.
static void clip_ears(const flat_t *flat, int size, int *next, int *triangles)
{
    for (int i = 0; i < size; i++)
        next[i] = (i + 1) % size;
    int64_t tests = (int64_t)TESTS_A_CORNER * size;
    int a = 0;
    for (int left = size; left > 3; left--) {
        for (int tried = 0; tried < left && tests > 0 && !is_ear(flat, next, a, next[a], next[next[a]]); tried++) {
            tests -= turn(flat, a, next[a], next[next[a]]) > 0 ? left : 1;
            a = next[a];
        }
        const int b = next[a], c = next[b];
        put_triangle(triangles + 3 * (left - 3), flat->outline, c, a, b);
        next[a] = c;
        a = c;
    }
    put_triangle(triangles, flat->outline, a, next[a], next[next[a]]);
}

void polygon_triangulate(arena_t *arena, const vec3 *points, const int *outline, int size, int *triangles)
{
    const flat_t flat = size > 3 ? flatten(points, outline, size) : (flat_t){0};
    if (size <= 3 || is_strictly_convex(&flat, size)) {
        for (int i = 2; i < size; i++)
            put_triangle(triangles + 3 * (i - 2), outline, 0, i - 1, i);
        return;
    }
    arena_t *scratch = arena_open(arena);
    clip_ears(&flat, size, NEW(scratch, int, size), triangles);
    arena_close(scratch);
}
