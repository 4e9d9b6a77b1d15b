// The joints that share the skin, as line segments in the surface's space. Twist joints and eyes are not among them.
#pragma once

#include "body/skeleton.h"
#include "geom/solid.h"

// A further segment of a bone: to a child that it does not point at, or through flesh that it claims.
typedef struct spur {
    vec3 from, to;
    int bone;
    const struct spur *next; // of the same bone
} spur_t;

typedef struct {
    int joint;  // in the skeleton
    int parent; // the nearest bone above, or -1
    int heir;   // the child that the bone points at, or -1
    int child_count;
    vec3 head, tail;
    vec3 along; // unit; a bone with no length has its parent's
    float length;
    const spur_t *spurs;
} bone_t;

typedef struct {
    bone_t *items; // parents first
    spur_t *spurs;
    int count, segment_count; // the segments are the bones, then the spurs
    float *columns;           // their starts, spans and inverse squared lengths as seven rows, for `bones_measure`
} bones_t;

// A leaf whose tip is not given runs on to the end of the flesh.
bones_t bones_of(arena_t *arena, const skeleton_t *skeleton, const surface_t *surface, const solid_t *solid);

// The squared distance from the point to each bone; `squared` has room for each segment. Returns the nearest bone.
int bones_measure(const bones_t *bones, vec3 point, float *squared);

// The nearest place on the bone or its spurs.
vec3 bone_nearest(const bone_t *bone, vec3 point);
