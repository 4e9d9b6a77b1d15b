// The hierarchy that roles imply, which a rig made for IK need not have: its feet may hang from its root.
#pragma once

#include "body/skeleton.h"

// The bone that this one carries on from in the body, or -1 where roles do not say.
int bone_before(const skeleton_t *skeleton, int joint);

bool joint_is_under(const skeleton_t *skeleton, int joint, int ancestor);

// A copy in which each bone lies under the one before it. Parents still come first, so joints may change places.
// `sources` is given each joint's index in `skeleton`.
skeleton_t hang_by_roles(arena_t *arena, const skeleton_t *skeleton, int *sources);
