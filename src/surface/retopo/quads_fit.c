// Points are drawn to the source, and the source draws the quads to it: the first keeps them from floating, the second
// from shrinking back off tips and ridges. Both find their places by walking.
#include "base/pool.h"
#include "surface/retopo/quads.h"
#include "surface/retopo/walk.h"

static const float RELAXING = 0.5f;   // of the way to the middle of its neighbours that a point slides in a round
static const float UNFOLDING = 0.6f;  // the same for a point of a folded quad, which may leave the surface to do so
static const float FOOT_PULL = 0.15f; // of a point's own foot, beside the source's pull on it
static const float FAR = 0.004f;      // in model sizes: a knot this far off pulls twice as hard
static const float OFF_PLANE = 2e-4f; // the nearest that a point comes to its own image, halved
enum { SLIDING_ROUNDS = 2, PULLING_ROUNDS = 8, SETTLING_ROUNDS = 3, UNFOLDING_ROUNDS = 4, CHUNK = 512 };
enum { EXACT_CREASES = CREASE_BORDER | CREASE_SHARP }; // on which points stay, rather than near

typedef struct {
    vec3 normal, neighbours, pull; // sums
    float area, neighbour_weight, pull_weight;
    bool folded; // a quad of its is turned over
} forces_t;

typedef struct {
    quads_t *quads;
    const net_t *working;
    const mirror_t *mirror;
    ground_t source, result;
    vec3 *points;     // of the result
    int *corners;     // likewise
    int *feet;        // the source's triangle under each point
    nearest_t *marks; // the result's place over each knot
    forces_t *forces;
} fitting_t;

static void find_feet(void *shared, int begin, int end, int worker)
{
    (void)worker;
    const fitting_t *fitting = shared;
    for (int p = begin; p < end; p++) {
        quad_point_t *point = &fitting->quads->points.items[p];
        if (point->rank == RANK_CURVE) {
            point->foot = crease_walk(fitting->working, &point->home, point->creases, fitting->points[p]);
        } else if (point->rank == RANK_FREE) {
            const nearest_t foot = ground_walk(&fitting->source, fitting->feet[p], fitting->points[p]);
            fitting->feet[p] = foot.triangle;
            point->foot = ground_place(&fitting->source, foot);
        }
    }
}

static void find_marks(void *shared, int begin, int end, int worker)
{
    (void)worker;
    const fitting_t *fitting = shared;
    for (int k = begin; k < end; k++)
        if (fitting->working->knots.items[k].rank != RANK_GHOST)
            fitting->marks[k] =
                ground_walk(&fitting->result, fitting->marks[k].triangle, fitting->source.soup.points[k]);
}

// A point on a crease heeds only its neighbours along it. Short edges pull harder, which keeps dense places dense.
static void add_neighbour(const fitting_t *fitting, int point, int other, unsigned crease)
{
    const quad_point_t *points = fitting->quads->points.items;
    if (points[point].rank != RANK_FREE && !crease)
        return;
    const float weight = 1 / fitting->working->knots.items[points[other].home].span;
    forces_t *forces = &fitting->forces[point];
    forces->neighbours = v3_step(forces->neighbours, v3_sub(fitting->points[other], fitting->points[point]), weight);
    forces->neighbour_weight += weight;
}

static bool is_folded(const fitting_t *fitting, const int *points)
{
    const vec3 *at = fitting->points;
    vec3 normal = v3(0, 0, 0);
    for (int k = 0; k < 4; k++)
        normal = v3_add(normal, fitting->forces[points[k]].normal);
    int reflex = 0;
    for (int k = 0; k < 4; k++)
        reflex += v3_dot(facing_of(at[points[k]], at[points[(k + 1) % 4]], at[points[(k + 3) % 4]]), normal) < 0;
    return reflex;
}

static void sum_quads(const fitting_t *fitting)
{
    const quads_t *quads = fitting->quads;
    const vec3 *at = fitting->points;
    for (int p = 0; p < quads->points.count; p++)
        fitting->forces[p] = (forces_t){0};
    for (const quad_face_t *quad = quads->quads.items; quad < quads->quads.items + quads->quads.count; quad++) {
        const int *p = quad->points;
        const vec3 facing = v3_cross(v3_sub(at[p[2]], at[p[0]]), v3_sub(at[p[3]], at[p[1]]));
        for (int k = 0; k < 4; k++) {
            fitting->forces[p[k]].normal = v3_add(fitting->forces[p[k]].normal, facing);
            fitting->forces[p[k]].area += v3_length(facing) / 8;
            add_neighbour(fitting, p[k], p[(k + 1) % 4], quad->creases[k]);
            add_neighbour(fitting, p[(k + 1) % 4], p[k], quad->creases[k]);
        }
    }
    for (int p = 0; p < quads->points.count; p++)
        fitting->forces[p].normal = v3_unit(fitting->forces[p].normal);
    for (const quad_face_t *quad = quads->quads.items; quad < quads->quads.items + quads->quads.count; quad++)
        if (is_folded(fitting, quad->points))
            for (int k = 0; k < 4; k++)
                fitting->forces[quad->points[k]].folded = true;
}

