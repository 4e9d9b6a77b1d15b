// Edge collapses by quadrics (Garland and Heckbert 1997), in passes. The collapses of one pass share no triangle, so
// any that makes a crossing can be taken back alone. The quadrics hold the planes of the source, so a collapse across a
// crease that the grid cut off lands on the crease.
#include "geom/edges.h"
#include "geom/wrap/hull.h"

#include <assert.h>
#include <string.h>

static const double TOLERANCE = 0.06;   // root mean square distance from a point to its planes
static const double SOURCE_PLANE = 0.5; // its weight, as an area
static const double ANCHOR = 0.002;     // pull to the middle of the edge, which decides where the planes do not
static const float LEAST_TURN_COSINE = 0.2f, LEAST_SHAPE = 0.04f; // shape: twice the area over the sides' squares
enum { MOST_PASSES = 40, LEAST_GAIN = 50 };                       // passes end when one removes under 1 in so many

typedef struct {
    double a[3][3], b[3], c, weight; // the error at x is x'Ax - 2b'x + c
} quadric_t;

typedef struct {
    int kept, gone;
    vec3 before; // where `kept` was
    bool undone;
} collapse_t;

typedef struct {
    hull_t *hull;
    float longest_edge;
    quadric_t *quadrics;
    uint8_t *setbacks; // how often a collapse at each point was taken back, or found none to make
    fans_t fans;
    int *owners; // for each triangle, one more than the collapse that changes it
    bool *busy;  // points of such triangles
    LIST(collapse_t) collapses;
} pass_t;

enum { MOST_SETBACKS = 3, MOST_VALENCE = 24 };

static void add_plane(quadric_t *q, vec3 point, vec3 normal, double weight)
{
    const double offset = (double)normal.x * point.x + (double)normal.y * point.y + (double)normal.z * point.z;
    for (int i = 0; i < 3; i++) {
        for (int k = 0; k < 3; k++)
            q->a[i][k] += weight * normal.at[i] * normal.at[k];
        q->b[i] += weight * offset * normal.at[i];
    }
    q->c += weight * offset * offset;
    q->weight += weight;
}

static quadric_t quadric_sum(quadric_t q, const quadric_t *other)
{
    for (int i = 0; i < 3; i++) {
        for (int k = 0; k < 3; k++)
            q.a[i][k] += other->a[i][k];
        q.b[i] += other->b[i];
    }
    q.c += other->c;
    q.weight += other->weight;
    return q;
}

// Finds the best place near `place`, and returns the mean squared error there.
static double settle(const quadric_t *q, vec3 *place)
{
    double m[3][3], r[3], x[3], error = q->c;
    memcpy(m, q->a, sizeof m);
    for (int i = 0; i < 3; i++) {
        m[i][i] += ANCHOR * q->weight;
        r[i] = q->b[i] + ANCHOR * q->weight * place->at[i];
    }
    for (int i = 0; i < 2; i++)
        for (int j = i + 1; j < 3; j++) {
            const double factor = m[j][i] / m[i][i];
            for (int k = i; k < 3; k++)
                m[j][k] -= factor * m[i][k];
            r[j] -= factor * r[i];
        }
    x[2] = r[2] / m[2][2];
    x[1] = (r[1] - m[1][2] * x[2]) / m[1][1];
    x[0] = (r[0] - m[0][1] * x[1] - m[0][2] * x[2]) / m[0][0];
    for (int i = 0; i < 3; i++) {
        error += x[i] * (q->a[i][0] * x[0] + q->a[i][1] * x[1] + q->a[i][2] * x[2] - 2 * q->b[i]);
        place->at[i] = (float)x[i];
    }
    return error / q->weight;
}

static float shape_of(vec3 a, vec3 b, vec3 c, vec3 area)
{
    return v3_length(area) / (v3_distance_squared(a, b) + v3_distance_squared(b, c) + v3_distance_squared(c, a));
}

