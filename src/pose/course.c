#include "pose/course.h"

static const float LEAST_CHORD = 0.05f; // of an arc's length: a whole circle does not tell its speed

float turn_yaw(quat turn)
{
    turn = quat_beside(turn, QUAT_IDENTITY);
    return 2 * atan2f(turn.y, fabsf(turn.w));
}

vec3 spot_point(spot_t spot, vec3 point)
{
    return v3_add(spot.yaw == 0 ? point : quat_rotate(yaw_turn(spot.yaw), point), spot.shift);
}

spot_t spot_after(spot_t later, spot_t earlier)
{
    return (spot_t){spot_point(later, earlier.shift), later.yaw + earlier.yaw};
}

spot_t spot_inverse(spot_t spot)
{
    return (spot_t){quat_rotate(yaw_turn(-spot.yaw), v3_scale(spot.shift, -1)), -spot.yaw};
}

posture_t spot_bone(spot_t spot, posture_t bone)
{
    return (posture_t){quat_multiply(yaw_turn(spot.yaw), bone.turn), spot_point(spot, bone.place)};
}

// Of an arc that turns by this much, as a share of its length.
static float chord_share(float yaw)
{
    return fabsf(yaw) < 1e-4f ? 1 : sinf(yaw / 2) / (yaw / 2);
}

spot_t pace_spot(pace_t pace, float seconds)
{
    const float yaw = pace.turning * seconds;
    return (spot_t){quat_rotate(yaw_turn(yaw / 2), v3_scale(pace.velocity, seconds * chord_share(yaw))), yaw};
}

pace_t pace_to(spot_t spot, float seconds)
{
    if (seconds <= 0)
        return (pace_t){.turning = 0};
    const float chord = chord_share(spot.yaw), scale = fabsf(chord) < LEAST_CHORD ? 0 : 1 / (chord * seconds);
    return (pace_t){v3_scale(quat_rotate(yaw_turn(-spot.yaw / 2), spot.shift), scale), spot.yaw / seconds};
}

spot_t motion_advance(const puppet_t *puppet, const motion_t *motion, int from, int to)
{
    const posture_t start = motion_frame(motion, from)[puppet->pelvis], end = motion_frame(motion, to)[puppet->pelvis];
    const float yaw = turn_yaw(quat_multiply(end.turn, quat_inverse(start.turn)));
    return (spot_t){v3_level(v3_sub(end.place, quat_rotate(yaw_turn(yaw), start.place))), yaw};
}
