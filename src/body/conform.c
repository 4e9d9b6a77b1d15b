#include "body/conform.h"

#include "body/joints.h"

enum { FOOT = 2 };

// Where a new joint lies: a clavicle from the chest's axis to the shoulder, a metacarpal from the wrist to its knuckle,
// and a neck from the chest to the head.
static const float CLAVICLE_AT = 0.25f, METACARPAL_AT = 0.3f, NECK_AT = 0.7f;

static int chain_length(const skeleton_t *skeleton, part_t part)
{
    int length = 0;
    while (joint_with_role(skeleton, (role_t){.part = part, .index = length}) >= 0)
        length++;
    return length;
}

// Adds `step` to the index of all that belongs to bones from `first` on.
static void renumber(skeleton_t *skeleton, part_t part, int first, int step)
{
    for (int j = 0; j < skeleton->joints.count; j++) {
        role_t *role = &skeleton->joints.items[j].role;
        role->index += role->part == part && role->index >= first ? step : 0;
    }
    for (int c = 0; c < skeleton->claims.count; c++) {
        role_t *role = &skeleton->claims.items[c].bone;
        role->index += role->part == part && role->index >= first ? step : 0;
    }
}

// The bone that led to it takes its length, unless that one is the trunk and this one a branch.
static void drop_joint(skeleton_t *skeleton, int j, bool keep)
{
    joint_t *joint = &skeleton->joints.items[j];
    joint_t *parent = joint->parent >= 0 ? &skeleton->joints.items[joint->parent] : NULL;
    if (parent && !joint->role.digit && v3_distance(parent->tip, joint->position) == 0)
        parent->tip = joint->tip;
    if (keep || !parent)
        joint->role = (role_t){.part = PART_NONE};
    else
        joint_remove(skeleton, j);
}

// Keeps joints that are evenly spread, with the first among them and, of three or more, the last.
static void shorten_chain(skeleton_t *skeleton, part_t part, int wanted, bool keep)
{
    const int length = chain_length(skeleton, part);
    for (int index = length - 1, place = wanted - 1; wanted && length > wanted && index > 0; index--) {
        if (index == (wanted > 2 ? place * (length - 1) / (wanted - 1) : place * length / wanted)) {
            place--;
            continue;
        }
        drop_joint(skeleton, joint_with_role(skeleton, (role_t){.part = part, .index = index}), keep);
        renumber(skeleton, part, index, -1);
    }
}

void drop_spare_joints(skeleton_t *skeleton, const scheme_t *scheme, bool keep)
{
    for (int j = skeleton->joints.count - 1; j > 0; j--)
        if (scheme_lacks(scheme, skeleton->joints.items[j].role))
            drop_joint(skeleton, j, keep);
    shorten_chain(skeleton, PART_SPINE, scheme->spine_joints, keep);
    shorten_chain(skeleton, PART_NECK, scheme->neck_joints, keep);
}

// Puts a joint between one and its parent, which it must have.
static void insert_above(arena_t *arena, skeleton_t *skeleton, int child, role_t role, vec3 position, bool deforms)
{
    const joint_t below = skeleton->joints.items[child];
    const joint_t joint = {
        .role = role, .parent = below.parent, .position = position, .tip = below.position, .deforms = deforms};
    joint_insert(arena, skeleton, child, joint);
    skeleton->joints.items[child + 1].parent = child;
}

// The second half takes all that the bone carried but legs and a tail.
static void halve_bone(arena_t *arena, skeleton_t *skeleton, int bone)
{
    joint_t half = skeleton->joints.items[bone];
    half.name = NULL;
    half.parent = bone;
    half.position = skeleton->joints.items[bone].tip = v3_lerp(half.position, half.tip, 0.5f);
    renumber(skeleton, half.role.part, ++half.role.index, 1);
    joint_insert(arena, skeleton, bone + 1, half);
    for (int j = bone + 2; j < skeleton->joints.count; j++) {
        joint_t *child = &skeleton->joints.items[j];
        if (child->parent == bone && child->role.part != PART_LEG && child->role.part != PART_TAIL)
            child->parent = bone + 1;
    }
}

// Halves the longest bone until there are enough. The pelvis stays whole if there is another.
static void lengthen_chain(arena_t *arena, skeleton_t *skeleton, part_t part, int wanted)
{
    for (int length = chain_length(skeleton, part); length > 0 && length < wanted; length++) {
        int longest = -1;
        float most = -1;
        for (int index = part == PART_SPINE && length > 1; index < length; index++) {
            const int j = joint_with_role(skeleton, (role_t){.part = part, .index = index});
            const float reach = v3_distance(skeleton->joints.items[j].position, skeleton->joints.items[j].tip);
            longest = reach > most || longest < 0 ? j : longest;
            most = greater(most, reach);
        }
        halve_bone(arena, skeleton, longest);
    }
}