// Whether the triangles that stay round `point` bear its moving.
static bool may_move(const pass_t *pass, int point, int partner, vec3 place)
{
    const hull_t *hull = pass->hull;
    for (int i = pass->fans.starts[point]; i < pass->fans.starts[point + 1]; i++) {
        const int next = next_corner(pass->fans.corners[i]);
        const int first = hull->corners[next], second = hull->corners[next_corner(next)];
        if (first == partner || second == partner)
            continue;
        const vec3 a = hull->points[point], b = hull->points[first], c = hull->points[second];
        const vec3 was = v3_cross(v3_sub(b, a), v3_sub(c, a)), is = v3_cross(v3_sub(b, place), v3_sub(c, place));
        if (v3_dot(was, is) <= LEAST_TURN_COSINE * v3_length(was) * v3_length(is) ||
            v3_distance(place, b) > pass->longest_edge ||
            shape_of(place, b, c, is) < lesser(LEAST_SHAPE, shape_of(a, b, c, was)))
            return false;
    }
    return true;
}

static int neighbour(const pass_t *pass, int index)
{
    return pass->hull->corners[next_corner(pass->fans.corners[index])];
}

// The link condition: the ends have two neighbours in common, and are not corners of a tetrahedron.
static bool stays_manifold(const pass_t *pass, int a, int b)
{
    const int *starts = pass->fans.starts, valence = starts[a + 1] - starts[a] + starts[b + 1] - starts[b] - 4;
    int common = 0;
    for (int i = starts[a]; i < starts[a + 1]; i++)
        for (int k = starts[b], own = neighbour(pass, i); k < starts[b + 1]; k++)
            common += own == neighbour(pass, k);
    return common == 2 && valence >= 3 && valence <= MOST_VALENCE;
}

static void claim(pass_t *pass, int point)
{
    for (int i = pass->fans.starts[point]; i < pass->fans.starts[point + 1]; i++) {
        pass->owners[pass->fans.corners[i] / 3] = pass->collapses.count;
        pass->busy[neighbour(pass, i)] = true;
    }
}

static bool try_collapse(arena_t *arena, pass_t *pass, int a, int b)
{
    vec3 *points = pass->hull->points, place = v3_lerp(points[a], points[b], 0.5f);
    const quadric_t sum = quadric_sum(pass->quadrics[a], &pass->quadrics[b]);
    if (!(settle(&sum, &place) <= TOLERANCE * TOLERANCE) || !stays_manifold(pass, a, b) ||
        !may_move(pass, a, b, place) || !may_move(pass, b, a, place))
        return false;
    PUSH(arena, pass->collapses, {a, b, points[a], false});
    points[a] = place;
    claim(pass, a);
    claim(pass, b);
    return true;
}

// Tries the point's edges from the shortest up.
static void collapse_at(arena_t *arena, pass_t *pass, int point)
{
    const vec3 *points = pass->hull->points;
    bool hindered = false;
    for (float tried = -1;;) {
        int best = -1;
        float shortest = INFINITY;
        for (int i = pass->fans.starts[point]; i < pass->fans.starts[point + 1]; i++) {
            const int other = neighbour(pass, i);
            const float length = v3_distance_squared(points[point], points[other]);
            hindered = hindered || pass->busy[other];
            if (!pass->busy[other] && length > tried && length < shortest) {
                best = other;
                shortest = length;
            }
        }
        if (best < 0)
            break;
        if (try_collapse(arena, pass, point, best))
            return;
        tried = shortest;
    }
    pass->setbacks[point] += !hindered;
}

// The hull with the collapses that stand. `owners` gets an entry for each of its triangles.
static void apply(const pass_t *pass, hull_t *result, int *owners)
{
    result->triangle_count = 0;
    for (int t = 0; t < pass->hull->triangle_count; t++) {
        int *corners = result->corners + 3 * result->triangle_count;
        memcpy(corners, pass->hull->corners + 3 * t, 3 * sizeof *corners);
        const collapse_t *collapse = pass->owners[t] ? &pass->collapses.items[pass->owners[t] - 1] : NULL;
        for (int k = 0; collapse && !collapse->undone && k < 3; k++)
            corners[k] = corners[k] == collapse->gone ? collapse->kept : corners[k];
        if (corners[0] != corners[1] && corners[1] != corners[2] && corners[2] != corners[0])
            owners[result->triangle_count++] = pass->owners[t];
    }
}

