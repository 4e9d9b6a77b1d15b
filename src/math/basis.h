// A place and three unit axes at right angles. A body's basis is its left, its up and its forward.
#pragma once

#include "math/vec3.h"

typedef struct {
    vec3 axes[3];
    vec3 origin;
} basis_t;

static inline basis_t basis_facing(vec3 up, vec3 forward, vec3 origin)
{
    return (basis_t){{v3_cross(up, forward), up, forward}, origin};
}

static inline vec3 direction_into(const basis_t *basis, vec3 direction)
{
    return v3(v3_dot(direction, basis->axes[0]), v3_dot(direction, basis->axes[1]), v3_dot(direction, basis->axes[2]));
}

static inline vec3 direction_out_of(const basis_t *basis, vec3 local)
{
    return v3_step(v3_step(v3_scale(basis->axes[0], local.x), basis->axes[1], local.y), basis->axes[2], local.z);
}

static inline vec3 point_into(const basis_t *basis, vec3 point)
{
    return direction_into(basis, v3_sub(point, basis->origin));
}

static inline vec3 point_out_of(const basis_t *basis, vec3 local)
{
    return v3_add(basis->origin, direction_out_of(basis, local));
}

// Swaps left and right.
static inline vec3 point_mirrored(const basis_t *basis, vec3 point)
{
    return v3_step(point, basis->axes[0], -2 * v3_dot(v3_sub(point, basis->origin), basis->axes[0]));
}
