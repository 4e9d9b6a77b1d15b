#include "body/lineage.h"

#include "body/joints.h"

static int last_of_chain(const skeleton_t *skeleton, role_t role)
{
    int last = -1;
    for (int j; (j = joint_with_role(skeleton, role)) >= 0 && j != last; role.index++)
        last = j;
    return last;
}

int bone_before(const skeleton_t *skeleton, int joint)
{
    role_t role = skeleton->joints.items[joint].role;
    if (role.use != USE_BONE || role.part == PART_NONE)
        return -1;
    if (role.index > 0) {
        role.index--;
        const int before = joint_with_role(skeleton, role);
        return before == joint ? -1 : before;
    }
    if (role.digit) {
        role.digit = 0;
        return role.part == PART_ARM ? last_of_chain(skeleton, role) : -1;
    }
    const int neck = role.part == PART_HEAD ? last_of_chain(skeleton, (role_t){.part = PART_NECK}) : -1;
    if (neck >= 0)
        return neck;
    const bool on_trunk = role.part == PART_LEG || role.part == PART_TAIL;
    return on_trunk && skeleton->plan == PLAN_BIPED ? joint_with_role(skeleton, (role_t){.part = PART_SPINE}) : -1;
}

bool joint_is_under(const skeleton_t *skeleton, int joint, int ancestor)
{
    while (joint >= 0 && joint != ancestor)
        joint = skeleton->joints.items[joint].parent;
    return joint >= 0;
}

skeleton_t hang_by_roles(arena_t *arena, const skeleton_t *skeleton, int *sources)
{
    const int count = skeleton->joints.count;
    skeleton_t loose = *skeleton;
    loose.joints.items = COPY(arena, joint_t, skeleton->joints.items, count);
    for (int j = 0; j < count; j++) {
        const int before = bone_before(&loose, j);
        if (before >= 0 && !joint_is_under(&loose, j, before) && !joint_is_under(&loose, before, j))
            loose.joints.items[j].parent = before;
    }
    skeleton_t hung = {.plan = loose.plan, .up = loose.up, .forward = loose.forward, .ground = loose.ground};
    int *places = NEW(arena, int, count + 1) + 1; // 1 + each joint's new index, once it has one
    while (hung.joints.count < count)
        for (int j = 0; j < count; j++) {
            joint_t joint = loose.joints.items[j];
            if (places[j] || (joint.parent >= 0 && !places[joint.parent]))
                continue;
            joint.parent = places[joint.parent] - 1;
            sources[hung.joints.count] = j;
            PUSH(arena, hung.joints, joint);
            places[j] = hung.joints.count;
        }
    return hung;
}
