#include "geom/surface.h"

#include "base/pool.h"
#include "geom/key_table.h"

// Points are welded when they round to the same place on a lattice this fine, in steps across the model.
#define WELD_STEPS 131072.0f
static const float LARGEST_SIZE = 1e18f; // beyond it, the square of a length overflows
enum { LOOK_AHEAD = 12 };

static void measure(arena_t *arena, surface_t *surface, const soup_t *soup, const bool *used)
{
    vec3 low = v3(INFINITY, INFINITY, INFINITY);
    vec3 high = v3_scale(low, -1);
    for (int p = 0; p < soup->point_count; p++) {
        if (used[p]) {
            low = v3_min(low, soup->points[p]);
            high = v3_max(high, soup->points[p]);
        }
    }
    surface->centre = v3_lerp(low, high, 0.5f);
    surface->size = v3_largest(v3_sub(high, low));
    if (!isnormal(surface->size) || surface->size > LARGEST_SIZE)
        fail(arena_context(arena), FAILURE_INPUT,
             "the model has no measurable size; check that it holds a mesh and that its scale is not zero or huge");
}

static uint64_t lattice_key(vec3 point)
{
    uint64_t key = 0;
    for (int axis = 0; axis < 3; axis++)
        key = key << 21U | (uint64_t)((point.at[axis] + 4.0) * WELD_STEPS + 0.5);
    return key;
}

// A stray point far from every triangle is brought nearer.
static vec3 place_of(const surface_t *surface, vec3 point)
{
    return v3_min(v3_max(surface_from_world(surface, point), v3(-4, -4, -4)), v3(4, 4, 4));
}

typedef struct {
    const surface_t *surface;
    const soup_t *soup;
    uint64_t *keys;
} keying_t;

static void key_points(void *shared, int begin, int end, int worker)
{
    (void)worker;
    const keying_t *keying = shared;
    for (int p = begin; p < end; p++)
        keying->keys[p] = lattice_key(place_of(keying->surface, keying->soup->points[p]));
}

static void weld_points(arena_t *arena, surface_t *surface, const soup_t *soup)
{
    surface->points = NEW(arena, vec3, soup->point_count);
    surface->point_of = NEW(arena, int, soup->point_count);
    arena_t *scratch = arena_open(arena);
    bool *used = NEW(scratch, bool, soup->point_count);
    for (int c = 0; c < 3 * soup->triangle_count; c++)
        used[soup->corners[c]] = true;
    measure(arena, surface, soup, used);
    keying_t keying = {surface, soup, NEW(scratch, uint64_t, soup->point_count + LOOK_AHEAD)};
    parallel_for(arena, soup->point_count, 8192, key_points, &keying);
    key_table_t places = key_table_create(scratch, soup->point_count);
    for (int pass = 0; pass < 2; pass++) {
        surface->used_count = surface->point_count;
        for (int p = 0; p < soup->point_count; p++) {
            if (used[p] == pass)
                continue;
            key_table_expect(&places, keying.keys[p + LOOK_AHEAD]);
            surface->point_of[p] = key_table_number(&places, keying.keys[p]);
            if (surface->point_of[p] == surface->point_count)
                surface->points[surface->point_count++] = place_of(surface, soup->points[p]);
        }
    }
    arena_close(scratch);
}

surface_t surface_weld(arena_t *arena, const soup_t *soup)
{
    surface_t surface = {.source_count = soup->point_count, .corners = NEW(arena, int, 3 * soup->triangle_count)};
    weld_points(arena, &surface, soup);
    bool any_area = false;
    for (int t = 0; t < soup->triangle_count; t++) {
        int *kept = &surface.corners[3 * surface.triangle_count];
        for (int k = 0; k < 3; k++)
            kept[k] = surface.point_of[soup->corners[3 * t + k]];
        if (triangle_is_collapsed(kept))
            continue;
        any_area = any_area || v3_length(triangle_area(&surface, surface.triangle_count)) > 0;
        surface.triangle_count++;
    }
    if (!any_area)
        fail(arena_context(arena), FAILURE_INPUT, "no triangle has any area; export the model as a surface mesh");
    return surface;
}
