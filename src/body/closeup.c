#include "body/closeup.h"

enum { GRID_CELLS = 130000 };
#define REACH 0.95f  // the ball's radius, in lengths from the base to the tip
#define BEHIND 0.15f // how much of the limb before the base is kept

// Pulls a point onto the ball, and onto the plane that cuts the limb off, so that long triangles end there.
static vec3 confine(vec3 point, vec3 axis, float cut)
{
    point = v3_step(point, axis, greater(cut - v3_dot(point, axis), 0));
    return v3_scale(point, lesser(0.5f / (v3_length(point) + 1e-9f), 1));
}

closeup_t closeup_of(arena_t *arena, const surface_t *surface, vec3 base, vec3 tip)
{
    const vec3 axis = v3_toward(base, tip);
    const float cut = -(0.5f + BEHIND) / (2 * REACH);
    closeup_t closeup = {.surface = {.centre = v3_lerp(base, tip, 0.5f), .size = 2 * REACH * v3_distance(base, tip)}};
    LIST(vec3) points = {0};
    LIST(int) corners = {0};
    arena_t *scratch = arena_open(arena);
    bool *within = NEW(scratch, bool, surface->point_count);
    for (int p = 0; p < surface->point_count; p++) {
        const vec3 local = surface_from_world(&closeup.surface, surface->points[p]);
        within[p] = v3_dot(local, local) < 0.25f && v3_dot(local, axis) > cut;
    }
    for (int c = 0; c < 3 * surface->triangle_count; c += 3) {
        const int *triangle = &surface->corners[c];
        for (int k = 0; k < 3 && (within[triangle[0]] || within[triangle[1]] || within[triangle[2]]); k++) {
            PUSH(arena, corners, points.count);
            PUSH(arena, points, confine(surface_from_world(&closeup.surface, surface->points[triangle[k]]), axis, cut));
        }
    }
    arena_close(scratch);
    if (!points.count)
        return closeup;
    closeup.surface.points = points.items;
    closeup.surface.point_count = points.count;
    closeup.surface.corners = corners.items;
    closeup.surface.triangle_count = corners.count / 3;
    const basis_t grid = basis_facing(axis, v3_perpendicular(axis), v3(0, 0, 0));
    closeup.solid = solid_fill(arena, &closeup.surface, &grid, GRID_CELLS);
    solid_measure_depth(arena, &closeup.solid);
    closeup.graph = limb_graph_build(arena, &closeup.solid);
    return closeup;
}