static void add_neck(arena_t *arena, skeleton_t *skeleton)
{
    const int head = joint_with_role(skeleton, (role_t){.part = PART_HEAD});
    if (head < 0 || skeleton->joints.items[head].parent < 0 || chain_length(skeleton, PART_NECK))
        return;
    joint_t *chest = &skeleton->joints.items[skeleton->joints.items[head].parent];
    chest->tip = v3_lerp(chest->position, skeleton->joints.items[head].position, NECK_AT);
    insert_above(arena, skeleton, head, (role_t){.part = PART_NECK}, chest->tip, true);
}

static void add_clavicle(arena_t *arena, skeleton_t *skeleton, side_t side)
{
    const role_t role = {.part = PART_CLAVICLE, .side = side};
    const int arm = joint_with_role(skeleton, (role_t){.part = PART_ARM, .side = side});
    if (arm < 0 || skeleton->joints.items[arm].parent < 0 || joint_with_role(skeleton, role) >= 0)
        return;
    const joint_t *upper = &skeleton->joints.items[arm], *chest = &skeleton->joints.items[upper->parent];
    const vec3 axis = segment_nearest(upper->position, chest->position, chest->tip);
    insert_above(arena, skeleton, arm, role, v3_lerp(axis, upper->position, CLAVICLE_AT), false);
}

static void add_toes(arena_t *arena, skeleton_t *skeleton, side_t side)
{
    const role_t role = {.part = PART_LEG, .side = side, .index = FOOT + 1};
    const int foot = joint_with_role(skeleton, (role_t){.part = PART_LEG, .side = side, .index = FOOT});
    if (foot < 0 || joint_with_role(skeleton, role) >= 0)
        return;
    const vec3 tip = skeleton->joints.items[foot].tip;
    PUSH(arena, skeleton->joints, (joint_t){.role = role, .parent = foot, .position = tip, .tip = tip});
}

// A joint with no role between a hand and a finger is one already.
static void add_metacarpals(arena_t *arena, skeleton_t *skeleton)
{
    for (int j = skeleton->joints.count - 1; j > 0; j--) {
        const joint_t finger = skeleton->joints.items[j];
        role_t role = finger.role;
        role.use = USE_LINK;
        if (role.part != PART_ARM || role.digit < 2 || role.index || finger.role.use != USE_BONE || finger.parent < 0 ||
            joint_with_role(skeleton, role) >= 0)
            continue;
        joint_t *parent = &skeleton->joints.items[finger.parent];
        if (parent->role.part == PART_NONE)
            parent->role = role;
        else
            insert_above(arena, skeleton, j, role, v3_lerp(parent->position, finger.position, METACARPAL_AT), false);
    }
}

static void link_legs(arena_t *arena, skeleton_t *skeleton)
{
    const role_t role = {.part = PART_SPINE, .use = USE_LINK};
    const int pelvis = joint_with_role(skeleton, (role_t){.part = PART_SPINE});
    if (pelvis < 0 || joint_with_role(skeleton, role) >= 0)
        return;
    const vec3 hips = skeleton->joints.items[pelvis].position;
    joint_insert(arena, skeleton, pelvis + 1, (joint_t){.role = role, .parent = pelvis, .position = hips, .tip = hips});
    for (int j = pelvis + 2; j < skeleton->joints.count; j++)
        if (skeleton->joints.items[j].role.part == PART_LEG && skeleton->joints.items[j].parent == pelvis)
            skeleton->joints.items[j].parent = pelvis + 1;
}

void add_required_joints(arena_t *arena, skeleton_t *skeleton, const scheme_t *scheme)
{
    if (scheme->neck_joints)
        add_neck(arena, skeleton);
    lengthen_chain(arena, skeleton, PART_SPINE, scheme->spine_joints);
    lengthen_chain(arena, skeleton, PART_NECK, scheme->neck_joints);
    for (side_t side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        if (scheme->needs[NEEDS_CLAVICLES])
            add_clavicle(arena, skeleton, side);
        if (scheme->needs[NEEDS_TOES])
            add_toes(arena, skeleton, side);
    }
    if (scheme->needs[NEEDS_METACARPALS])
        add_metacarpals(arena, skeleton);
    if (scheme->needs[NEEDS_PELVIS_LINK])
        link_legs(arena, skeleton);
}

void remove_end_markers(skeleton_t *skeleton)
{
    for (int j = skeleton->joints.count - 1; j > 0; j--)
        if (skeleton->joints.items[j].role.use == USE_END)
            joint_remove(skeleton, j);
}
