#include "body/conform.h"

#include "body/joints.h"

static bool scheme_lacks(const scheme_t *scheme, role_t role)
{
    const bool extra = role.part == PART_JAW || role.part == PART_EYE || role.part == PART_EXTRA;
    const bool spare_neck = role.part == PART_NECK && scheme->neck_joints && role.index >= scheme->neck_joints;
    return (scheme->no_fingers && role.digit) || (scheme->no_markers && role.use == USE_END) ||
           (scheme->no_extras && extra) || spare_neck;
}

// Lengthens the neck by halving its last bone, which then reaches the head.
static void complete_neck(arena_t *arena, skeleton_t *skeleton, int wanted)
{
    for (int head; (head = joint_with_role(skeleton, (role_t){.part = PART_HEAD})) > 0;) {
        const int last = skeleton->joints.items[head].parent;
        joint_t *neck = &skeleton->joints.items[last];
        if (neck->role.part != PART_NECK)
            return;
        neck->tip = skeleton->joints.items[head].position;
        if (neck->role.index + 1 >= wanted)
            return;
        joint_t half = *neck;
        half.role.index++;
        half.parent = last;
        half.position = neck->tip = v3_lerp(neck->position, neck->tip, 0.5f);
        joint_insert(arena, skeleton, head, half);
        skeleton->joints.items[head + 1].parent = head;
    }
}

static void link_legs(arena_t *arena, skeleton_t *skeleton)
{
    const vec3 hips = skeleton->joints.items[0].position;
    joint_insert(arena, skeleton, 1,
                 (joint_t){.role = {.part = PART_SPINE, .use = USE_LINK}, .parent = 0, .position = hips, .tip = hips});
    for (int j = 2; j < skeleton->joints.count; j++)
        if (skeleton->joints.items[j].role.part == PART_LEG && skeleton->joints.items[j].parent == 0)
            skeleton->joints.items[j].parent = 1;
}

void conform_to_scheme(arena_t *arena, skeleton_t *skeleton, const scheme_t *scheme)
{
    for (int j = skeleton->joints.count - 1; j > 0; j--)
        if (scheme_lacks(scheme, skeleton->joints.items[j].role))
            joint_remove(skeleton, j);
    if (scheme->neck_joints)
        complete_neck(arena, skeleton, scheme->neck_joints);
    if (scheme->pelvis_link)
        link_legs(arena, skeleton);
}

void remove_end_markers(skeleton_t *skeleton)
{
    for (int j = skeleton->joints.count - 1; j > 0; j--)
        if (skeleton->joints.items[j].role.use == USE_END)
            joint_remove(skeleton, j);
}
