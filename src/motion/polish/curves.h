// Mends joints' curves one by one. Feet may slide for it, so plant them afterwards.
#pragma once

#include "pose/motion.h"

// Each returns whether it changed anything. A frame out of line is put in line, and a jump is spread over those round
// it.
bool motion_mend_pops(arena_t *arena, const puppet_t *puppet, motion_t *motion, bool loop);

// Smooths the curves that jitter, by no more than their jitter, so that an impact stays sharp.
bool motion_mend_noise(arena_t *arena, const puppet_t *puppet, motion_t *motion, bool loop);

// Whether the first frame is no part of the motion, as is the T pose that motion capture often starts with.
bool motion_starts_astray(const puppet_t *puppet, const motion_t *motion);
