#include "body/shape.h"

enum { GRID_CELLS = 600000 };

shape_t shape_analyse(arena_t *arena, const surface_t *surface, vec3 up)
{
    shape_t shape = {.surface = surface, .up_count = MOST_UPS, .ups = {v3(0, 1, 0), v3(0, 0, 1), v3(1, 0, 0)}};
    if (v3_length(up) > 0) {
        shape.up_count = 1;
        shape.ups[0] = up;
    }
    checkpoint(arena_context(arena), "finding symmetry", 0.1);
    find_symmetries(arena, surface, shape.ups, shape.up_count, shape.symmetries);
    int best = 0;
    for (int u = 1; u < shape.up_count; u++)
        best = shape.symmetries[u].match > shape.symmetries[best].match + 0.05f ? u : best;
    const symmetry_t *plane = &shape.symmetries[best];
    const basis_t grid = basis_facing(shape.ups[best], v3_cross(plane->normal, shape.ups[best]), plane->point);

    checkpoint(arena_context(arena), "filling the solid", 0.2);
    shape.solid = solid_fill(arena, surface, &grid, GRID_CELLS);
    solid_measure_depth(arena, &shape.solid);
    checkpoint(arena_context(arena), "tracing limbs", 0.3);
    shape.graph = limb_graph_build(arena, &shape.solid);
    return shape;
}
