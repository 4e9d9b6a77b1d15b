#include "geom/patch.h"

#include "geom/sets.h"

// These are in lengths from the base to the tip.
#define REACH 1.15f // from half way
#define BEHIND 0.25f
#define WIDEST_BASE 0.7f
#define WIDEST_GAP 0.2f
enum { BRIDGE_ENDS = 1500, MOST_BRIDGES = 64 };

typedef struct {
    float distance;
    int point;
} visit_t;

typedef struct {
    patch_t patch;
    visit_t *heap;
    int waiting;
} walk_t;

static void offer(walk_t *walk, int point, float distance)
{
    if (distance >= walk->patch.points[point].distance)
        return;
    walk->patch.points[point].distance = distance;
    int at = walk->waiting++;
    for (; at > 0 && walk->heap[(at - 1) / 2].distance > distance; at = (at - 1) / 2)
        walk->heap[at] = walk->heap[(at - 1) / 2];
    walk->heap[at] = (visit_t){distance, point};
}

static visit_t take_nearest(walk_t *walk)
{
    const visit_t nearest = walk->heap[0];
    const visit_t last = walk->heap[--walk->waiting];
    int at = 0;
    for (int child = 1; child < walk->waiting; at = child, child = 2 * at + 1) {
        child += child + 1 < walk->waiting && walk->heap[child + 1].distance < walk->heap[child].distance;
        if (walk->heap[child].distance >= last.distance)
            break;
        walk->heap[at] = walk->heap[child];
    }
    walk->heap[at] = last;
    return nearest;
}

// Dijkstra's algorithm.
static void spread(walk_t *walk)
{
    const patch_t *patch = &walk->patch;
    while (walk->waiting) {
        const visit_t visit = take_nearest(walk);
        const patch_point_t *from = &patch->points[visit.point];
        for (int e = patch->starts[visit.point]; e < patch->starts[visit.point + 1] && visit.distance == from->distance;
             e++)
            offer(walk, patch->neighbours[e],
                  visit.distance + v3_distance(from->place, patch->points[patch->neighbours[e]].place));
    }
}

// Returns, for each point of the surface, 1 + its place in the patch, or 0.
static int *choose_points(arena_t *arena, patch_t *patch, const surface_t *surface, vec3 base, vec3 tip)
{
    const vec3 along = v3_sub(tip, base);
    const vec3 middle = v3_lerp(base, tip, 0.5f);
    int *numbers = NEW(arena, int, surface->point_count);
    for (int p = 0; p < surface->point_count; p++) {
        const vec3 place = surface->points[p];
        if (v3_distance_squared(place, middle) < square(REACH) * v3_dot(along, along) &&
            v3_dot(v3_sub(place, base), along) > -BEHIND * v3_dot(along, along))
            numbers[p] = ++patch->count;
    }
    patch->points = NEW(arena, patch_point_t, patch->count);
    for (int p = 0; p < surface->point_count; p++)
        if (numbers[p])
            patch->points[numbers[p] - 1] = (patch_point_t){surface->points[p], INFINITY, -1, false};
    return numbers;
}

static void link_points(arena_t *arena, patch_t *patch, const surface_t *surface, const int *numbers)
{
    LIST(int) corners = {0}; // of the triangles that reach into the patch, as numbers
    for (const int *triangle = surface->corners; triangle < surface->corners + 3 * surface->triangle_count;
         triangle += 3)
        if (numbers[triangle[0]] | numbers[triangle[1]] | numbers[triangle[2]])
            for (int k = 0; k < 3; k++)
                PUSH(arena, corners, numbers[triangle[k]]);
    patch->starts = NEW(arena, int, patch->count + 2);
    for (int c = 0; c < corners.count; c++)
        patch->starts[corners.items[c] + 1] += corners.items[c] ? 2 : 0;
    for (int p = 0; p < patch->count; p++)
        patch->starts[p + 2] += patch->starts[p + 1];
    patch->neighbours = NEW(arena, int, patch->starts[patch->count + 1]);
    for (int c = 0; c < corners.count; c++) {
        const int from = corners.items[c];
        for (int other = next_corner(c); other != c && from; other = next_corner(other)) {
            const int to = corners.items[other];
            patch->points[from - 1].on_rim |= !to;
            patch->neighbours[patch->starts[from]++] = (to ? to : from) - 1;
        }
    }
}

