#include "body/extra_joints.h"

#include "body/joints.h"

enum { HAND_INDEX = 2 };

// How far from its bone, as a share of the model's size, skin still counts as that bone's.
static const float SOCKET_REACH = 0.3f;

static void append_on_bone(arena_t *arena, skeleton_t *skeleton, int parent, role_t role, vec3 position)
{
    const bool deforms = role.use == USE_TWIST;
    const vec3 tip = deforms ? skeleton->joints.items[parent].tip : position;
    PUSH(arena, skeleton->joints,
         (joint_t){.role = role, .parent = parent, .position = position, .tip = tip, .deforms = deforms});
}

static int pelvis_of(const skeleton_t *skeleton)
{
    const int pelvis = joint_with_role(skeleton, (role_t){.part = PART_SPINE});
    return pelvis >= 0 ? pelvis : 0;
}

void add_ground_root(arena_t *arena, skeleton_t *skeleton, bool link)
{
    const role_t root = {.part = PART_ROOT}, between = {.part = PART_ROOT, .use = USE_LINK};
    const vec3 top = skeleton->joints.items[pelvis_of(skeleton)].position;
    const vec3 under = v3_step(top, skeleton->up, skeleton->ground - v3_dot(top, skeleton->up));
    if (joint_with_role(skeleton, root) < 0) {
        joint_insert(arena, skeleton, 0, (joint_t){.role = root, .parent = -1, .position = under, .tip = under});
        for (int j = 1; j < skeleton->joints.count; j++)
            if (skeleton->joints.items[j].parent < 0)
                skeleton->joints.items[j].parent = 0;
    }
    if (!link || joint_with_role(skeleton, between) >= 0)
        return;
    const int pelvis = pelvis_of(skeleton), above = skeleton->joints.items[pelvis].parent;
    joint_insert(arena, skeleton, pelvis, (joint_t){.role = between, .parent = above, .position = top, .tip = top});
    skeleton->joints.items[pelvis + 1].parent = pelvis;
}

static bool takes_twist(role_t role)
{
    return (role.part == PART_ARM || role.part == PART_LEG) && role.use == USE_BONE && !role.digit && role.index < 2;
}

static float twist_place(twists_t twists, role_t role)
{
    if (twists == TWISTS_CHAINS)
        return (float)role.twist / 2;
    return role.index == role.twist ? 1.0f / 3 : 2.0f / 3;
}

void add_twist_joints(arena_t *arena, skeleton_t *skeleton, twists_t twists)
{
    const int each = twists == TWISTS_NONE ? 0 : twists == TWISTS_SINGLE ? 1 : 2;
    for (int j = 0, count = skeleton->joints.count; j < count; j++) {
        const joint_t bone = skeleton->joints.items[j];
        role_t role = bone.role;
        role.use = USE_TWIST;
        for (int parent = j; takes_twist(bone.role) && role.twist < each; role.twist++) {
            if (joint_with_role(skeleton, role) < 0)
                append_on_bone(arena, skeleton, parent, role,
                               v3_lerp(bone.position, bone.tip, twist_place(twists, role)));
            parent = twists == TWISTS_CHAINS ? joint_with_role(skeleton, role) : j;
        }
    }
}

void add_followers(arena_t *arena, skeleton_t *skeleton, const scheme_t *scheme)
{
    for (int i = 0; i < scheme->followers.count; i++) {
        const follower_t *follower = &scheme->followers.items[i];
        const int parent = joint_with_name(skeleton, follower->parent);
        const int leader = joint_with_name(skeleton, follower->follows);
        if (parent < 0 || leader < 0)
            continue;
        const joint_t led = skeleton->joints.items[leader];
        if (joint_with_name(skeleton, follower->name) < 0)
            PUSH(arena, skeleton->joints,
                 (joint_t){.name = follower->name, .parent = parent, .position = led.position, .tip = led.position});
        memcpy(skeleton->joints.items[joint_with_name(skeleton, follower->name)].axes, led.axes, sizeof led.axes);
    }
}

// How far along the ray it meets the triangle, or 0 (Moeller and Trumbore, 1997).
static float ray_distance(vec3 origin, vec3 direction, vec3 a, vec3 b, vec3 c)
{
    const vec3 ab = v3_sub(b, a), ac = v3_sub(c, a), from_a = v3_sub(origin, a);
    const vec3 p = v3_cross(direction, ac), q = v3_cross(from_a, ab);
    const float determinant = v3_dot(ab, p), slack = 1e-4f;
    if (determinant == 0)
        return 0;
    const float u = v3_dot(from_a, p) / determinant, v = v3_dot(direction, q) / determinant;
    return u >= -slack && v >= -slack && u + v <= 1 + slack ? v3_dot(ac, q) / determinant : 0;
}

// The outermost skin, so that a socket lies on clothes or hair rather than under them.
static vec3 skin_over(const surface_t *surface, const joint_t *bone, vec3 direction)
{
    const vec3 origin = surface_from_world(surface, v3_lerp(bone->position, bone->tip, 0.5f));
    float farthest = 0;
    for (int t = 0; t < surface->triangle_count; t++) {
        const int *corners = &surface->corners[3 * t];
        const float distance = ray_distance(origin, direction, surface->points[corners[0]], surface->points[corners[1]],
                                            surface->points[corners[2]]);
        if (distance < SOCKET_REACH)
            farthest = greater(farthest, distance);
    }
    return surface_to_world(surface, v3_step(origin, direction, farthest));
}

// Between a biped's shoulder blades; on any other body, the middle of the spine.
static int back_bone(const skeleton_t *skeleton)
{
    int length = 0;
    while (joint_with_role(skeleton, (role_t){.part = PART_SPINE, .index = length}) >= 0)
        length++;
    const int index = skeleton->plan == PLAN_BIPED ? length - 1 : length / 2;
    return joint_with_role(skeleton, (role_t){.part = PART_SPINE, .index = index});
}

// Behind an upright spine, and above a level one.
static vec3 backwards_from(const skeleton_t *skeleton, const joint_t *spine)
{
    return v3_unit(v3_reject(v3_sub(skeleton->up, skeleton->forward), v3_toward(spine->position, spine->tip)));
}

void add_sockets(arena_t *arena, skeleton_t *skeleton, const surface_t *surface)
{
    const int back = back_bone(skeleton);
    for (int j = 0, count = skeleton->joints.count; j < count; j++) {
        const joint_t bone = skeleton->joints.items[j];
        role_t role = bone.role;
        if (role.use != USE_BONE)
            continue;
        role.use = USE_SOCKET;
        if (role.part == PART_ARM && !role.digit && role.index == HAND_INDEX)
            append_on_bone(arena, skeleton, j, role, v3_lerp(bone.position, bone.tip, 0.5f));
        else if (role.part == PART_HEAD)
            append_on_bone(arena, skeleton, j, role, skin_over(surface, &bone, skeleton->up));
        else if (j == back)
            append_on_bone(arena, skeleton, j, role, skin_over(surface, &bone, backwards_from(skeleton, &bone)));
    }
}
