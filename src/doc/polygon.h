// Cuts a face into triangles by clipping ears.
#pragma once

#include "base/arena.h"
#include "math/vec3.h"

// Writes `size` - 2 triangles of the vertices in `outline`, in the form that primitives keep faces in. A convex face
// becomes a fan; one that crosses itself still gets that many triangles.
void polygon_triangulate(arena_t *arena, const vec3 *points, const int *outline, int size, int *triangles);
