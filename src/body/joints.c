#include "body/joints.h"

#include <assert.h>
#include <string.h>

int joint_with_role(const skeleton_t *skeleton, role_t role)
{
    for (int j = 0; j < skeleton->joints.count; j++)
        if (role_equal(skeleton->joints.items[j].role, role))
            return j;
    return -1;
}

int joint_with_name(const skeleton_t *skeleton, const char *name)
{
    for (int j = 0; j < skeleton->joints.count; j++)
        if (skeleton->joints.items[j].name && strcmp(skeleton->joints.items[j].name, name) == 0)
            return j;
    return -1;
}

void joint_insert(arena_t *arena, skeleton_t *skeleton, int at, joint_t joint)
{
    assert(joint.parent < at && at <= skeleton->joints.count);
    PUSH(arena, skeleton->joints, joint);
    joint_t *joints = skeleton->joints.items;
    for (int j = skeleton->joints.count - 1; j > at; j--) {
        joints[j] = joints[j - 1];
        joints[j].parent += joints[j].parent >= at;
    }
    joints[at] = joint;
}

void joint_remove(skeleton_t *skeleton, int joint)
{
    joint_t *joints = skeleton->joints.items;
    const int heir = joints[joint].parent;
    skeleton->joints.count--;
    for (int j = joint; j < skeleton->joints.count; j++) {
        joints[j] = joints[j + 1];
        joints[j].parent = joints[j].parent == joint ? heir : joints[j].parent - (joints[j].parent > joint);
    }
}

void joint_move(skeleton_t *skeleton, int joint, vec3 position)
{
    joint_t *moved = &skeleton->joints.items[joint];
    if (moved->parent >= 0) {
        joint_t *parent = &skeleton->joints.items[moved->parent];
        if (v3_distance(parent->tip, moved->position) == 0)
            parent->tip = position;
    }
    if (v3_distance(moved->tip, moved->position) == 0)
        moved->tip = position;
    moved->position = position;
}
