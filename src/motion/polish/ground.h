// Keeps all but the hands and feet out of the ground: the steps of `plant` that need no contacts.
#pragma once

#include "pose/motion.h"

// For each frame, the depth under the ground of the trunk, the head and the limbs above their soles; negative if clear.
float *trunk_depths(arena_t *arena, const puppet_t *puppet, const motion_t *motion);

// Raises the body smoothly by at least these depths, which it overwrites.
void lift_body(arena_t *arena, const puppet_t *puppet, motion_t *motion, bool loop, float *depths);

// Turns tails, wings, fins and other loose chains up, joint by joint, until they lie on the ground.
void lift_appendages(arena_t *arena, const puppet_t *puppet, motion_t *motion, bool loop);
