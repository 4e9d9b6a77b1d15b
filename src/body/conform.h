// Gives a fitted skeleton the joints that a naming scheme has, and takes away those that it lacks.
#pragma once

#include "body/scheme.h"

// The root and the twist joints are not added here: see body/extra_joints.h.
void conform_to_scheme(arena_t *arena, skeleton_t *skeleton, const scheme_t *scheme);

void remove_end_markers(skeleton_t *skeleton);
