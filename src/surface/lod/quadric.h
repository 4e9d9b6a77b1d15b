// Sums of squared distances to planes (Garland and Heckbert 1997), and of squared errors in values that vary linearly
// over triangles (Hoppe 1999). Each is kept about the point that owns it, so floats are exact enough on any mesh.
#pragma once

#include "math/vec3.h"

enum { LOOK_CHANNELS = 5 }; // u, v, red, green, blue

// The error at an offset x from its point is x'Ax + 2b'x + c.
typedef struct {
    float xx, yy, zz, xy, xz, yz;
    vec3 b;
    float c;
} quadric_t;

// One of a look's channels: the sums, by area, of its gradient and of its error at the point.
typedef struct {
    vec3 gradient;
    float residue;
    float value; // at the point, scaled so that a difference counts as a distance
} look_channel_t;

// Of a plane through the point.
static inline void quadric_add_plane(quadric_t *q, vec3 normal, float weight)
{
    const vec3 n = v3_scale(normal, weight);
    q->xx += n.x * normal.x;
    q->yy += n.y * normal.y;
    q->zz += n.z * normal.z;
    q->xy += n.x * normal.y;
    q->xz += n.x * normal.z;
    q->yz += n.y * normal.z;
}

static inline vec3 quadric_times(const quadric_t *q, vec3 x)
{
    return v3(q->xx * x.x + q->xy * x.y + q->xz * x.z, q->xy * x.x + q->yy * x.y + q->yz * x.z,
              q->xz * x.x + q->yz * x.y + q->zz * x.z);
}

static inline float quadric_error(const quadric_t *q, vec3 offset)
{
    return v3_dot(offset, v3_step(quadric_times(q, offset), q->b, 2)) + q->c;
}

// The same errors, about a point at this offset.
static inline quadric_t quadric_moved(quadric_t q, vec3 offset)
{
    q.c = quadric_error(&q, offset);
    q.b = v3_add(q.b, quadric_times(&q, offset));
    return q;
}

static inline void quadric_add(quadric_t *sum, quadric_t q)
{
    *sum = (quadric_t){sum->xx + q.xx, sum->yy + q.yy, sum->zz + q.zz,      sum->xy + q.xy,
                       sum->xz + q.xz, sum->yz + q.yz, v3_add(sum->b, q.b), sum->c + q.c};
}