// Takes back a collapse of each pair of triangles that cross. Returns whether there was any.
static bool take_back(pass_t *pass, const int *owners, const int *crossed, int count)
{
    bool any = false;
    for (int t = 0; t < count; t++) {
        if (crossed[t] < 0)
            continue;
        const int owner = pass->collapses.items[owners[t] - 1].undone ? owners[crossed[t]] : owners[t];
        collapse_t *collapse = owner ? &pass->collapses.items[owner - 1] : NULL;
        if (collapse && !collapse->undone) {
            any = collapse->undone = true;
            pass->hull->points[collapse->kept] = collapse->before;
            pass->setbacks[collapse->kept]++;
        }
    }
    return any;
}

static void run_pass(arena_t *arena, pass_t pass)
{
    hull_t *hull = pass.hull, result = *hull;
    pass.fans = point_fans(arena, hull->corners, 3 * hull->triangle_count, hull->point_count);
    assert(pass.fans.starts);
    pass.owners = NEW(arena, int, hull->triangle_count);
    pass.busy = NEW(arena, bool, hull->point_count);
    for (int p = 0; p < hull->point_count; p++)
        if (!pass.busy[p] && pass.setbacks[p] < MOST_SETBACKS && pass.fans.starts[p] < pass.fans.starts[p + 1])
            collapse_at(arena, &pass, p);
    result.corners = NEW(arena, int, 3 * hull->triangle_count);
    int *owners = NEW(arena, int, hull->triangle_count);
    bool *suspects = NEW(arena, bool, hull->triangle_count);
    int *crossed = NEW(arena, int, hull->triangle_count);
    for (bool first = true, again = true; again; first = false) {
        apply(&pass, &result, owners);
        for (int t = 0; t < result.triangle_count; t++)
            suspects[t] = owners[t] && (first || pass.collapses.items[owners[t] - 1].undone);
        again = hull_crossings(arena, &result, suspects, crossed) &&
                take_back(&pass, owners, crossed, result.triangle_count);
    }
    for (int i = 0; i < pass.collapses.count; i++) {
        const collapse_t *collapse = &pass.collapses.items[i];
        if (!collapse->undone)
            pass.quadrics[collapse->kept] = quadric_sum(pass.quadrics[collapse->kept], &pass.quadrics[collapse->gone]);
    }
    hull->triangle_count = result.triangle_count;
    memcpy(hull->corners, result.corners, 3 * (size_t)result.triangle_count * sizeof(int));
}

static quadric_t *first_quadrics(arena_t *arena, const hull_t *hull)
{
    quadric_t *quadrics = NEW(arena, quadric_t, hull->point_count);
    for (int t = 0; t < hull->triangle_count; t++) {
        const int *corners = hull->corners + 3 * t;
        const vec3 a = hull->points[corners[0]];
        const vec3 twice = v3_cross(v3_sub(hull->points[corners[1]], a), v3_sub(hull->points[corners[2]], a));
        for (int k = 0; k < 3; k++)
            add_plane(&quadrics[corners[k]], a, v3_unit(twice), v3_length(twice) / 6);
    }
    for (int p = 0; p < hull->point_count; p++)
        if (v3_length(hull->planes[p]) > 0)
            add_plane(&quadrics[p], hull->points[p], hull->planes[p], SOURCE_PLANE);
    return quadrics;
}

void hull_simplify(arena_t *arena, hull_t *hull, float longest_edge)
{
    arena_t *scratch = arena_open(arena);
    const pass_t pass = {hull, longest_edge, first_quadrics(scratch, hull),
                         .setbacks = NEW(scratch, uint8_t, hull->point_count)};
    for (int i = 0; i < MOST_PASSES; i++) {
        checkpoint(arena_context(arena), "Simplifying the shell", (double)i / MOST_PASSES);
        const int before = hull->triangle_count;
        arena_t *room = arena_open(scratch);
        run_pass(room, pass);
        arena_close(room);
        if (LEAST_GAIN * (before - hull->triangle_count) < before)
            break;
    }
    arena_close(scratch);
}
