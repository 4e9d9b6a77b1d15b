#include "pose/limits.h"

static const float DEGREE = PI / 180;
static const float SLACK = 1e-5f; // radians past a limit that are only rounding

// In degrees.
enum {
    SPINE_BEND = 150, // shared among the spine's joints, each of which gets at least the next
    LEAST_SPINE_BEND = 70,
    NECK_BEND = 100,
    TAIL_BEND = 120,
    CLAVICLE_SWING = 75,
    SHOULDER_CONE = 160,
    HIP_CONE = 135,
    TIGHTEST_FOLD = 170,
    KNEE_BACKWARD = 25,
    ELBOW_BACKWARD = 45,
    WRIST_CONE = 120,
    ANKLE_SWING = 110,
    TRUNK_TWIST = 100,
    KNEE_TWIST = 100,
    PAST_REST = 20, // that every joint may go, however it was modelled
};

static float angle_between(vec3 a, vec3 b)
{
    return atan2f(v3_length(v3_cross(a, b)), v3_dot(a, b));
}

static joint_limit_t cone(vec3 along, vec3 centre, float swing, float twist)
{
    return (joint_limit_t){along, v3_unit(centre), swing * DEGREE, .twist = twist * DEGREE};
}

// The rest pose of a beast's leg, a wing or a tentacle says little of where it may go, so only folding is limited.
static joint_limit_t limb_limit(const puppet_t *puppet, const puppet_bone_t *bone, vec3 along)
{
    const role_t role = bone->role;
    const bool is_arm = role.part == PART_ARM;
    const bool is_human = puppet->plan == PLAN_BIPED && !role.digit && (is_arm || role.part == PART_LEG);
    const float out = role.side == SIDE_RIGHT ? -1 : 1;
    if (role.index == 0 && is_human)
        return is_arm ? cone(along, v3(out, 0, 0.6f), SHOULDER_CONE, 180)
                      : cone(along, v3(0.4f * out, -1, 0.6f), HIP_CONE, 180);
    const vec3 upper = v3_toward(puppet->bones[bone->parent].head, bone->head);
    if (role.index == 0 || v3_length(upper) == 0)
        return cone(along, along, 180, 180);
    if (is_human && role.index >= 2)
        return is_arm ? cone(along, upper, WRIST_CONE, 180) : cone(along, along, ANKLE_SWING, 180);
    joint_limit_t limit = cone(along, upper, TIGHTEST_FOLD, is_human && !is_arm ? KNEE_TWIST : 180);
    if (is_human) {
        limit.back = v3_unit(v3_cross(upper, bone->hinge));
        limit.backward = (float)(is_arm ? ELBOW_BACKWARD : KNEE_BACKWARD) * DEGREE;
    }
    return limit;
}

static joint_limit_t limit_of(const puppet_t *puppet, const puppet_bone_t *bone)
{
    const vec3 along = v3_toward(bone->head, bone->tip);
    const part_t part = bone->role.part;
    if (bone->parent < 0 || bone->role.use != USE_BONE || v3_length(along) == 0 ||
        bone == &puppet->bones[puppet->pelvis])
        return cone(v3(0, 1, 0), v3(0, 1, 0), 180, 180);
    if (part >= PART_ARM && part <= PART_FIN)
        return limb_limit(puppet, bone, along);
    if (part == PART_SPINE) {
        const float share = SPINE_BEND / greater((float)puppet->bones[puppet->chest].role.index, 1);
        return cone(along, along, greater(share, LEAST_SPINE_BEND), TRUNK_TWIST);
    }
    if (part == PART_NECK || part == PART_HEAD)
        return cone(along, along, NECK_BEND, TRUNK_TWIST);
    if (part == PART_CLAVICLE)
        return cone(along, along, CLAVICLE_SWING, 180);
    return cone(along, along, part == PART_TAIL ? TAIL_BEND : 180, 180);
}

joint_limit_t *limits_of(arena_t *arena, const puppet_t *puppet)
{
    joint_limit_t *limits = NEW(arena, joint_limit_t, puppet->bone_count);
    for (int b = 0; b < puppet->bone_count; b++) {
        joint_limit_t limit = limit_of(puppet, &puppet->bones[b]);
        limit.swing = greater(limit.swing, angle_between(limit.along, limit.centre) + PAST_REST * DEGREE);
        limit.backward =
            greater(limit.backward, asinf(clamp(v3_dot(limit.along, limit.back), -1, 1)) + PAST_REST * DEGREE);
        limits[b] = limit;
    }
    return limits;
}

// Turns the bone towards a unit direction until it is within an angle of it.
static quat held_within(quat bend, vec3 along, vec3 centre, float angle)
{
    const vec3 now = quat_rotate(bend, along);
    const float excess = angle_between(now, centre) - angle;
    if (excess <= SLACK)
        return bend;
    const vec3 axis = v3_cross(now, centre);
    return quat_multiply(quat_from_angle(v3_length(axis) > 0 ? v3_unit(axis) : v3_perpendicular(now), excess), bend);
}

quat limit_bend(const joint_limit_t *limit, quat bend)
{
    const quat near = quat_beside(bend, QUAT_IDENTITY);
    const float twist = 2 * atan2f(v3_dot(v3(near.x, near.y, near.z), limit->along), fabsf(near.w));
    if (fabsf(twist) > limit->twist + SLACK)
        bend = quat_multiply(bend, quat_from_angle(limit->along, copysignf(limit->twist, twist) - twist));
    if (v3_length(limit->back) > 0)
        bend = held_within(bend, limit->along, v3_scale(limit->back, -1), PI / 2 + limit->backward);
    return held_within(bend, limit->along, limit->centre, limit->swing);
}

float posture_clamp(const puppet_t *puppet, const joint_limit_t *limits, posture_t *posture)
{
    float most = 0;
    for (int b = 0; b < puppet->bone_count; b++) {
        const quat bend = posture_bend(puppet, posture, b), allowed = limit_bend(&limits[b], bend);
        if (allowed.x == bend.x && allowed.y == bend.y && allowed.z == bend.z)
            continue;
        most = greater(most, quat_angle(bend, allowed));
        posture_set_bend(puppet, posture, b, allowed);
    }
    return most;
}

float motion_clamp(arena_t *arena, const puppet_t *puppet, motion_t *motion)
{
    arena_t *scratch = arena_open(arena);
    const joint_limit_t *limits = limits_of(scratch, puppet);
    float most = 0;
    for (int f = 0; f < motion->frame_count; f++)
        most = greater(most, posture_clamp(puppet, limits, motion_frame(motion, f)));
    arena_close(scratch);
    return most;
}
