// Finds and closes loops. In a loop the last frame repeats the first, but for travel.
#pragma once

#include "pose/course.h"

// Whether it ends about as it began, and moves in between.
bool motion_seems_loop(const puppet_t *puppet, const motion_t *motion);

// The frames that a loop has too many at its end: 1 if the last is doubled, -1 if it stops one short of the first.
int loop_surplus(const puppet_t *puppet, const motion_t *motion);

// The two frames that are most alike in pose and velocity with a whole cycle between. False if there are none.
bool motion_find_cycle(arena_t *arena, const puppet_t *puppet, const motion_t *motion, int *first, int *last);

// Makes the ends meet in position and velocity. Travel and turning stay, unless they are so slight as to be drift.
// Feet may slide for it, so plant them afterwards.
void motion_close_loop(arena_t *arena, const puppet_t *puppet, motion_t *motion);
