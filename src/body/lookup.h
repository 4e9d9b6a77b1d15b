// Finds the joint that a user means.
#pragma once

#include "body/skeleton.h"

// Whether the text is the name, with or without a prefix such as "mixamorig:". The name may be NULL.
bool name_answers_to(const char *name, const char *text);

// By its name, its role, or its name without a prefix such as "mixamorig:". Otherwise -1.
int joint_find(const skeleton_t *skeleton, const char *text);

// The same, but it fails, with a message that begins with `place` and suggests the nearest joint.
int joint_called(arena_t *arena, const skeleton_t *skeleton, const char *text, const char *place);
