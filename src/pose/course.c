#include "pose/course.h"

static const float LEAST_CHORD = 0.05f; // of an arc's length: a whole circle does not tell its speed

float turn_yaw(quat turn)
{
    turn = quat_beside(turn, QUAT_IDENTITY);
    return 2 * atan2f(turn.y, fabsf(turn.w));
}

vec3 stead_point(stead_t stead, vec3 point)
{
    return v3_add(stead.yaw == 0 ? point : quat_rotate(yaw_turn(stead.yaw), point), stead.shift);
}

stead_t stead_after(stead_t later, stead_t earlier)
{
    return (stead_t){stead_point(later, earlier.shift), later.yaw + earlier.yaw};
}

stead_t stead_inverse(stead_t stead)
{
    return (stead_t){quat_rotate(yaw_turn(-stead.yaw), v3_scale(stead.shift, -1)), -stead.yaw};
}

posture_t stead_bone(stead_t stead, posture_t bone)
{
    return (posture_t){quat_multiply(yaw_turn(stead.yaw), bone.turn), stead_point(stead, bone.place)};
}

// Of an arc that turns by this much, as a share of its length.
static float chord_share(float yaw)
{
    return fabsf(yaw) < 1e-4f ? 1 : sinf(yaw / 2) / (yaw / 2);
}

stead_t pace_stead(pace_t pace, float seconds)
{
    const float yaw = pace.turning * seconds;
    return (stead_t){quat_rotate(yaw_turn(yaw / 2), v3_scale(pace.velocity, seconds * chord_share(yaw))), yaw};
}

pace_t pace_to(stead_t stead, float seconds)
{
    if (seconds <= 0)
        return (pace_t){.turning = 0};
    const float chord = chord_share(stead.yaw), scale = fabsf(chord) < LEAST_CHORD ? 0 : 1 / (chord * seconds);
    return (pace_t){v3_scale(quat_rotate(yaw_turn(-stead.yaw / 2), stead.shift), scale), stead.yaw / seconds};
}

stead_t motion_advance(const puppet_t *puppet, const motion_t *motion, int from, int to)
{
    const posture_t start = motion_frame(motion, from)[puppet->pelvis], end = motion_frame(motion, to)[puppet->pelvis];
    const float yaw = turn_yaw(quat_multiply(end.turn, quat_inverse(start.turn)));
    return (stead_t){v3_level(v3_sub(end.place, quat_rotate(yaw_turn(yaw), start.place))), yaw};
}
