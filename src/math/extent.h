// Boxes that lie square to the axes.
#pragma once

#include "math/vec3.h"

#include <stdbool.h>

typedef struct {
    vec3 low, high;
} extent_t;

#define NO_EXTENT ((extent_t){v3(INFINITY, INFINITY, INFINITY), v3(-INFINITY, -INFINITY, -INFINITY)})

static inline extent_t extent_with(extent_t box, vec3 point)
{
    return (extent_t){v3_min(box.low, point), v3_max(box.high, point)};
}
static inline extent_t extent_joined(extent_t a, extent_t b)
{
    return (extent_t){v3_min(a.low, b.low), v3_max(a.high, b.high)};
}
static inline extent_t extent_grown(extent_t box, float margin)
{
    return (extent_t){v3_step(box.low, v3(1, 1, 1), -margin), v3_step(box.high, v3(1, 1, 1), margin)};
}
static inline vec3 extent_size(extent_t box)
{
    return v3_sub(box.high, box.low);
}
static inline vec3 extent_middle(extent_t box)
{
    return v3_lerp(box.low, box.high, 0.5f);
}
static inline float extent_side(extent_t box, int axis, float sign)
{
    return sign > 0 ? box.high.at[axis] : box.low.at[axis];
}
static inline bool extent_holds(extent_t box, vec3 point)
{
    return v3_largest(v3_max(v3_sub(box.low, point), v3_sub(point, box.high))) <= 0;
}
static inline bool extent_encloses(extent_t box, extent_t inner)
{
    return extent_holds(box, inner.low) && extent_holds(box, inner.high);
}

// Negative where they overlap.
static inline float extent_gap(extent_t a, extent_t b)
{
    return v3_largest(v3_max(v3_sub(a.low, b.high), v3_sub(b.low, a.high)));
}
