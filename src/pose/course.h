// A body's way over the ground, in the body's space.
#pragma once

#include "pose/motion.h"

// A move that keeps to the ground: a turn to the left about the origin, in radians, and then a level shift.
typedef struct {
    vec3 shift;
    float yaw;
} stead_t;

// The steady travel that a motion in place leaves out. All zero for one that travels by itself, or stands.
typedef struct {
    vec3 velocity; // of the body over the ground, in metres a second, as the body faces: +Z for a walk
    float turning; // to the left, in radians a second
} pace_t;

static inline quat yaw_turn(float yaw)
{
    return quat_from_angle(v3(0, 1, 0), yaw);
}
static inline vec3 v3_level(vec3 a)
{
    return v3(a.x, 0, a.z);
}
float turn_yaw(quat turn); // its part about the upright, from -pi to pi

vec3 stead_point(stead_t stead, vec3 point);
stead_t stead_after(stead_t later, stead_t earlier);
stead_t stead_inverse(stead_t stead);
posture_t stead_bone(stead_t stead, posture_t bone);

stead_t pace_stead(pace_t pace, float seconds); // where it has led by then
pace_t pace_to(stead_t stead, float seconds);   // the pace that leads there

// The move that takes the pelvis of one frame nearest to that of another.
stead_t motion_advance(const puppet_t *puppet, const motion_t *motion, int from, int to);
