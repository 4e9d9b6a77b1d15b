// Finds the plane that a body is mirrored in.
#pragma once

#include "geom/surface.h"

typedef struct {
    vec3 normal; // unit, at right angles to the axis that was given
    vec3 point;
    float match; // the share of the surface that has a mirror image
} symmetry_t;

// From here up, left and right are treated as one.
#define SYMMETRIC_MATCH 0.6f

// For each unit axis that may be up, the best plane that stands along it. Where no plane is clearly better, it is one
// that lines up with the file's axes.
void find_symmetries(arena_t *arena, const surface_t *surface, const vec3 *ups, int count, symmetry_t *found);
