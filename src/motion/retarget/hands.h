// What the same angles get wrong on a body of another build.
#pragma once

#include "motion/retarget/pairing.h"

// Hands that come together in the source do so in the target.
void hands_meet(const pairing_t *pairing, const motion_t *source, motion_t *motion);

// Moves hands and forearms out of the trunk, the head and the thighs, smoothly over time.
void hands_clear(arena_t *arena, const pairing_t *pairing, motion_t *motion, bool loop);

// Turns a wrist, and if need be its arm, so that a sword or a long claw stays out of the ground.
void hands_lift_loads(arena_t *arena, const puppet_t *puppet, motion_t *motion, bool loop);
