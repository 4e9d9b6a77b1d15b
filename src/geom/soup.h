// Triangles as they come: in any order and winding, joined or not.
#pragma once

#include "math/vec3.h"

#include <stdbool.h>

typedef struct {
    const vec3 *points; // finite; some may belong to no triangle
    const int *corners; // three indices into `points` a triangle
    int point_count, triangle_count;
} soup_t;

static inline bool triangle_is_collapsed(const int *corners)
{
    return corners[0] == corners[1] || corners[1] == corners[2] || corners[2] == corners[0];
}
