// How far each joint may turn, by its role. Limbs are judged by where their bones point in the body, so a T pose, an A
// pose and a crouch at rest get the same limits. They stop what no body can do, and let an acrobat through.
#pragma once

#include "pose/motion.h"

// Directions are unit, and as at rest; they turn with the bone's parent. Angles are in radians, and pi is no limit.
typedef struct {
    vec3 along;     // the bone
    vec3 centre;    // of the cone that the bone stays in
    float swing;    // that cone's half angle
    float twist;    // about the bone, either way from rest
    vec3 back;      // for a knee or an elbow, the way that it does not bend; else zero
    float backward; // how far past straight it may go that way
} joint_limit_t;

joint_limit_t *limits_of(arena_t *arena, const puppet_t *puppet); // one a bone

// The nearest bend that is allowed: the same bits if this one is.
quat limit_bend(const joint_limit_t *limit, quat bend);

// Each returns the largest angle that it took off. Clamp before planting, which moves the feet back.
float posture_clamp(const puppet_t *puppet, const joint_limit_t *limits, posture_t *posture);
float motion_clamp(arena_t *arena, const puppet_t *puppet, motion_t *motion);
