// Affine transforms. Matrices hold doubles, so that a long chain of nodes and its inverse stay exact to a float.
#pragma once

#include "math/quat.h"

#include <stdbool.h>

// Column-major, as in glTF: at[12..14] is the translation, and the last row is 0 0 0 1.
typedef struct {
    double at[16];
} mat4;

// Scales, then rotates, then translates.
typedef struct {
    vec3 translation;
    quat rotation;
    vec3 scale;
} transform_t;

#define MAT4_IDENTITY ((mat4){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}})
#define TRANSFORM_IDENTITY ((transform_t){.rotation = {{0, 0, 0, 1}}, .scale = {{1, 1, 1}}})

mat4 mat4_from_transform(transform_t transform);

// `b`, then `a`.
mat4 mat4_multiply(const mat4 *a, const mat4 *b);
double mat4_determinant(const mat4 *m);
bool mat4_is_identity(const mat4 *m);

// Returns false, and gives the identity, if `m` flattens space.
bool mat4_invert(const mat4 *m, mat4 *inverse);

// What `m` does to normals, up to a positive factor. Defined for a matrix that flattens space too.
mat4 mat4_for_normals(const mat4 *m);

// A turn's axis in the space that `m` maps from, as a unit vector. A mirror reverses it. Zero if `m` flattens space.
vec3 mat4_axis_into(const mat4 *m, vec3 axis);

// Any matrix is `outer` after the rotation `inner`. Returns whether that rotation is needed, as it is under shear.
bool mat4_split(const mat4 *m, transform_t *outer, quat *inner);

static inline vec3 mat4_translation(const mat4 *m)
{
    return v3((float)m->at[12], (float)m->at[13], (float)m->at[14]);
}

static inline vec3 mat4_point(const mat4 *m, vec3 p)
{
    const double *a = m->at;
    return v3((float)(a[0] * p.x + a[4] * p.y + a[8] * p.z + a[12]),
              (float)(a[1] * p.x + a[5] * p.y + a[9] * p.z + a[13]),
              (float)(a[2] * p.x + a[6] * p.y + a[10] * p.z + a[14]));
}

static inline vec3 mat4_direction(const mat4 *m, vec3 d)
{
    const double *a = m->at;
    return v3((float)(a[0] * d.x + a[4] * d.y + a[8] * d.z), (float)(a[1] * d.x + a[5] * d.y + a[9] * d.z),
              (float)(a[2] * d.x + a[6] * d.y + a[10] * d.z));
}
