// Names a skeleton's joints from their roles.
#pragma once

#include "body/scheme.h"

// The letters that may stand in braces in a rule's name.
#define NAME_FIELDS "iInmPpDTjrdSsLlFfGwb"

bool name_form_is_sound(const char *form);

// Every name is unique: one that is taken gets a number. A joint with no role keeps the name that it has, if it is
// free.
void name_joints(arena_t *arena, skeleton_t *skeleton, const scheme_t *scheme);

// `wanted`, or that with a number if a joint before `joint` has it already.
const char *unused_name(arena_t *arena, const skeleton_t *skeleton, int joint, const char *wanted);
