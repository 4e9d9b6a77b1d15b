// Joint axes: +Y along each bone, and the axis of each bend where Mixamo has it.
//
// The trunk, legs and fingers bend about X, and elbows about Z. In a T pose the frames are Mixamo's; in any other they
// are those frames after the least turn that brings each bone to its place.
#pragma once

#include "body/skeleton.h"

// With `level_head`, an upright neck and head keep the chest's frame rather than aim at their tips, as Mixamo's do.
void orient_joints(skeleton_t *skeleton, bool level_head);
