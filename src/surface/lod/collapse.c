// Collapses the cheapest points, in passes. Nothing is forbidden: dragging a seam, pinching the surface and turning a
// face over are only dear, so they come last, and any budget is reached.
#include "surface/lod/reduction.h"

#include "base/pool.h"
#include "geom/edges.h"
#include "math/ranking.h"

#include <assert.h>

// Each counts as the point's area leaving its plane by the edge's length, times the root of this.
static const float LENGTH_COST = 2e-5f, SLIVER_COST = 3e-3f, DRAG_COST = 0.5f, PINCH_COST = 0.3f, FLIP_COST = 4;
static const float LEAST_TURN_COSINE = 0.25f;
static const float SLIVER = 0.04f;                                // twice the area over the sides' squares
static const float PASS_SHARE = 0.3f;                             // of the points, the cheapest that a pass may take
enum { MOST_FACES = 96, COST_SAMPLES = 2048, PLAN_CHUNK = 2048 }; // a point with more faces stays

typedef struct {
    reduction_t *reduction;
    fans_t fans;
    bool *grown; // points that took another in this pass, whose fans are out of date
    int left;    // triangles; those that have gone have -1 for corners
} pass_t;

// The faces round a point.
typedef struct {
    int point, face_count, neighbour_count, wedge_count;
    int corners[MOST_FACES], seconds[MOST_FACES], thirds[MOST_FACES]; // its own corner, and the other two points
    int neighbours[2 * MOST_FACES], shared[2 * MOST_FACES];           // and how many faces the edge to each has
    int wedges[MOST_FACES];
    bool on_border;
} star_t;

static int index_in(const int *items, int count, int item)
{
    int i = 0;
    while (i < count && items[i] != item)
        i++;
    return i;
}

static void add_neighbour(star_t *star, int point)
{
    const int i = index_in(star->neighbours, star->neighbour_count, point);
    if (i == star->neighbour_count) {
        star->neighbours[star->neighbour_count++] = point;
        star->shared[i] = 0;
    }
    star->shared[i]++;
}

static bool find_star(const pass_t *pass, int point, star_t *star)
{
    const reduction_t *reduction = pass->reduction;
    const int *starts = pass->fans.starts;
    star->point = point;
    star->face_count = star->neighbour_count = star->wedge_count = 0;
    if (starts[point + 1] - starts[point] > MOST_FACES)
        return false;
    for (int i = starts[point]; i < starts[point + 1]; i++) {
        const int corner = pass->fans.corners[i], wedge = reduction->corner_wedges[corner], f = star->face_count;
        if (reduction->corners[corner] != point)
            continue;
        star->corners[star->face_count++] = corner;
        star->seconds[f] = reduction->corners[next_corner(corner)];
        star->thirds[f] = reduction->corners[next_corner(next_corner(corner))];
        add_neighbour(star, star->seconds[f]);
        add_neighbour(star, star->thirds[f]);
        if (index_in(star->wedges, star->wedge_count, wedge) == star->wedge_count)
            star->wedges[star->wedge_count++] = wedge;
    }
    star->on_border = index_in(star->shared, star->neighbour_count, 1) < star->neighbour_count;
    return star->face_count > 0;
}

// The goal's wedge that this one runs into along the edge. If there is none, or a seam ends here and there are two, the
// wedge itself: it is dragged to the goal, and its texture stretches rather than show another island's.
static int wedge_heir(const reduction_t *reduction, const star_t *star, int wedge, int goal)
{
    int heir = wedge;
    for (int f = 0; f < star->face_count; f++) {
        const int corner = star->corners[f], next = next_corner(corner);
        if ((star->seconds[f] != goal && star->thirds[f] != goal) || reduction->corner_wedges[corner] != wedge)
            continue;
        const int found = reduction->corner_wedges[star->seconds[f] == goal ? next : next_corner(next)];
        if (heir != wedge && heir != found)
            return wedge;
        heir = found;
    }
    return heir;
}

