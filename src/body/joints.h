// Finds, adds and removes a skeleton's joints, keeping parents before their children.
#pragma once

#include "body/skeleton.h"

// These return an index, or -1.
int joint_with_role(const skeleton_t *skeleton, role_t role);
int joint_with_name(const skeleton_t *skeleton, const char *name);

// Puts `joint` at index `at`, which must be after its parent. Later joints move up by one.
void joint_insert(arena_t *arena, skeleton_t *skeleton, int at, joint_t joint);

// The joint's children pass to its parent. Later joints move down by one.
void joint_remove(skeleton_t *skeleton, int joint);

// Moves a joint, and with it the tip of a bone that ends there.
void joint_move(skeleton_t *skeleton, int joint, vec3 position);

static inline vec3 body_left(const skeleton_t *skeleton)
{
    return v3_cross(skeleton->up, skeleton->forward);
}
