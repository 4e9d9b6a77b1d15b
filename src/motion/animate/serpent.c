#include "motion/animate/serpent.h"

#include "motion/animate/carriage.h"

static const float REARING = 0.09f; // the height of a raised head over the lowest joint, in lengths of the body
static const float STEEP = 0.5f;    // the sine of the slope at which a body leaves the ground

static vec3 headward(const puppet_bone_t *bone)
{
    return bone->role.part == PART_TAIL ? v3_toward(bone->tip, bone->head) : v3_toward(bone->head, bone->tip);
}

static quat facing_forward(vec3 direction)
{
    return yaw_turn(angle_about(BODY_UP, direction, BODY_FORWARD));
}

// How far towards the head the body leaves the ground; infinity if it does not.
static float rearing_point(const puppet_t *puppet, const float *along)
{
    float lowest = INFINITY, length = 0;
    for (int b = 0; b < puppet->bone_count; b++)
        if (isfinite(along[b])) {
            lowest = lesser(lowest, puppet->bones[b].head.y);
            length += v3_distance(puppet->bones[b].head, puppet->bones[b].tip);
        }
    const float height = puppet->bones[puppet->head >= 0 ? puppet->head : puppet->chest].head.y - lowest;
    float grounded = -INFINITY;
    for (int b = 0; b < puppet->bone_count; b++) {
        const puppet_bone_t *bone = &puppet->bones[b];
        if (isfinite(along[b]) && headward(bone).y < STEEP && bone->head.y < lowest + height / 3)
            grounded = greater(grounded, along[b]);
    }
    return height > REARING * length ? grounded : INFINITY;
}

void uncoil_serpent(arena_t *arena, const puppet_t *puppet, posture_t *posture)
{
    const float *along = backbone_distances(arena, puppet);
    const float rearing = rearing_point(puppet, along);
    const vec3 gaze = puppet->head >= 0 ? v3_level(headward(&puppet->bones[puppet->head])) : v3(0, 0, 0);
    const quat raised = v3_length(gaze) > STEEP ? facing_forward(gaze) : QUAT_IDENTITY;
    for (int b = 0; b < puppet->bone_count; b++) {
        if (!isfinite(along[b]))
            continue;
        const vec3 way = headward(&puppet->bones[b]);
        const quat yaw = facing_forward(way);
        const quat flat = quat_multiply(quat_between(quat_rotate(yaw, way), BODY_FORWARD), yaw);
        if (v3_length(way) > 0)
            posture_set_turn(puppet, posture, b, along[b] > rearing || b == puppet->head ? raised : flat);
    }
}
