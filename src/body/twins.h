// Pairs the joints of the left side with those of the right, in a rig of any origin.
#pragma once

#include "body/skeleton.h"

typedef struct {
    int *twin_of; // each joint's; itself for one in the middle or with none
    vec3 left;    // unit
    float middle; // the plane between the sides, along `left`
} twins_t;

// By roles or names, which also give the plane. Where neither tells, by position, across the plane x = `middle_x`.
// Joints farther than `tolerance` from each other's mirror images are not paired by position.
twins_t find_twins(arena_t *arena, const skeleton_t *skeleton, float middle_x, float tolerance);

static inline float twins_offset(const twins_t *twins, vec3 point)
{
    return v3_dot(point, twins->left) - twins->middle;
}

static inline vec3 twins_reflect(const twins_t *twins, vec3 point)
{
    return v3_step(point, twins->left, -2 * twins_offset(twins, point));
}
