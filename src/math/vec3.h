// Points and directions in space, and the scalar functions that go with them.
#pragma once

#include <math.h>

#define PI 3.14159265358979323846f

typedef union {
    struct {
        float x, y, z;
    };
    float at[3];
} vec3;

// Unlike fminf and fmaxf, these compile to one instruction.
static inline float lesser(float a, float b)
{
    return a < b ? a : b;
}
static inline float greater(float a, float b)
{
    return a > b ? a : b;
}
static inline float clamp(float value, float low, float high)
{
    return lesser(greater(value, low), high);
}
static inline float lerp(float a, float b, float t)
{
    return a + (b - a) * t;
}
static inline float square(float value)
{
    return value * value;
}
static inline int clamp_int(int value, int low, int high)
{
    if (value < low)
        return low;
    return value > high ? high : value;
}

static inline vec3 v3(float x, float y, float z)
{
    return (vec3){{x, y, z}};
}
static inline vec3 v3_add(vec3 a, vec3 b)
{
    return v3(a.x + b.x, a.y + b.y, a.z + b.z);
}
static inline vec3 v3_sub(vec3 a, vec3 b)
{
    return v3(a.x - b.x, a.y - b.y, a.z - b.z);
}
static inline vec3 v3_scale(vec3 a, float s)
{
    return v3(a.x * s, a.y * s, a.z * s);
}

// a + b * s
static inline vec3 v3_step(vec3 a, vec3 b, float s)
{
    return v3_add(a, v3_scale(b, s));
}
static inline vec3 v3_lerp(vec3 a, vec3 b, float t)
{
    return v3_step(a, v3_sub(b, a), t);
}
static inline vec3 v3_min(vec3 a, vec3 b)
{
    return v3(lesser(a.x, b.x), lesser(a.y, b.y), lesser(a.z, b.z));
}
static inline vec3 v3_max(vec3 a, vec3 b)
{
    return v3(greater(a.x, b.x), greater(a.y, b.y), greater(a.z, b.z));
}
static inline float v3_largest(vec3 a)
{
    return greater(a.x, greater(a.y, a.z));
}
static inline float v3_dot(vec3 a, vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
static inline vec3 v3_cross(vec3 a, vec3 b)
{
    return v3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}
static inline float v3_length(vec3 a)
{
    return sqrtf(v3_dot(a, a));
}
static inline float v3_distance(vec3 a, vec3 b)
{
    return v3_length(v3_sub(a, b));
}
static inline float v3_distance_squared(vec3 a, vec3 b)
{
    return v3_dot(v3_sub(a, b), v3_sub(a, b));
}

// The zero vector stays zero.
static inline vec3 v3_unit(vec3 a)
{
    const float length = v3_length(a);
    return length > 0 ? v3_scale(a, 1 / length) : a;
}

static inline vec3 v3_toward(vec3 from, vec3 to)
{
    return v3_unit(v3_sub(to, from));
}

// The part of `a` at right angles to the unit vector `axis`.
static inline vec3 v3_reject(vec3 a, vec3 axis)
{
    return v3_step(a, axis, -v3_dot(a, axis));
}

// Some unit vector at right angles to the unit vector `axis`.
static inline vec3 v3_perpendicular(vec3 axis)
{
    return v3_unit(v3_reject(fabsf(axis.x) < 0.7f ? v3(1, 0, 0) : v3(0, 1, 0), axis));
}

// How far along the segment, from 0 to 1, its nearest point to `point` lies.
static inline float segment_fraction(vec3 point, vec3 from, vec3 to)
{
    const vec3 along = v3_sub(to, from);
    const float span = v3_dot(along, along);
    return span > 0 ? clamp(v3_dot(v3_sub(point, from), along) / span, 0, 1) : 0;
}

static inline vec3 segment_nearest(vec3 point, vec3 from, vec3 to)
{
    return v3_lerp(from, to, segment_fraction(point, from, to));
}
