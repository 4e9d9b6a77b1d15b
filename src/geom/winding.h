// Makes neighbouring triangles agree on which side is the outside.
#pragma once

#include "geom/surface.h"

// For each triangle, its patch times two, plus one if it must be flipped to agree with the rest of the patch. A patch
// is what hangs together across edges of exactly two triangles, and is numbered by its first triangle.
int *wind_patches(arena_t *arena, const surface_t *surface);
