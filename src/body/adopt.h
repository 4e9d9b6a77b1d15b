// Takes the skeleton that a file has as one that can be given weights.
#pragma once

#include "body/skeleton.h"
#include "doc/rig.h"

// Has the same joints in the same order. `weights` are those that the soup has now. Together with roles, names and
// the shape, they tell which joints are markers, sockets, ground roots and controls, which do not deform.
skeleton_t adopt_skeleton(arena_t *arena, const found_skeleton_t *found, const soup_t *soup, rig_weights_t weights);

// The joints of an oriented skeleton, as a document takes them.
rig_joint_t *rig_joints_of(arena_t *arena, const skeleton_t *skeleton);
