#include "geom/surface.h"

#include "geom/key_table.h"

// Points are welded when they round to the same place on a lattice this fine, in steps across the model.
#define WELD_STEPS 131072.0f

static void measure(arena_t *arena, surface_t *surface, const soup_t *soup)
{
    vec3 low = v3(INFINITY, INFINITY, INFINITY);
    vec3 high = v3_scale(low, -1);
    for (int c = 0; c < 3 * soup->triangle_count; c++) {
        low = v3_min(low, soup->points[soup->corners[c]]);
        high = v3_max(high, soup->points[soup->corners[c]]);
    }
    surface->centre = v3_lerp(low, high, 0.5f);
    surface->size = v3_largest(v3_sub(high, low));
    if (!isnormal(surface->size) || !isnormal(1 / surface->size))
        fail(arena_context(arena), FAILURE_INPUT,
             "the model has no measurable size; check that it holds a mesh and that its scale is not zero or huge");
}

static uint64_t lattice_key(vec3 point)
{
    uint64_t key = 0;
    for (int axis = 0; axis < 3; axis++)
        key = key << 21U | (uint64_t)((clamp(point.at[axis], -4, 4) + 4.0) * WELD_STEPS + 0.5);
    return key;
}

static void weld_points(arena_t *arena, surface_t *surface, const soup_t *soup)
{
    surface->points = NEW(arena, vec3, soup->point_count);
    surface->point_of = NEW(arena, int, soup->point_count);
    arena_t *scratch = arena_open(arena);
    key_table_t places = key_table_create(scratch, soup->point_count);
    for (int p = 0; p < soup->point_count; p++) {
        const vec3 near = v3_min(v3_max(surface_from_world(surface, soup->points[p]), v3(-4, -4, -4)), v3(4, 4, 4));
        surface->point_of[p] = key_table_number(&places, lattice_key(near));
        if (surface->point_of[p] == surface->point_count)
            surface->points[surface->point_count++] = near;
    }
    arena_close(scratch);
}

surface_t surface_weld(arena_t *arena, const soup_t *soup)
{
    surface_t surface = {.source_count = soup->point_count, .corners = NEW(arena, int, 3 * soup->triangle_count)};
    measure(arena, &surface, soup);
    weld_points(arena, &surface, soup);
    bool any_area = false;
    for (int t = 0; t < soup->triangle_count; t++) {
        int *kept = &surface.corners[3 * surface.triangle_count];
        for (int k = 0; k < 3; k++)
            kept[k] = surface.point_of[soup->corners[3 * t + k]];
        if (kept[0] == kept[1] || kept[1] == kept[2] || kept[2] == kept[0])
            continue;
        any_area = any_area || v3_length(triangle_area(&surface, surface.triangle_count)) > 0;
        surface.triangle_count++;
    }
    if (!any_area)
        fail(arena_context(arena), FAILURE_INPUT, "no triangle has any area; export the model as a surface mesh");
    return surface;
}
