// Whether a mesh's edges run in rows, as an artist lays them, or anyhow, as a decimator leaves them.
#pragma once

#include "geom/surface.h"

// The share of the points at which four quads meet, once triangles that share their longest sides are paired.
float edge_flow(arena_t *arena, const surface_t *surface);
