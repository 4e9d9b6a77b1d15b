// Rotations, as unit quaternions in glTF's order.
#pragma once

#include "math/vec3.h"

typedef union {
    struct {
        float x, y, z, w;
    };
    float at[4];
} quat;

#define QUAT_IDENTITY ((quat){{0, 0, 0, 1}})

// One with no length becomes the identity.
quat quat_unit(quat q);

// `b`, then `a`.
quat quat_multiply(quat a, quat b);
quat quat_inverse(quat q);
vec3 quat_rotate(quat q, vec3 v);

// About the unit vector `axis`, anticlockwise, in radians.
quat quat_from_angle(vec3 axis, float angle);

// The rotation that takes X, Y and Z to these right-handed unit axes. Its w is not negative.
quat quat_from_axes(vec3 x, vec3 y, vec3 z);
