// The joints that share the skin, as line segments in the surface's space. Twist joints and eyes are not among them.
#pragma once

#include "body/skeleton.h"
#include "geom/solid.h"

typedef struct {
    int joint;  // in the skeleton
    int parent; // the nearest bone above, or -1
    int heir;   // the child that the bone points at, or -1
    int child_count;
    vec3 head, tail;
    vec3 along; // unit; a bone with no length has its parent's
    float length;
} bone_t;

typedef struct {
    bone_t *items; // parents first
    int count;
    float *columns; // heads, spans and inverse squared lengths as seven rows, for `bones_measure`
} bones_t;

// A leaf whose tip is not given runs on to the end of the flesh.
bones_t bones_of(arena_t *arena, const skeleton_t *skeleton, const surface_t *surface, const solid_t *solid);

// The squared distance from the point to each bone. Returns the nearest.
int bones_measure(const bones_t *bones, vec3 point, float *squared);

static inline vec3 bone_nearest(const bone_t *bone, vec3 point)
{
    return segment_nearest(point, bone->head, bone->tail);
}
