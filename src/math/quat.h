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

// The shorter way round.
quat quat_slerp(quat a, quat b, float t);

// The least turn that takes one unit vector to another.
quat quat_between(vec3 from, vec3 to);

// A rotation as its axis times its angle, which is at most pi; and back.
vec3 quat_to_turn(quat q);
quat quat_from_turn(vec3 turn);

// The angle of the turn from one to the other, from 0 to pi.
float quat_angle(quat a, quat b);

// The part of `q` that turns about the unit vector `axis`: q is a swing after this twist.
quat quat_twist(quat q, vec3 axis);

static inline float quat_dot(quat a, quat b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

// The same rotation, with the sign that is nearer to `other`.
static inline quat quat_beside(quat q, quat other)
{
    return quat_dot(q, other) < 0 ? (quat){{-q.x, -q.y, -q.z, -q.w}} : q;
}
