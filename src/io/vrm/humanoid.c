// VRM's humanoid bones, and the roles that they stand for.
#include "io/vrm/avatar.h"

#include "body/joints.h"
#include "body/plan_names.h"

static const char *const TRUNK[BONE_LEFT] = {"hips", "spine", "chest", "upperChest", "neck", "head", "jaw"};
static const char *const LIMBS[LIMB_THUMB] = {"Eye",      "UpperLeg", "LowerLeg", "Foot", "Toes",
                                              "Shoulder", "UpperArm", "LowerArm", "Hand"};

// -1 for a bone of the trunk.
static int limb_of(int bone)
{
    return bone < BONE_LEFT ? -1 : (bone - BONE_LEFT) % LIMB_COUNT;
}

const char *bone_name(arena_t *arena, int bone, vrm_version_t version)
{
    static const char *const DIGITS[] = {"Thumb", "Index", "Middle", "Ring", "Little"};
    static const char *const PHALANGES[2][3] = {{"Proximal", "Intermediate", "Distal"},
                                                {"Metacarpal", "Proximal", "Distal"}};
    const int limb = limb_of(bone);
    const char *side = bone < BONE_RIGHT ? "left" : "right";
    if (limb < LIMB_THUMB)
        return limb < 0 ? TRUNK[bone] : arena_format(arena, "%s%s", side, LIMBS[limb]);
    const int digit = (limb - LIMB_THUMB) / 3;
    return arena_format(arena, "%s%s%s", side, DIGITS[digit],
                        PHALANGES[digit == 0 && version == VRM_VERSION_1][(limb - LIMB_THUMB) % 3]);
}

// The spine's bones are numbered as if it had all four.
static role_t bone_role(int bone)
{
    const int limb = limb_of(bone);
    const side_t side = bone < BONE_RIGHT ? SIDE_LEFT : SIDE_RIGHT;
    if (bone < BONE_NECK)
        return (role_t){PART_SPINE, .index = bone};
    if (limb < 0)
        return (role_t){.part = (part_t)(PART_NECK + bone - BONE_NECK)};
    if (limb == LIMB_EYE || limb == LIMB_SHOULDER)
        return (role_t){limb == LIMB_EYE ? PART_EYE : PART_CLAVICLE, .side = side};
    if (limb <= LIMB_TOES)
        return (role_t){PART_LEG, .side = side, .index = limb - LIMB_UPPER_LEG};
    if (limb <= LIMB_HAND)
        return (role_t){PART_ARM, .side = side, .index = limb - LIMB_UPPER_ARM};
    return (role_t){PART_ARM, .side = side, .digit = 1 + (limb - LIMB_THUMB) / 3, .index = (limb - LIMB_THUMB) % 3};
}

static int bone_above(int bone)
{
    const int limb = limb_of(bone);
    if (limb == LIMB_EYE)
        return BONE_HEAD;
    if (limb == LIMB_UPPER_LEG)
        return BONE_HIPS;
    if (limb == LIMB_SHOULDER)
        return BONE_UPPER_CHEST;
    return limb >= LIMB_THUMB && (limb - LIMB_THUMB) % 3 == 0 ? bone - limb + LIMB_HAND : bone - 1;
}

humanoid_t humanoid_read(arena_t *arena, const document_t *document, const json_t *vrm)
{
    const json_t *bones = json_get(json_get(vrm, "humanoid"), "humanBones");
    humanoid_t humanoid;
    for (int b = 0; b < BONE_COUNT; b++)
        humanoid.nodes[b] =
            index_below(json_get(json_get(bones, bone_name(arena, b, VRM_VERSION_1)), "node"), document->nodes.count);
    return humanoid;
}

void humanoid_put(arena_t *arena, json_t *vrm, const humanoid_t *humanoid)
{
    json_t *bones = json_open_object(arena, json_open_object(arena, vrm, "humanoid"), "humanBones");
    for (int b = 0; b < BONE_COUNT; b++) {
        const char *name = bone_name(arena, b, VRM_VERSION_1);
        if (humanoid->nodes[b] >= 0)
            json_put_int(arena, json_open_object(arena, bones, name), "node", humanoid->nodes[b]);
        else
            json_remove(bones, name);
    }
}

void humanoid_give_roles(arena_t *arena, document_t *document, const humanoid_t *humanoid)
{
    for (int b = 0, spine = 0; b < BONE_COUNT; b++) {
        if (humanoid->nodes[b] < 0 || document->nodes.items[humanoid->nodes[b]].role)
            continue;
        role_t role = bone_role(b);
        if (role.part == PART_SPINE)
            role.index = spine++;
        document->nodes.items[humanoid->nodes[b]].role = arena_format(arena, "%s", role_text(role).text);
        document->plan = plan_name(PLAN_BIPED);
    }
}

void humanoid_fill(const document_t *document, const known_rig_t *rig, humanoid_t *humanoid)
{
    int last = BONE_UPPER_CHEST; // of a longer spine, the upper chest is the top bone and the chest is half way up
    while (joint_with_role(&rig->skeleton, (role_t){PART_SPINE, .index = last + 1}) >= 0)
        last++;
    for (int b = 0; b < BONE_COUNT; b++) {
        if (humanoid->nodes[b] >= 0)
            continue;
        role_t role = bone_role(b);
        if (b == BONE_CHEST || b == BONE_UPPER_CHEST)
            role.index = b == BONE_CHEST ? (last + 1) / 2 : last;
        const int joint = joint_with_role(&rig->skeleton, role);
        int above = bone_above(b);
        const bool needs_parent = b == BONE_UPPER_CHEST || limb_of(b) >= LIMB_THUMB;
        while (above > BONE_HIPS && humanoid->nodes[above] < 0 && !needs_parent)
            above = bone_above(above);
        const int node = joint < 0 ? -1 : rig->found.joints[joint].node;
        humanoid->nodes[b] = above < 0 || node_is_under(document, node, humanoid->nodes[above]) ? node : -1;
    }
}

humanoid_t humanoid_of_rig(const document_t *document, const known_rig_t *rig)
{
    humanoid_t humanoid;
    for (int b = 0; b < BONE_COUNT; b++)
        humanoid.nodes[b] = -1;
    humanoid_fill(document, rig, &humanoid);
    return humanoid;
}

int humanoid_lack(const humanoid_t *humanoid)
{
    for (int b = 0; b < BONE_COUNT; b++) {
        const int limb = limb_of(b);
        const bool required = b <= BONE_SPINE || b == BONE_HEAD || (limb >= LIMB_UPPER_LEG && limb <= LIMB_FOOT) ||
                              (limb >= LIMB_UPPER_ARM && limb <= LIMB_HAND);
        if (required && humanoid->nodes[b] < 0)
            return b;
    }
    return -1;
}
