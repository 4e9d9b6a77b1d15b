#include "pose/posture.h"

posture_t *posture_at_rest(arena_t *arena, const puppet_t *puppet)
{
    posture_t *posture = NEW(arena, posture_t, puppet->bone_count);
    for (int b = 0; b < puppet->bone_count; b++)
        posture[b] = (posture_t){QUAT_IDENTITY, puppet->bones[b].head};
    return posture;
}

vec3 outline_point(const puppet_t *puppet, const posture_t *posture, int point)
{
    const skin_point_t *own = &puppet->outline.items[point];
    vec3 sum = v3(0, 0, 0);
    for (int k = 0; k < 4 && own->amounts[k] > 0; k++)
        sum = v3_step(sum, bone_point(puppet, posture, own->bones[k], own->place), own->amounts[k]);
    return sum;
}

float outline_height(const puppet_t *puppet, const posture_t *posture, int point)
{
    const skin_point_t *own = &puppet->outline.items[point];
    float sum = 0;
    for (int k = 0; k < 4 && own->amounts[k] > 0; k++) {
        const posture_t *bone = &posture[own->bones[k]];
        const quat q = bone->turn;
        const vec3 up = v3(2 * (q.x * q.y + q.w * q.z), 1 - 2 * (q.x * q.x + q.z * q.z), 2 * (q.y * q.z - q.w * q.x));
        sum += own->amounts[k] * (bone->place.y + v3_dot(up, v3_sub(own->place, puppet->bones[own->bones[k]].head)));
    }
    return sum;
}

float posture_lowest(const puppet_t *puppet, const posture_t *posture)
{
    float lowest = INFINITY;
    for (int p = 0; p < puppet->outline.count; p++)
        lowest = lesser(lowest, outline_height(puppet, posture, p));
    return lowest;
}

vec3 posture_balance(const puppet_t *puppet, const posture_t *posture)
{
    vec3 sum = v3(0, 0, 0);
    for (int b = 0; b < puppet->bone_count; b++) {
        const puppet_bone_t *bone = &puppet->bones[b];
        sum = v3_step(sum, bone_point(puppet, posture, b, v3_lerp(bone->head, bone->tip, 0.5f)), bone->mass);
    }
    return sum;
}

static quat parent_turn(const puppet_t *puppet, const posture_t *posture, int bone)
{
    return puppet->bones[bone].parent < 0 ? QUAT_IDENTITY : posture[puppet->bones[bone].parent].turn;
}

quat posture_bend(const puppet_t *puppet, const posture_t *posture, int bone)
{
    return quat_multiply(quat_inverse(parent_turn(puppet, posture, bone)), posture[bone].turn);
}

void posture_move(const puppet_t *puppet, posture_t *posture, int bone, vec3 shift)
{
    for (int b = bone; b < puppet->bones[bone].end; b++)
        posture[b].place = v3_add(posture[b].place, shift);
}

void posture_turn(const puppet_t *puppet, posture_t *posture, int bone, quat turn)
{
    const vec3 pivot = posture[bone].place;
    turn = quat_unit(turn);
    for (int b = bone; b < puppet->bones[bone].end; b++)
        posture[b] = (posture_t){quat_multiply(turn, posture[b].turn),
                                 v3_add(pivot, quat_rotate(turn, v3_sub(posture[b].place, pivot)))};
}

void posture_set_turn(const puppet_t *puppet, posture_t *posture, int bone, quat turn)
{
    posture_turn(puppet, posture, bone, quat_multiply(turn, quat_inverse(posture[bone].turn)));
}

void posture_set_bend(const puppet_t *puppet, posture_t *posture, int bone, quat bend)
{
    posture_set_turn(puppet, posture, bone, quat_multiply(parent_turn(puppet, posture, bone), bend));
}

// From its parent's head, as if that had not turned.
static vec3 offset_of(const puppet_t *puppet, const posture_t *posture, int bone)
{
    const int parent = puppet->bones[bone].parent;
    if (parent < 0)
        return posture[bone].place;
    return quat_rotate(quat_inverse(posture[parent].turn), v3_sub(posture[bone].place, posture[parent].place));
}

// The joints' own turns are stored leaves first, so that the blend may be one of the two postures.
void posture_blend(const puppet_t *puppet, const posture_t *from, const posture_t *to, float share, posture_t *blend)
{
    for (int b = puppet->bone_count - 1; b >= 0; b--)
        blend[b] = (posture_t){quat_slerp(posture_bend(puppet, from, b), posture_bend(puppet, to, b), share),
                               v3_lerp(offset_of(puppet, from, b), offset_of(puppet, to, b), share)};
    posture_of_joints(puppet, blend);
}

void posture_to_joints(const puppet_t *puppet, posture_t *posture)
{
    for (int b = puppet->bone_count - 1; b >= 0; b--)
        posture[b] = (posture_t){posture_bend(puppet, posture, b), offset_of(puppet, posture, b)};
}

void posture_of_joints(const puppet_t *puppet, posture_t *joints)
{
    for (int b = 0; b < puppet->bone_count; b++) {
        const int parent = puppet->bones[b].parent;
        if (parent >= 0)
            joints[b] = (posture_t){quat_unit(quat_multiply(joints[parent].turn, joints[b].turn)),
                                    v3_add(joints[parent].place, quat_rotate(joints[parent].turn, joints[b].place))};
    }
}
