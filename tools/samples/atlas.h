// UVs for a shell: flat charts, each seen along one of the six axis directions, packed into the unit square.
#pragma once

#include "base/arena.h"
#include "geom/soup.h"

// The soup's triangles in their order, with its points split along the seams.
typedef struct {
    int *corners;  // three vertices a triangle
    int *point_of; // for each vertex, the soup's point
    float *uvs;    // two for each vertex
    int vertex_count;
} atlas_t;

// `zoom` gives each triangle's relative texel density, the same over a shell. Charts stay `gap` apart in UV space.
atlas_t atlas_build(arena_t *arena, const soup_t *soup, const float *zoom, float gap);
