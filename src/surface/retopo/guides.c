#include "surface/retopo/guides.h"

#include "body/bearings.h"
#include "body/joints.h"

// In lengths of the bone.
static const float HINGE_SPAN = 0.46f;                     // to either side of an elbow or a knee
static const float ROOT_BEHIND = 0.1f, ROOT_AHEAD = 0.52f; // of a shoulder or a hip
static const float LINK_SPAN = 0.3f;                       // to either side of any other joint
static const float GIRTH = 0.7f, FINGER_GIRTH = 1.2f;
static const float LEAST_GIRTH = 0.12f; // in model sizes

static const float JOINT_SPAN = 0.75f, HAND_SPAN = 0.7f, FACE_SPAN = 0.65f; // shares of the usual edge
static const float FEATURE_MARGIN = 1.3f; // a loop's size, in those of its eye or mouth
static const float FLATTEST_OVAL = 0.55f; // its height, in widths
static const float USUAL_FEATURE = 0.02f; // the width of one that a hint gives no size, in model sizes

typedef enum { JOINT_HINGE, JOINT_ROOT, JOINT_LINK, JOINT_OTHER } joint_kind_t;

static bool is_limb(role_t role)
{
    return role.part == PART_ARM || role.part == PART_LEG || role.part == PART_WING;
}

static joint_kind_t kind_of(role_t role)
{
    if (is_limb(role) && !role.digit && role.index < 2)
        return role.index ? JOINT_HINGE : JOINT_ROOT;
    return is_limb(role) || role.part == PART_NECK || role.part == PART_TAIL ? JOINT_LINK : JOINT_OTHER;
}

static ring_t ring_at(const surface_t *surface, const skeleton_t *skeleton, const joint_t *joint)
{
    role_t before = joint->role;
    before.index--;
    const int earlier = before.index < 0 ? -1 : joint_with_role(skeleton, before);
    const vec3 at = surface_from_world(surface, joint->position);
    const vec3 out = v3_sub(surface_from_world(surface, joint->tip), at);
    const vec3 in =
        earlier < 0 ? out : v3_sub(at, surface_from_world(surface, skeleton->joints.items[earlier].position));
    const float ahead = v3_length(out), behind = v3_length(in);
    ring_t ring = {at,
                   v3_unit(v3_add(v3_unit(in), v3_unit(out))),
                   -LINK_SPAN * behind,
                   LINK_SPAN * ahead,
                   joint->role.digit ? FINGER_GIRTH * ahead : greater(GIRTH * ahead, LEAST_GIRTH),
                   .loops = 1};
    const joint_kind_t kind = kind_of(joint->role);
    if (kind == JOINT_HINGE) {
        ring.low = -HINGE_SPAN * behind;
        ring.high = HINGE_SPAN * ahead;
        ring.loops = 3;
        ring.leanings[0] = v3_unit(out);
        ring.leanings[1] = v3_unit(in);
    } else if (kind == JOINT_ROOT || earlier < 0) {
        ring.low = -ROOT_BEHIND * ahead;
        ring.high = ROOT_AHEAD * ahead;
    }
    ring.vital = kind != JOINT_LINK;
    return ring;
}

static void add_zone(arena_t *arena, guides_t *guides, role_t role, vec3 from, vec3 to)
{
    const float length = v3_distance(from, to);
    if (role.part == PART_HEAD)
        PUSH(arena, guides->zones, {from, to, 0.7f * length, FACE_SPAN});
    else if (role.part == PART_ARM && (role.digit || role.index == 2))
        PUSH(arena, guides->zones, {from, to, 0.7f * length, HAND_SPAN});
    else if (kind_of(role) <= JOINT_ROOT)
        PUSH(arena, guides->zones, {from, from, 0.5f * length, JOINT_SPAN});
}

static void add_feature(arena_t *arena, guides_t *guides, const surface_t *surface, const skeleton_t *skeleton,
                        const feature_hint_t *feature)
{
    if (!feature->given)
        return;
    const vec3 at = surface_from_world(surface, feature->position);
    const float width = FEATURE_MARGIN / 2 * (feature->width > 0 ? feature->width / surface->size : USUAL_FEATURE);
    const float height = greater(FEATURE_MARGIN / 2 * feature->height / surface->size, FLATTEST_OVAL * width);
    const float radius = greater(width, height);
    PUSH(arena, guides->rings,
         {at, skeleton->forward, -2 * radius, 2 * radius, 2 * radius, 1, true,
          v3_scale(v3_cross(skeleton->up, skeleton->forward), width), .above = v3_scale(skeleton->up, height)});
    PUSH(arena, guides->zones, {at, at, 2 * radius, square(FACE_SPAN)});
}

static bool is_bone(const joint_t *joint)
{
    return joint->role.use == USE_BONE && joint->role.part > PART_ROOT && v3_distance(joint->position, joint->tip) > 0;
}

guides_t guides_of(arena_t *arena, const surface_t *surface, const skeleton_t *skeleton, const face_hints_t *face)
{
    guides_t guides = {0};
    const joint_t *joints = skeleton->joints.items;
    // Loops never cross, and the first is cut first. A neck's can lie elsewhere, but a mouth's cannot.
    add_feature(arena, &guides, surface, skeleton, &face->left_eye);
    add_feature(arena, &guides, surface, skeleton, &face->right_eye);
    add_feature(arena, &guides, surface, skeleton, &face->mouth);
    for (joint_kind_t kind = JOINT_HINGE; kind < JOINT_OTHER; kind++)
        for (int j = 0; j < skeleton->joints.count; j++)
            if (is_bone(&joints[j]) && kind_of(joints[j].role) == kind)
                PUSH(arena, guides.rings, ring_at(surface, skeleton, &joints[j]));
    for (int j = 0; j < skeleton->joints.count; j++) {
        if (!is_bone(&joints[j]))
            continue;
        const role_t role = joints[j].role;
        const vec3 from = surface_from_world(surface, joints[j].position),
                   to = surface_from_world(surface, joints[j].tip);
        const bool is_palm = is_limb(role) && !role.digit && role.index > 1;
        PUSH(arena, guides.bones, {from, to, role.part == PART_SPINE || (kind_of(role) != JOINT_OTHER && !is_palm)});
        add_zone(arena, &guides, role, from, to);
    }
    return guides;
}