static float look_error(const reduction_t *reduction, int wedge, int heir, vec3 offset)
{
    const look_channel_t *own = wedge_channels(reduction, wedge), *next = wedge_channels(reduction, heir);
    float error = quadric_error(&reduction->wedges[wedge].error, offset);
    for (int i = 0; i < reduction->channel_count; i++) {
        const float change = next[i].value - own[i].value;
        error +=
            change * (reduction->wedges[wedge].area * change - 2 * (v3_dot(own[i].gradient, offset) + own[i].residue));
    }
    return greater(error, 0);
}

static float plain_cost(const reduction_t *reduction, const star_t *star, int goal)
{
    const posed_point_t *from = point_poses(reduction, star->point), *to = point_poses(reduction, goal);
    float cost = 0;
    for (int pose = 0; pose < reduction->pose_count; pose++)
        cost += quadric_error(&from[pose].error, v3_sub(to[pose].place, from[pose].place));
    const vec3 offset = v3_sub(to->place, from->place);
    const float reach = reduction->areas[star->point] * v3_dot(offset, offset);
    cost = greater(cost, 0) / (float)reduction->pose_count + LENGTH_COST * reach;
    for (int w = 0; w < star->wedge_count && (reduction->channel_count || star->wedge_count > 1); w++) {
        const int wedge = star->wedges[w], heir = wedge_heir(reduction, star, wedge, goal);
        cost += look_error(reduction, wedge, heir, offset);
        cost += heir == wedge ? DRAG_COST * reduction->wedges[wedge].area * v3_dot(offset, offset) : 0;
    }
    return cost;
}

// Whether the collapse breaks the link condition, or takes a border inland.
static bool pinches(const pass_t *pass, const star_t *star, int neighbour)
{
    if (star->on_border && star->shared[neighbour] != 1)
        return true;
    assert(neighbour < star->neighbour_count);
    const int goal = star->neighbours[neighbour], *starts = pass->fans.starts, *corners = pass->reduction->corners;
    bool seen[2 * MOST_FACES + 1];
    memset(seen, 0, (size_t)star->neighbour_count);
    seen[star->neighbour_count] = true;
    int common = 0;
    for (int i = starts[goal]; i < starts[goal + 1] && i < starts[goal] + MOST_FACES; i++)
        for (int k = 0, corner = pass->fans.corners[i]; k < 2; k++) {
            corner = next_corner(corner);
            const int found = index_in(star->neighbours, star->neighbour_count, corners[corner]);
            common += !seen[found];
            seen[found] = true;
        }
    return common > star->shared[neighbour];
}

static float shape_squared(vec3 a, vec3 b, vec3 c, vec3 normal)
{
    return v3_dot(normal, normal) /
           square(v3_distance_squared(a, b) + v3_distance_squared(b, c) + v3_distance_squared(c, a));
}

// What the faces that stay suffer.
static float face_penalty(const reduction_t *reduction, const star_t *star, int goal)
{
    const vec3 from = point_poses(reduction, star->point)->place, to = point_poses(reduction, goal)->place;
    float penalty = 0;
    for (int f = 0; f < star->face_count; f++) {
        if (star->seconds[f] == goal || star->thirds[f] == goal)
            continue;
        const vec3 b = point_poses(reduction, star->seconds[f])->place;
        const vec3 c = point_poses(reduction, star->thirds[f])->place;
        const vec3 was = v3_cross(v3_sub(b, from), v3_sub(c, from)), is = v3_cross(v3_sub(b, to), v3_sub(c, to));
        if (v3_dot(was, was) > 0 && v3_dot(was, is) <= LEAST_TURN_COSINE * v3_length(was) * v3_length(is))
            return FLIP_COST;
        const float shape = shape_squared(to, b, c, is);
        if (shape < square(SLIVER) && shape < shape_squared(from, b, c, was))
            penalty = SLIVER_COST;
    }
    return penalty;
}