// For each point, whether its piece lies wholly within the patch or only leaves it at the base.
static bool *find_belonging(arena_t *arena, const patch_t *patch, vec3 base, float length)
{
    int *pieces = sets_create(arena, patch->count);
    for (int p = 0; p < patch->count; p++)
        for (int e = patch->starts[p]; e < patch->starts[p + 1]; e++)
            sets_join(pieces, p, patch->neighbours[e]);
    const int count = sets_number(pieces, patch->count);
    int *exits = NEW(arena, int, count); // near the base, less those elsewhere
    for (int p = 0; p < patch->count; p++)
        if (patch->points[p].on_rim)
            exits[pieces[p]] += v3_distance(patch->points[p].place, base) < WIDEST_BASE * length ? 3 : -1;
    bool *belongs = NEW(arena, bool, patch->count);
    for (int p = 0; p < patch->count; p++)
        belongs[p] = exits[pieces[p]] >= 0;
    return belongs;
}

typedef struct {
    float gap; // squared
    int from;
    bool counted; // as a reached point that others were measured to
} approach_t;

// Reaches the loose piece that is nearest, across its narrowest gap.
static bool bridge_next(walk_t *walk, const bool *belongs, approach_t *approaches, float widest)
{
    patch_point_t *points = walk->patch.points;
    const int stride = walk->patch.count / BRIDGE_ENDS + 1;
    int best = -1;
    for (int p = 0; p < walk->patch.count; p += stride) {
        if (points[p].distance == INFINITY || approaches[p].counted)
            continue;
        approaches[p].counted = true;
        for (int q = 0; q < walk->patch.count; q += stride)
            if (points[q].distance == INFINITY &&
                (!approaches[q].gap || v3_distance_squared(points[p].place, points[q].place) < approaches[q].gap))
                approaches[q] = (approach_t){v3_distance_squared(points[p].place, points[q].place) + 1e-12f, p, false};
    }
    for (int q = 0; q < walk->patch.count; q += stride)
        if (belongs[q] && points[q].distance == INFINITY && approaches[q].gap > 0 &&
            approaches[q].gap < (best < 0 ? square(widest) : approaches[best].gap))
            best = q;
    if (best < 0)
        return false;
    points[best].bridge = approaches[best].from;
    offer(walk, best, points[approaches[best].from].distance + sqrtf(approaches[best].gap));
    return true;
}

patch_t patch_cut(arena_t *arena, const surface_t *surface, vec3 base, vec3 tip)
{
    walk_t walk = {.waiting = 0};
    patch_t *patch = &walk.patch;
    link_points(arena, patch, surface, choose_points(arena, patch, surface, base, tip));
    walk.heap = NEW(arena, visit_t, patch->starts[patch->count] + patch->count + 1);
    const float length = v3_distance(base, tip);
    const bool *belongs = find_belonging(arena, patch, base, length);
    for (int p = 0; p < patch->count; p++) {
        const vec3 offset = v3_sub(patch->points[p].place, base);
        if (belongs[p] && v3_length(offset) < WIDEST_BASE * length &&
            v3_dot(offset, v3_toward(base, tip)) < BEHIND * length)
            offer(&walk, p, v3_length(offset));
    }
    spread(&walk);
    approach_t *approaches = NEW(arena, approach_t, patch->count);
    for (int bridges = 0; bridges < MOST_BRIDGES && bridge_next(&walk, belongs, approaches, WIDEST_GAP * length);
         bridges++)
        spread(&walk);
    return *patch;
}
