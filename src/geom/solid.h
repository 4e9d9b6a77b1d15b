// The volume that a surface encloses, on a grid. Holes, flipped faces and inner shells do not matter to it.
#pragma once

#include "geom/surface.h"
#include "math/basis.h"

#include <stdint.h>

typedef struct {
    basis_t basis; // its origin is the corner of the first cell
    float cell;    // a cell's side
    int size[3];   // in cells, with an empty one all round; X varies fastest
    uint8_t *inside;
    uint16_t *depth; // squared distance in cells to the nearest cell outside; NULL until `solid_measure_depth`
} solid_t;

// The grid follows the basis's axes, has about `cells` cells, and is symmetric about the basis's origin along X.
solid_t solid_fill(arena_t *arena, const surface_t *surface, const basis_t *basis, int cells);
void solid_measure_depth(arena_t *arena, solid_t *solid);

int solid_cell_at(const solid_t *solid, vec3 point); // beyond the grid, an empty cell
vec3 solid_cell_centre(const solid_t *solid, int cell);

static inline int solid_cell_count(const solid_t *solid)
{
    return solid->size[0] * solid->size[1] * solid->size[2];
}

static inline bool solid_contains(const solid_t *solid, vec3 point)
{
    return solid->inside[solid_cell_at(solid, point)];
}

// The radius of the largest ball around the point that fits inside.
static inline float solid_depth_at(const solid_t *solid, vec3 point)
{
    return greater(sqrtf(solid->depth[solid_cell_at(solid, point)]) - 0.5f, 0) * solid->cell;
}

// The point if it is inside; else the middle of the nearest cell that is, within `reach`; else the point again.
vec3 solid_nearest_inside(const solid_t *solid, vec3 point, float reach);

// How far a ray along a unit direction runs before it leaves the solid, up to `limit`.
float solid_run(const solid_t *solid, vec3 from, vec3 direction, float limit);
