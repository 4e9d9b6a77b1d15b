// Brings a skeleton down to a number of deforming joints, giving up what is missed least.
#pragma once

#include "body/skeleton.h"

// Fails if the body cannot do with so few.
void keep_to_budget(arena_t *arena, skeleton_t *skeleton, int most);