// Penalties are slow to find, so goals are tried from the cheapest until none can win.
static void plan(const pass_t *pass, const star_t *star)
{
    reduction_t *reduction = pass->reduction;
    const float area = reduction->areas[star->point];
    float costs[2 * MOST_FACES], best = INFINITY;
    for (int n = 0; n < star->neighbour_count; n++)
        costs[n] = plain_cost(reduction, star, star->neighbours[n]);
    for (;;) {
        int next = -1;
        for (int n = 0; n < star->neighbour_count; n++)
            next = costs[n] < (next < 0 ? best : costs[next]) ? n : next;
        if (next < 0)
            break;
        const int goal = star->neighbours[next];
        const float penalty = face_penalty(reduction, star, goal) + (pinches(pass, star, next) ? PINCH_COST : 0);
        const float cost = costs[next] + penalty * area *
                                             v3_distance_squared(point_poses(reduction, star->point)->place,
                                                                 point_poses(reduction, goal)->place);
        reduction->goals[star->point] = cost < best ? goal : reduction->goals[star->point];
        best = lesser(best, cost);
        costs[next] = INFINITY;
    }
    // Half way between the summed error, which starves thin parts, and the mean error, which starves broad ones.
    reduction->costs[star->point] = area > 0 ? best / sqrtf(area) : best;
}

static void plan_points(void *shared, int begin, int end, int worker)
{
    (void)worker;
    const pass_t *pass = shared;
    star_t star;
    for (int p = begin; p < end; p++) {
        if (pass->reduction->costs[p] >= 0)
            continue;
        pass->reduction->costs[p] = INFINITY;
        if (find_star(pass, p, &star))
            plan(pass, &star);
    }
}

static void hand_wedge_on(reduction_t *reduction, int wedge, int heir, vec3 offset)
{
    look_channel_t *own = wedge_channels(reduction, wedge), *next = wedge_channels(reduction, heir);
    wedge_t moved = {quadric_moved(reduction->wedges[wedge].error, offset), reduction->wedges[wedge].area};
    moved.error.c = look_error(reduction, wedge, heir, offset);
    for (int i = 0; i < reduction->channel_count; i++) {
        const float change = next[i].value - own[i].value;
        moved.error.b = v3_step(moved.error.b, own[i].gradient, -change);
        own[i].residue += v3_dot(own[i].gradient, offset) - moved.area * change;
        if (heir != wedge) {
            next[i].gradient = v3_add(next[i].gradient, own[i].gradient);
            next[i].residue += own[i].residue;
        }
    }
    reduction->wedges[wedge] = (wedge_t){0};
    quadric_add(&reduction->wedges[heir].error, moved.error);
    reduction->wedges[heir].area += moved.area;
}

static void collapse(pass_t *pass, const star_t *star, int goal)
{
    reduction_t *reduction = pass->reduction;
    posed_point_t *from = point_poses(reduction, star->point), *to = point_poses(reduction, goal);
    for (int pose = 0; pose < reduction->pose_count; pose++)
        quadric_add(&to[pose].error, quadric_moved(from[pose].error, v3_sub(to[pose].place, from[pose].place)));
    reduction->areas[goal] += reduction->areas[star->point];
    int heirs[MOST_FACES] = {0};
    for (int w = 0; w < star->wedge_count; w++) {
        heirs[w] = wedge_heir(reduction, star, star->wedges[w], goal);
        hand_wedge_on(reduction, star->wedges[w], heirs[w], v3_sub(to->place, from->place));
    }
    for (int f = 0; f < star->face_count; f++) {
        const int corner = star->corners[f];
        int *wedge = &reduction->corner_wedges[corner];
        *wedge = heirs[index_in(star->wedges, star->wedge_count, *wedge)];
        reduction->corners[corner] = goal;
        if (star->seconds[f] == goal || star->thirds[f] == goal) {
            memset(reduction->corners + corner / 3 * 3, -1, 3 * sizeof(int));
            pass->left--;
        }
    }
    for (int n = 0; n < star->neighbour_count; n++)
        reduction->costs[star->neighbours[n]] = -1;
    reduction->costs[star->point] = INFINITY;
    pass->grown[goal] = true;
}

