// A skeleton's chains of bones, measured along their length.
#pragma once

#include "body/skeleton.h"

enum { LONGEST_CHAIN = 256 };

typedef struct {
    int joints[LONGEST_CHAIN];
    float ends[LONGEST_CHAIN + 1]; // the length up to each joint, and to the tip
    int count;
} bone_chain_t;

float bone_span(const joint_t *joint);

// The chain that the role lies on, which may be empty.
bone_chain_t bone_chain_of(const skeleton_t *skeleton, role_t role);

// At a share of the length of a chain that is not empty.
vec3 bone_chain_point(const skeleton_t *skeleton, const bone_chain_t *chain, float share);

// A snake's joints from its head to the end of its tail, as one chain, in a copy whose bones all point backwards.
typedef struct {
    skeleton_t skeleton;
    bone_chain_t chain;
} snake_t;

snake_t snake_of(arena_t *arena, const skeleton_t *skeleton);
