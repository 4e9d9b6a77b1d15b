#include "pose/puppet.h"

#include "body/joints.h"
#include "body/lineage.h"

static bool is_trunk(role_t role)
{
    return role_is_posed(role) &&
           (role.part == PART_SPINE || role.part == PART_NECK || role.part == PART_HEAD || role.part == PART_TAIL);
}

static int last_of_spine(const skeleton_t *skeleton)
{
    int last = -1;
    for (int j, index = 0; (j = joint_with_role(skeleton, (role_t){PART_SPINE, .index = index})) >= 0; index++)
        last = j;
    return last;
}

static int ancestor_such(const skeleton_t *skeleton, int joint, bool (*suits)(role_t role))
{
    const joint_t *joints = skeleton->joints.items;
    int above = joints[joint].parent;
    while (above >= 0 && (!suits(joints[above].role) || same_chain(joints[above].role, joints[joint].role)))
        above = joints[above].parent;
    return above;
}

static int nearest_such(const skeleton_t *skeleton, int joint, bool (*suits)(role_t role))
{
    const joint_t *joints = skeleton->joints.items;
    int nearest = -1;
    float least = INFINITY;
    for (int j = 0; j < skeleton->joints.count; j++) {
        const vec3 point = joints[joint].position;
        const float distance = v3_distance(point, segment_nearest(point, joints[j].position, joints[j].tip));
        if (suits(joints[j].role) && !same_chain(joints[j].role, joints[joint].role) && distance < least) {
            least = distance;
            nearest = j;
        }
    }
    return nearest;
}

static int carrier_of(const skeleton_t *skeleton, int joint)
{
    const joint_t *own = &skeleton->joints.items[joint];
    const role_t role = own->role;
    if (!role_is_posed(role)) {
        const bool adrift = own->deforms && role.part != PART_ROOT && ancestor_such(skeleton, joint, role_is_posed) < 0;
        const int nearest = adrift ? nearest_such(skeleton, joint, role_is_posed) : -1;
        return nearest >= 0 ? nearest : own->parent;
    }
    const int before = bone_before(skeleton, joint);
    if (before >= 0)
        return before;
    if (role.part == PART_SPINE)
        return joint_with_role(skeleton, (role_t){.part = PART_ROOT});
    if (is_trunk(role))
        return role.part == PART_TAIL ? joint_with_role(skeleton, (role_t){.part = PART_SPINE})
                                      : last_of_spine(skeleton);
    const bool is_limb = role.part >= PART_CLAVICLE && role.part <= PART_FIN && !role.digit;
    const int above = ancestor_such(skeleton, joint, role_is_posed);
    return above >= 0 ? above : nearest_such(skeleton, joint, is_limb ? is_trunk : role_is_posed);
}

static int *find_carriers(arena_t *arena, const skeleton_t *skeleton)
{
    int *carriers = NEW(arena, int, skeleton->joints.count);
    for (int j = 0; j < skeleton->joints.count; j++)
        carriers[j] = -1;
    for (int pass = 0; pass < 2; pass++) // the anatomy first, so that it is a control that gives way to a cycle
        for (int j = 0; j < skeleton->joints.count; j++) {
            if (role_is_posed(skeleton->joints.items[j].role) == pass)
                continue;
            const int carrier = carrier_of(skeleton, j);
            int above = carrier;
            while (above >= 0 && above != j)
                above = carriers[above];
            carriers[j] = above < 0 ? carrier : -1;
        }
    return carriers;
}

static void add_bones(puppet_t *puppet, const known_rig_t *rig, const int *carriers, int carrier, int parent)
{
    for (int j = 0; j < rig->skeleton.joints.count; j++) {
        if (carriers[j] != carrier)
            continue;
        const joint_t *joint = &rig->skeleton.joints.items[j];
        const int bone = puppet->bone_count++;
        puppet->bones[bone] = (puppet_bone_t){joint->role,
                                              j,
                                              rig->found.joints[j].node,
                                              parent,
                                              .deforms = joint->deforms,
                                              .head = point_into(&puppet->basis, joint->position),
                                              .tip = point_into(&puppet->basis, joint->tip)};
        add_bones(puppet, rig, carriers, j, bone);
        puppet->bones[bone].end = puppet->bone_count;
    }
}

int puppet_bone(const puppet_t *puppet, role_t role)
{
    for (int b = 0; b < puppet->bone_count && role.part != PART_NONE; b++)
        if (role_equal(puppet->bones[b].role, role))
            return b;
    return -1;
}

static void link_bones(puppet_t *puppet)
{
    for (int b = 0; b < puppet->bone_count; b++) {
        puppet_bone_t *bone = &puppet->bones[b];
        role_t next = bone->role, twin = bone->role;
        next.index++;
        twin.side = bone->role.side == SIDE_LEFT ? SIDE_RIGHT : SIDE_LEFT;
        const int after = role_is_posed(bone->role) ? puppet_bone(puppet, next) : -1;
        bone->next = after > b && puppet->bones[after].parent == b ? after : -1;
        bone->twin = bone->role.side == SIDE_MIDDLE ? -1 : puppet_bone(puppet, twin);
    }
    puppet->root = puppet_bone(puppet, (role_t){.part = PART_ROOT});
    puppet->head = puppet_bone(puppet, (role_t){.part = PART_HEAD});
    puppet->pelvis = clamp_int(puppet_bone(puppet, (role_t){.part = PART_SPINE}), 0, puppet->bone_count);
    for (puppet->chest = puppet->pelvis; puppet->bones[puppet->chest].next >= 0;)
        puppet->chest = puppet->bones[puppet->chest].next;
}

puppet_t puppet_of(arena_t *arena, const document_t *document, const known_rig_t *rig)
{
    const skeleton_t *skeleton = &rig->skeleton;
    if (!skeleton->joints.count)
        fail(arena_context(arena), FAILURE_INPUT, "the model has no skeleton; 'sinew rig' makes one");
    const int pelvis = joint_with_role(skeleton, (role_t){.part = PART_SPINE});
    const vec3 middle = skeleton->joints.items[pelvis < 0 ? 0 : pelvis].position;
    const vec3 origin = v3_step(middle, skeleton->up, skeleton->ground - v3_dot(middle, skeleton->up));
    puppet_t puppet = {.plan = skeleton->plan,
                       .basis = basis_facing(skeleton->up, skeleton->forward, origin),
                       .bones = NEW(arena, puppet_bone_t, skeleton->joints.count)};
    add_bones(&puppet, rig, find_carriers(arena, skeleton), -1, -1);
    link_bones(&puppet);
    puppet_add_flesh(arena, &puppet, document, rig);
    puppet_add_limbs(arena, &puppet);
    return puppet;
}
