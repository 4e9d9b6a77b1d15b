// Points are flooded from the farthest inwards, and the pools merge at the forks (Edelsbrunner et al. 2002).
#include "geom/prongs.h"

#include "geom/sets.h"

#include <stdlib.h>

enum { LEVELS = 4 };

typedef struct {
    float distance;
    int point;
} ranked_t;

// Points are known here by rank, 0 being the farthest, so that a set's name is its peak.
typedef struct {
    const patch_t *patch;
    ranked_t *order;
    int *ranks; // of each point
    int count;
    int *pools;
    int *owners;  // for each rank, the peak of the pool that it drained into
    float *forks; // for each peak, the distance at which it first met a prong, or 0
    bool *stands; // whether a peak is a prong's
} flood_t;

static int farther_first(const void *a, const void *b)
{
    const ranked_t *first = a, *second = b;
    if (first->distance != second->distance)
        return first->distance < second->distance ? 1 : -1;
    return first->point - second->point;
}

static void merge(const flood_t *flood, int rank, int neighbour, float least)
{
    const int a = sets_find(flood->pools, rank), b = sets_find(flood->pools, neighbour);
    const int higher = a < b ? a : b, lower = a < b ? b : a;
    const float level = flood->order[rank].distance;
    if (!sets_join(flood->pools, a, b))
        return;
    if (flood->order[lower].distance - level < least) {
        flood->owners[lower] = higher;
        return;
    }
    flood->stands[lower] = true;
    flood->forks[lower] = greater(flood->forks[lower], level);
    flood->forks[higher] = greater(flood->forks[higher], level);
}

static flood_t flood_patch(arena_t *arena, const patch_t *patch, float least)
{
    const int size = patch->count;
    flood_t flood = {patch,
                     NEW(arena, ranked_t, size),
                     NEW(arena, int, size),
                     0,
                     sets_create(arena, size),
                     sets_create(arena, size),
                     NEW(arena, float, size),
                     NEW(arena, bool, size)};
    for (int p = 0; p < size; p++)
        if (patch->points[p].distance < INFINITY)
            flood.order[flood.count++] = (ranked_t){patch->points[p].distance, p};
    qsort(flood.order, (size_t)flood.count, sizeof *flood.order, farther_first);
    int *bridged = NEW(arena, int, size); // 1 + the rank that each point is the bridge of
    for (int r = 0; r < flood.count; r++) {
        const int point = flood.order[r].point;
        flood.ranks[point] = r;
        if (patch->points[point].bridge >= 0 && !bridged[patch->points[point].bridge])
            bridged[patch->points[point].bridge] = r + 1;
    }
    for (int r = 0; r < flood.count; r++) {
        const int point = flood.order[r].point;
        for (int e = patch->starts[point]; e < patch->starts[point + 1]; e++)
            if (flood.ranks[patch->neighbours[e]] < r)
                merge(&flood, r, flood.ranks[patch->neighbours[e]], least);
        if (bridged[point] && bridged[point] - 1 < r)
            merge(&flood, r, bridged[point] - 1, least);
    }
    for (int r = 0; r < flood.count; r++) {
        flood.owners[r] = flood.owners[flood.owners[r]];
    }
    return flood;
}

// The middle and the radius of the ring where a peak's pool crosses a level.
static bool ring_at(const flood_t *flood, int peak, float level, vec3 *middle, float *radius)
{
    const patch_t *patch = flood->patch;
    vec3 low = v3(INFINITY, INFINITY, INFINITY);
    vec3 high = v3_scale(low, -1);
    for (int r = peak; r < flood->count && flood->order[r].distance > level; r++) {
        const int point = flood->order[r].point;
        for (int e = patch->starts[point]; e < patch->starts[point + 1] && flood->owners[r] == peak; e++) {
            const patch_point_t *above = &patch->points[point], *below = &patch->points[patch->neighbours[e]];
            if (below->distance > level)
                continue;
            const vec3 crossing =
                v3_lerp(above->place, below->place, (above->distance - level) / (above->distance - below->distance));
            low = v3_min(low, crossing);
            high = v3_max(high, crossing);
        }
    }
    *middle = v3_lerp(low, high, 0.5f);
    *radius = v3_distance(low, high) / 3;
    return low.x <= high.x;
}

static prong_t trace_prong(const flood_t *flood, int peak)
{
    prong_t prong = {.reach = flood->order[peak].distance};
    const float fork = greater(flood->forks[peak], prong.reach / 2);
    prong.length = prong.reach - fork;
    for (int level = 0; level < LEVELS; level++) {
        vec3 middle;
        float radius = 0;
        if (ring_at(flood, peak, fork + prong.length * (0.12f + 0.22f * (float)level), &middle, &radius)) {
            curve_add(&prong.line, middle);
            prong.radius = lerp(prong.radius, radius, 1 / (float)prong.line.count);
        }
    }
    // A blunt prong's farthest point is a corner, so the tip is found by going straight on.
    vec3 tip = flood->patch->points[flood->order[peak].point].place;
    if (prong.line.count == LEVELS) {
        const vec3 last = prong.line.points[LEVELS - 1];
        const vec3 along = v3_toward(prong.line.points[1], last);
        tip = v3_lerp(tip, v3_step(last, along, v3_dot(v3_sub(tip, last), along)), 0.7f);
    }
    curve_add(&prong.line, tip);
    for (int r = peak; r < flood->count && flood->order[r].distance > fork + prong.length / 2; r++)
        prong.cut_off |= flood->owners[r] == peak && flood->patch->points[flood->order[r].point].on_rim;
    return prong;
}

int find_prongs(arena_t *arena, const patch_t *patch, float least, prong_t *prongs, int most)
{
    const flood_t flood = flood_patch(arena, patch, least);
    int count = 0;
    for (int r = 0; r < flood.count && count < most; r++)
        if (flood.stands[r] || (flood.pools[r] == r && flood.order[r].distance > flood.order[0].distance / 2))
            prongs[count++] = trace_prong(&flood, r);
    return count;
}