static vec3 facing_at(const ground_t *ground, int triangle)
{
    const int *corners = ground->soup.corners + 3 * triangle;
    const vec3 *points = ground->soup.points;
    return v3_unit(facing_of(points[corners[0]], points[corners[1]], points[corners[2]]));
}

static vec3 normal_at(const fitting_t *fitting, nearest_t mark)
{
    vec3 normal = v3(0, 0, 0);
    for (int c = 0; c < 3; c++)
        normal = v3_step(normal, fitting->forces[fitting->corners[3 * mark.triangle + c]].normal, mark.shares[c]);
    return normal;
}

// What juts out pulls the harder the further it does. The far side of a thin part does not pull the near side.
static void sum_pulls(fitting_t *fitting)
{
    const net_t *working = fitting->working;
    parallel_for(working->arena, working->knots.count, CHUNK, find_marks, fitting);
    for (int k = 0; k < working->knots.count; k++) {
        const knot_t *knot = &working->knots.items[k];
        const nearest_t mark = fitting->marks[k];
        const vec3 pull = v3_sub(knot->at, ground_place(&fitting->result, mark)), normal = normal_at(fitting, mark);
        if (v3_dot(normal, knot->normal) < 0)
            continue;
        const float weight = knot->area * (v3_dot(pull, normal) > 0 ? 1 + square(mark.distance / FAR) : 1);
        for (int c = 0; c < 3; c++) {
            forces_t *forces = &fitting->forces[fitting->corners[3 * mark.triangle + c]];
            forces->pull = v3_step(forces->pull, pull, weight * mark.shares[c]);
            forces->pull_weight += weight * mark.shares[c];
        }
    }
}

static vec3 beside_mirror(const mirror_t *mirror, const quad_point_t *point, vec3 at)
{
    const float height = mirror_height(mirror, at);
    if (point->creases & CREASE_MIRROR)
        return v3_step(at, mirror->normal, -height);
    return mirror->halved[point->object] ? v3_step(at, mirror->normal, greater(0, OFF_PLANE - height)) : at;
}

static vec3 slide_of(const fitting_t *fitting, int p, float relaxing)
{
    const forces_t *forces = &fitting->forces[p];
    vec3 normal = forces->normal;
    if (fitting->quads->points.items[p].creases & CREASE_MIRROR)
        normal = v3_reject(normal, fitting->mirror->normal);
    if (forces->neighbour_weight == 0)
        return v3(0, 0, 0);
    const vec3 inward = v3_scale(forces->neighbours, 1 / forces->neighbour_weight);
    return forces->folded ? v3_scale(inward, UNFOLDING) : v3_scale(v3_reject(inward, v3_unit(normal)), relaxing);
}

static vec3 pulled_place(const fitting_t *fitting, int p)
{
    const quad_point_t *point = &fitting->quads->points.items[p];
    const forces_t *forces = &fitting->forces[p];
    const vec3 own = v3_sub(point->foot, fitting->points[p]);
    const bool is_behind =
        point->rank == RANK_FREE && v3_dot(facing_at(&fitting->source, fitting->feet[p]), forces->normal) < 0;
    const float weight = FOOT_PULL * forces->area * (1 + v3_dot(own, own) / square(FAR)) + 1e-20f;
    const vec3 step = v3_scale(v3_step(forces->pull, own, is_behind ? 0 : weight), 1 / (forces->pull_weight + weight));
    const vec3 outward = v3_scale(forces->normal, v3_dot(step, forces->normal));
    if (forces->folded)
        return v3_step(fitting->points[p], outward, 0.5f);
    return v3_add(fitting->points[p], point->rank == RANK_FREE ? step : outward);
}

typedef enum { ROUND_SLIDES, ROUND_PULLS, ROUND_UNFOLDS } round_t;

static void move_points(fitting_t *fitting, round_t round, float relaxing)
{
    const quads_t *quads = fitting->quads;
    checkpoint(arena_context(fitting->working->arena), "Fitting the quads", 0.6);
    sum_quads(fitting);
    for (int p = 0; p < quads->points.count; p++)
        if (quads->points.items[p].rank != RANK_CORNER)
            fitting->points[p] = v3_add(fitting->points[p], slide_of(fitting, p, relaxing));
    if (round != ROUND_UNFOLDS)
        parallel_for(fitting->working->arena, quads->points.count, CHUNK, find_feet, fitting);
    if (round == ROUND_PULLS)
        sum_pulls(fitting);
    for (int p = 0; p < quads->points.count; p++) {
        const quad_point_t *point = &quads->points.items[p];
        vec3 at = fitting->points[p];
        if (round == ROUND_SLIDES || (point->creases & EXACT_CREASES))
            at = point->foot;
        else if (round == ROUND_PULLS)
            at = pulled_place(fitting, p);
        fitting->points[p] = beside_mirror(fitting->mirror, point, at);
    }
}

