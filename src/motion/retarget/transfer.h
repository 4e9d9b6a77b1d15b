// Carries postures from one body to another.
#pragma once

#include "motion/retarget/pairing.h"

// How much farther the target steps than the source.
float transfer_scale(arena_t *arena, const pairing_t *pairing);

// Each joint turns from its stance as its pair does, and legs reach for the source's steps at that scale. `floor` is
// the height of the ground in the source's motion.
motion_t transfer_motion(arena_t *arena, const pairing_t *pairing, const motion_t *source, float floor);

// Gives twist joints that have no pair their share of a limb's roll, and puts ignored joints back at rest.
void transfer_finish(const pairing_t *pairing, motion_t *motion);
