#include "body/budget.h"

#include "body/joints.h"

static int deforming_count(const skeleton_t *skeleton)
{
    int count = 0;
    for (int j = 0; j < skeleton->joints.count; j++)
        count += skeleton->joints.items[j].deforms;
    return count;
}

// What goes first has the lowest tier. Within a tier the shortest bone goes; bones with no tier stay.
enum { TIER_TOES, TIER_EYES, TIER_FINGER_JOINTS, TIER_SUPPLE, TIER_FINGERS, TIER_EXTRAS, TIER_STIFF, TIER_NONE };

static int tier_of(const skeleton_t *skeleton, role_t role)
{
    if (role.digit)
        return role.part == PART_LEG ? TIER_TOES : role.index ? TIER_FINGER_JOINTS : TIER_FINGERS;
    const bool snake = skeleton->plan == PLAN_SERPENTINE || skeleton->plan == PLAN_CHAIN;
    switch (role.part) {
    case PART_EYE:
        return TIER_EYES;
    case PART_JAW:
        return TIER_EXTRAS;
    case PART_EXTRA:
        return role.index ? TIER_SUPPLE : TIER_EXTRAS;
    case PART_NECK:
        return role.index ? TIER_SUPPLE : TIER_STIFF;
    case PART_CLAVICLE:
        return TIER_STIFF;
    case PART_SPINE:
        return role.index > 1 || (snake && role.index) ? TIER_STIFF : TIER_NONE;
    case PART_TAIL:
    case PART_WING:
    case PART_FIN:
        return role.index == 0 ? TIER_NONE : role.index > 2 && !snake ? TIER_SUPPLE : TIER_STIFF;
    case PART_LEG:
        return role.index >= (skeleton->plan == PLAN_BIPED ? 3 : 2) ? TIER_STIFF : TIER_NONE;
    default:
        return TIER_NONE;
    }
}

// The bone before it takes its length, and those after it are numbered down. A chain's marker goes with its last bone.
static void drop_bone(skeleton_t *skeleton, int bone)
{
    joint_t *joints = skeleton->joints.items;
    const joint_t dropped = joints[bone];
    for (int j = skeleton->joints.count - 1; j > bone; j--) {
        if (!same_chain(joints[j].role, dropped.role))
            continue;
        if (--joints[j].role.index == 0 && joints[j].role.use == USE_END)
            joint_remove(skeleton, j);
    }
    if (v3_distance(joints[dropped.parent].tip, dropped.position) < 1e-6f)
        joints[dropped.parent].tip = dropped.tip;
    joint_remove(skeleton, bone);
}

static int least_missed(const skeleton_t *skeleton)
{
    int best = -1;
    float least = TIER_NONE;
    for (int j = 1; j < skeleton->joints.count; j++) {
        const joint_t *joint = &skeleton->joints.items[j];
        const joint_t *parent = &skeleton->joints.items[joint->parent];
        const float merged = v3_distance(joint->position, joint->tip) + v3_distance(parent->position, joint->position);
        const float cost = (float)tier_of(skeleton, joint->role) + merged / (1 + merged);
        if (joint->deforms && cost < least) {
            least = cost;
            best = j;
        }
    }
    return best;
}

void keep_to_budget(arena_t *arena, skeleton_t *skeleton, int most)
{
    while (deforming_count(skeleton) > most) {
        const int bone = least_missed(skeleton);
        if (bone < 0)
            fail(arena_context(arena), FAILURE_INPUT, "this body needs at least %d joints; raise --max-joints",
                 deforming_count(skeleton));
        role_t twin = skeleton->joints.items[bone].role;
        drop_bone(skeleton, bone);
        twin.side = twin.side == SIDE_LEFT ? SIDE_RIGHT : SIDE_LEFT;
        const int other = joint_with_role(skeleton, twin);
        if (other >= 0)
            drop_bone(skeleton, other);
    }
}
