// Spreads a correction over the frames round it. In a loop the last value repeats the first.
#pragma once

#include "pose/motion.h"

// From 1 at 0 to 0 at 1 and beyond, level at both.
static inline float fade_out(float share)
{
    return share >= 1 ? 0 : square(1 - share) * (1 + 2 * share);
}

// At least one.
static inline int frames_in(const motion_t *motion, float seconds)
{
    return (int)clamp(roundf(seconds * motion->rate), 1, 1e6f);
}

// Each takes a value a frame. Blurring keeps a straight line, and so the ends of what is not a loop.
void values_blur(arena_t *arena, const motion_t *motion, bool loop, float seconds, float *values);

// The result is smooth, and nowhere less.
void values_envelop(arena_t *arena, const motion_t *motion, bool loop, float seconds, float *values);
