// Joint axes: +Y along each bone, and the axis of each bend where Mixamo has it.
//
// The trunk, legs and fingers bend about X, and elbows about Z. In a T pose the frames are Mixamo's; in any other they
// are those frames after the least turn that brings each bone to its place.
#pragma once

#include "body/scheme.h"

// With `level_head`, an upright neck and head keep the chest's frame rather than aim at their tips, as Mixamo's do. A
// joint with no role takes its parent's frame.
void orient_joints(skeleton_t *skeleton, bool level_head);

// The curve of a standing biped's spine, the slope of its clavicles and the height of its ankles are its build and not
// its pose. Gives those joints the frames of the T pose, so that clips made for another build leave this one's alone.
void square_frames(skeleton_t *skeleton);

// Orients the joints, and turns their axes to the scheme's.
void frame_joints(skeleton_t *skeleton, const scheme_t *scheme);

// Mixamo's frame for the role, on a biped in a T pose that faces +Z.
quat t_pose_frame(role_t role);

static inline quat joint_frame(const joint_t *joint)
{
    return quat_from_axes(joint->axes[0], joint->axes[1], joint->axes[2]);
}
