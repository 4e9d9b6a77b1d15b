// A smooth sheet of well-shaped triangles across a loop in space, after Liepa, "Filling holes in meshes" (2003).
#pragma once

#include "base/arena.h"
#include "math/vec3.h"

typedef struct {
    LIST(vec3) points; // the loop's come first
    LIST(int) corners; // wound as the loop is. No side but the loop's own joins two of its points.
    int rim_count;
} membrane_t;

// The loop has at least three points. Sides come out about `spacing` long.
membrane_t membrane_span(arena_t *arena, const vec3 *loop, int count, float spacing);

// `values` has `width` for each point. Replaces those off the rim by a smooth blend of those on it.
void membrane_blend(arena_t *arena, const membrane_t *membrane, float *values, int width);
