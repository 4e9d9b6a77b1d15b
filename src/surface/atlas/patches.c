#include "surface/atlas/seams.h"

#include "geom/queue.h"

enum { PATCHES = 200 };                // on a flat sheet
static const float WIDEST_TURN = 0.5f; // the cosine of the angle between a patch's seed and any of its triangles
static const float TURNING = 4;        // how much further it is to a triangle that faces at right angles to the seed

typedef struct {
    const sheet_t *sheet;
    int *patches; // one more than the seed of each triangle's patch, or 0
    queue_t queue;
} growth_t;

static vec3 middle_of(const surface_t *surface, int t)
{
    const vec3 two = v3_add(triangle_corner(surface, t, 0), triangle_corner(surface, t, 1));
    return v3_scale(v3_add(two, triangle_corner(surface, t, 2)), 1.0f / 3);
}

// Patches spread slowly where a seam is cheap, so that they meet there. The rest of a polygon follows at once.
static void offer_neighbours(arena_t *arena, growth_t *growth, waiting_t from, float least_facing)
{
    const sheet_t *sheet = growth->sheet;
    for (int side = 3 * from.item; side < 3 * from.item + 3; side++) {
        const int next = sheet->twins[side] / 3;
        if (sheet->twins[side] < 0 || growth->patches[next])
            continue;
        const float facing = v3_dot(sheet->normals[from.tag], sheet->normals[next]);
        const float stride = v3_distance(middle_of(&sheet->surface, from.item), middle_of(&sheet->surface, next));
        const float slowness = (1 + TURNING * (1 - facing)) * sqrtf(sheet->lengths[side] / sheet->costs[side]);
        if (sheet->inner[side])
            queue_push(arena, &growth->queue, (waiting_t){-fabsf(from.key) - 1e-9f, next, from.tag});
        else if (facing >= least_facing)
            queue_push(arena, &growth->queue, (waiting_t){fabsf(from.key) + stride * slowness, next, from.tag});
    }
}

static void grow(arena_t *arena, growth_t *growth, double most_area, float least_facing)
{
    for (double area = 0; growth->queue.count;) {
        const waiting_t next = queue_pop(&growth->queue);
        if (growth->patches[next.item] || (area > most_area && next.key >= 0))
            continue;
        growth->patches[next.item] = 1 + next.tag;
        area += growth->sheet->areas[next.item];
        offer_neighbours(arena, growth, next, least_facing);
    }
}

// Seeds are found by growing one patch after another. Then all grow again at once, which evens them out.
int *find_patches(arena_t *arena, const sheet_t *sheet)
{
    const int count = sheet->surface.triangle_count;
    arena_t *scratch = arena_open(arena);
    growth_t first = {sheet, .patches = NEW(scratch, int, count)};
    growth_t second = {sheet, .patches = NEW(arena, int, count)};
    for (int t = 0; t < count; t++) {
        if (first.patches[t])
            continue;
        queue_push(scratch, &first.queue, (waiting_t){0, t, t});
        queue_push(scratch, &second.queue, (waiting_t){0, t, t});
        grow(scratch, &first, sheet->area / PATCHES, WIDEST_TURN);
    }
    grow(scratch, &second, INFINITY, -2);
    arena_close(scratch);
    return second.patches;
}