// A walk may have stopped short, so a knot that seems far off is measured again.
static void measure_misses(arena_t *arena, fitting_t *fitting, float *misses)
{
    const net_t *working = fitting->working;
    const nearest_tree_t *tree = nearest_tree_build(arena, &fitting->result.soup);
    parallel_for(arena, working->knots.count, CHUNK, find_marks, fitting);
    for (int k = 0; k < working->knots.count; k++) {
        const vec3 at = working->knots.items[k].at;
        const nearest_t mark = fitting->marks[k].distance > FAR ? nearest_find(tree, at) : fitting->marks[k];
        misses[k] = copysignf(mark.distance,
                              v3_dot(v3_sub(at, ground_place(&fitting->result, mark)), normal_at(fitting, mark)));
    }
}

static void triangulate(arena_t *arena, fitting_t *fitting)
{
    static const int FAN[6] = {0, 1, 2, 0, 2, 3};
    const quads_t *quads = fitting->quads;
    for (int c = 0; c < 6 * quads->quads.count; c++)
        fitting->corners[c] = quads->quads.items[c / 6].points[FAN[c % 6]];
    fitting->result =
        ground_of(arena, (soup_t){fitting->points, fitting->corners, quads->points.count, 2 * quads->quads.count});
}

// Bends each quad along the diagonal that lies nearer to the source.
static void choose_diagonals(const fitting_t *fitting)
{
    const vec3 *at = fitting->points;
    for (int q = 0; q < fitting->quads->quads.count; q++) {
        quad_face_t *quad = &fitting->quads->quads.items[q];
        const quad_face_t old = *quad;
        float misses[2];
        for (int k = 0; k < 2; k++) {
            const int a = old.points[k], b = old.points[k + 1], c = old.points[k + 2], d = old.points[(k + 3) % 4];
            const vec3 middle = v3_lerp(at[a], at[c], 0.5f);
            const int start = fitting->feet[fitting->quads->points.items[a].rank == RANK_FREE ? a : c];
            const bool folds = v3_dot(facing_of(at[a], at[b], at[c]), facing_of(at[a], at[c], at[d])) < 0;
            misses[k] = (float)folds + ground_walk(&fitting->source, start, middle).distance;
        }
        for (int k = 0; k < 4 && misses[1] < misses[0]; k++) {
            quad->points[k] = old.points[(k + 1) % 4];
            quad->creases[k] = old.creases[(k + 1) % 4];
        }
    }
}

float *quads_fit(arena_t *arena, quads_t *quads, const net_t *working, const mirror_t *mirror)
{
    arena_t *scratch = arena_open(arena);
    const int count = quads->points.count;
    fitting_t fitting = {quads,
                         working,
                         mirror,
                         ground_of_net(scratch, working),
                         .points = NEW(scratch, vec3, count),
                         NEW(scratch, int, 6 * quads->quads.count),
                         NEW(scratch, int, count),
                         NEW(scratch, nearest_t, working->knots.count),
                         NEW(scratch, forces_t, count)};
    for (int p = 0; p < count; p++) {
        fitting.points[p] = quads->points.items[p].at;
        fitting.feet[p] = ground_triangle_at(&fitting.source, quads->points.items[p].home);
    }
    triangulate(scratch, &fitting);
    for (int k = 0; k < working->knots.count; k++)
        fitting.marks[k].triangle = ground_triangle_at(&fitting.result, quads->owners[k]);
    for (int round = 0; round < SLIDING_ROUNDS + PULLING_ROUNDS; round++)
        move_points(&fitting, round < SLIDING_ROUNDS ? ROUND_SLIDES : ROUND_PULLS, round ? RELAXING : 0);
    choose_diagonals(&fitting);
    triangulate(scratch, &fitting);
    for (int round = 0; round < SETTLING_ROUNDS; round++)
        move_points(&fitting, ROUND_PULLS, RELAXING / 2);
    for (int round = 0; round < UNFOLDING_ROUNDS; round++)
        move_points(&fitting, ROUND_UNFOLDS, 0);
    float *misses = NEW(arena, float, working->knots.count);
    measure_misses(scratch, &fitting, misses);
    for (int p = 0; p < count; p++)
        quads->points.items[p].at = fitting.points[p];
    arena_close(scratch);
    return misses;
}
