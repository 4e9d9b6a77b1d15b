// Points spread evenly over a surface, however it is divided into triangles.
#pragma once

#include "geom/surface.h"

typedef struct {
    vec3 *points;
    vec3 *normals; // unit, of either sign
    int count;
} scatter_t;

scatter_t scatter_over(arena_t *arena, const surface_t *surface, int count);

// A point of the triangle. Successive turns cover it evenly.
vec3 point_within(const surface_t *surface, int triangle, int turn);
