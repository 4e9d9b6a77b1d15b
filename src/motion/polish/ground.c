#include "motion/polish/ground.h"

#include "motion/polish/easing.h"

static const float LIFT_TIME = 0.08f; // seconds over which a lift comes and goes
static const float MOST_TURN = 1.2f;  // radians that one joint gives way
static const float SHORT_ARM = 0.01f; // in sizes: a point nearer its joint cannot be turned out of the ground

static bool is_loose(const puppet_t *puppet, int bone)
{
    const part_t part = puppet->bones[bone].role.part;
    return part == PART_TAIL || part == PART_WING || part == PART_FIN || part == PART_EXTRA ||
           (part == PART_NONE && puppet->bones[bone].deforms && bone != puppet->pelvis &&
            bone_carries(puppet, puppet->pelvis, bone));
}

float *trunk_depths(arena_t *arena, const puppet_t *puppet, const motion_t *motion)
{
    bool *apart = NEW(arena, bool, puppet->bone_count);
    for (int b = 0; b < puppet->bone_count; b++)
        apart[b] = is_loose(puppet, b);
    for (int l = 0; l < puppet->limbs.count; l++) {
        const puppet_limb_t *limb = &puppet->limbs.items[l];
        for (int i = 0; i < limb->sole_count; i++)
            apart[puppet->outline.items[limb->sole[i]].bones[0]] = true;
    }
    float *depths = NEW(arena, float, motion->frame_count);
    for (int f = 0; f < motion->frame_count; f++) {
        depths[f] = -puppet->size;
        for (int p = 0; p < puppet->outline.count; p++)
            if (!apart[puppet->outline.items[p].bones[0]])
                depths[f] = greater(depths[f], -outline_height(puppet, motion_frame(motion, f), p));
    }
    return depths;
}

void lift_body(arena_t *arena, const puppet_t *puppet, motion_t *motion, bool loop, float *depths)
{
    for (int f = 0; f < motion->frame_count; f++)
        depths[f] = greater(depths[f], 0);
    values_envelop(arena, motion, loop, LIFT_TIME, depths);
    for (int f = 0; f < motion->frame_count; f++)
        posture_move(puppet, motion_frame(motion, f), puppet->pelvis, v3(0, depths[f], 0));
}

// The turn about a level axis at the bone's head that brings its own points up to the ground.
static float turn_needed(const puppet_t *puppet, const posture_t *posture, int bone, const int *points, int count,
                         vec3 outward)
{
    const vec3 head = posture[bone].place;
    float most = 0;
    for (int i = 0; i < count; i++) {
        const vec3 point = outline_point(puppet, posture, points[i]);
        const float out = v3_dot(v3_sub(point, head), outward), arm = hypotf(out, point.y - head.y);
        if (point.y < 0 && out > 0 && arm > greater(-2 * head.y, SHORT_ARM * puppet->size))
            most = greater(most, asinf(clamp(-head.y / arm, -1, 1)) - atan2f(point.y - head.y, out));
    }
    return lesser(most, MOST_TURN);
}

// The level way in which a bone points; where it hangs straight down, the way that its parent came from.
static vec3 outward_of(const puppet_t *puppet, const posture_t *posture, int bone)
{
    const vec3 along = v3_toward(posture[bone].place, bone_point(puppet, posture, bone, puppet->bones[bone].tip));
    const vec3 away = v3_toward(posture[puppet->pelvis].place, posture[bone].place);
    const vec3 both = v3_step(along, away, 0.2f);
    return v3_unit(v3(both.x, 0, both.z));
}

void lift_appendages(arena_t *arena, const puppet_t *puppet, motion_t *motion, bool loop)
{
    int *points = NEW(arena, int, puppet->outline.count);
    float *turns = NEW(arena, float, motion->frame_count);
    for (int b = 0; b < puppet->bone_count; b++) {
        int count = 0;
        for (int p = 0; p < puppet->outline.count && is_loose(puppet, b); p++)
            if (puppet->outline.items[p].bones[0] == b)
                points[count++] = p;
        float most = 0;
        for (int f = 0; f < motion->frame_count && count; f++) {
            const posture_t *posture = motion_frame(motion, f);
            turns[f] = turn_needed(puppet, posture, b, points, count, outward_of(puppet, posture, b));
            most = greater(most, turns[f]);
        }
        if (most <= 0)
            continue;
        values_envelop(arena, motion, loop, LIFT_TIME, turns);
        for (int f = 0; f < motion->frame_count; f++) {
            posture_t *posture = motion_frame(motion, f);
            const vec3 axis = v3_cross(outward_of(puppet, posture, b), v3(0, 1, 0));
            posture_turn(puppet, posture, b, quat_from_turn(v3_scale(axis, turns[f])));
        }
    }
}
