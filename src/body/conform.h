// Gives a skeleton the joints that a naming scheme has, and takes away those that it lacks.
#pragma once

#include "body/scheme.h"

// Removes the joints that the scheme has no place for, and numbers what is left of the spine and neck afresh. With
// `keep`, they only lose their roles.
void drop_spare_joints(skeleton_t *skeleton, const scheme_t *scheme, bool keep);

// The new joints have no names. The root, twist joints and followers are not added here: see body/extra_joints.h.
void add_required_joints(arena_t *arena, skeleton_t *skeleton, const scheme_t *scheme);

void remove_end_markers(skeleton_t *skeleton);