// The dearest collapse that this pass may make, from a sample of the points; negative if none can go.
static float cost_limit(const reduction_t *reduction, int budget)
{
    int able = 0, count = 0;
    for (int p = 0; p < reduction->point_count; p++)
        able += reduction->costs[p] < INFINITY;
    float samples[COST_SAMPLES];
    for (int p = 0, seen = 0; p < reduction->point_count; p++)
        if (reduction->costs[p] < INFINITY && (int64_t)seen++ * COST_SAMPLES >= (int64_t)count * able)
            samples[count++] = reduction->costs[p];
    sort_floats(samples, count);
    const float wanted = 1 - (float)budget / (float)reduction->triangle_count;
    return count ? samples[(int)(clamp(wanted, 0.01f, PASS_SHARE) * (float)count)] : -1;
}

// A point whose neighbour has just gone is planned afresh, and so is one whose collapse now pinches.
static void try_point(pass_t *pass, int point, float limit)
{
    reduction_t *reduction = pass->reduction;
    star_t star;
    if (pass->grown[point] || !find_star(pass, point, &star))
        return;
    int goal = reduction->goals[point];
    if (reduction->costs[point] < 0 ||
        (!pass->grown[goal] && pinches(pass, &star, index_in(star.neighbours, star.neighbour_count, goal))))
        plan(pass, &star);
    goal = reduction->goals[point];
    if (reduction->costs[point] <= limit && !pass->grown[goal] &&
        star.shared[index_in(star.neighbours, star.neighbour_count, goal)] < pass->left)
        collapse(pass, &star, goal);
}

static void drop_closed_triangles(reduction_t *reduction)
{
    int kept = 0;
    for (int t = 0; t < reduction->triangle_count; t++) {
        if (reduction->corners[3 * t] < 0)
            continue;
        memmove(reduction->corners + 3 * kept, reduction->corners + 3 * t, 3 * sizeof(int));
        memmove(reduction->corner_wedges + 3 * kept, reduction->corner_wedges + 3 * t, 3 * sizeof(int));
        reduction->sources[kept++] = reduction->sources[t];
    }
    reduction->triangle_count = kept;
}

static void run_pass(arena_t *arena, reduction_t *reduction, int budget)
{
    pass_t pass = {reduction,
                   point_fans(arena, reduction->corners, 3 * reduction->triangle_count, reduction->point_count),
                   NEW(arena, bool, reduction->point_count), reduction->triangle_count};
    parallel_for(arena, reduction->point_count, PLAN_CHUNK, plan_points, &pass);
    const float limit = cost_limit(reduction, budget);
    int *cheap = NEW(arena, int, reduction->point_count), count = 0;
    for (int p = 0; p < reduction->point_count; p++)
        if (reduction->costs[p] <= limit)
            cheap[count++] = p;
    for (int i = 0; i < count && pass.left > budget; i++)
        try_point(&pass, cheap[i], limit);
    drop_closed_triangles(reduction);
}

void reduction_run(arena_t *arena, reduction_t *reduction, int budget)
{
    // A pass may only find that its cheapest plans were out of date.
    enum { MOST_IDLE_PASSES = 8 };
    for (int idle = 0; reduction->triangle_count > budget && idle < MOST_IDLE_PASSES;) {
        const int before = reduction->triangle_count;
        checkpoint(arena_context(arena), "Reducing the mesh", (double)budget / before);
        arena_t *scratch = arena_open(arena);
        run_pass(scratch, reduction, budget);
        arena_close(scratch);
        idle = reduction->triangle_count < before ? 0 : idle + 1;
    }
}
