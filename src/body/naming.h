// Names a skeleton's joints from their roles.
#pragma once

#include "body/scheme.h"

// Every name is unique: one that is taken gets a number.
void name_joints(arena_t *arena, skeleton_t *skeleton, const scheme_t *scheme);

// `wanted`, or that with a number if a joint before `joint` has it already.
const char *unused_name(arena_t *arena, const skeleton_t *skeleton, int joint, const char *wanted);
