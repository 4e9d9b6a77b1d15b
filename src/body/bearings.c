#include "body/bearings.h"

#include "body/joints.h"

// Cosines within which a direction is taken for a world axis. Files are meant to be +Y up, so that gets a wide berth.
static const float NEAR_AXIS = 0.94f, NEAR_UPRIGHT = 0.45f;
// A last bone that nothing marks the end of is this share of the one before it.
static const float LAST_BONE = 0.6f;

static bool is_bone(role_t role)
{
    return role.part != PART_NONE && role.part != PART_ROOT && role.use == USE_BONE;
}

// The nearest bone of the same chain, outwards (1) or inwards (-1); or -1.
static int neighbour(const skeleton_t *skeleton, role_t role, int way)
{
    int best = -1;
    for (int j = 0; j < skeleton->joints.count; j++) {
        const role_t other = skeleton->joints.items[j].role;
        if (other.use == USE_BONE && same_chain(other, role) && way * (other.index - role.index) > 0 &&
            (best < 0 || way * (other.index - skeleton->joints.items[best].role.index) < 0))
            best = j;
    }
    return best;
}

static int bone_after(const skeleton_t *skeleton, role_t role)
{
    const role_t end = {role.part, role.pair, role.side, role.digit, .use = USE_END};
    int next = neighbour(skeleton, role, 1);
    if (next < 0)
        next = joint_with_role(skeleton, end);
    if (next < 0 && role.part == PART_SPINE)
        next = joint_with_role(skeleton, (role_t){.part = PART_NECK});
    if (next < 0 && (role.part == PART_SPINE || role.part == PART_NECK))
        next = joint_with_role(skeleton, (role_t){.part = PART_HEAD});
    for (part_t part = PART_ARM; next < 0 && role.part == PART_CLAVICLE && part <= PART_WING; part++)
        next = joint_with_role(skeleton, (role_t){.part = part, .pair = role.pair, .side = role.side});
    static const int leading_digits[] = {3, 2, 4}; // the middle finger, else its neighbours
    for (int i = 0; next < 0 && role.part == PART_ARM && !role.digit && i < COUNT_OF(leading_digits); i++)
        next = joint_with_role(skeleton, (role_t){role.part, role.pair, role.side, .digit = leading_digits[i]});
    return next;
}

// A last bone runs along the axis of its own that the bone before it runs along.
static vec3 guessed_tip(const skeleton_t *skeleton, const joint_t *joint)
{
    const int inner = neighbour(skeleton, joint->role, -1), before = inner < 0 ? joint->parent : inner;
    if (before < 0)
        return joint->position;
    const joint_t *previous = &skeleton->joints.items[before];
    const vec3 bone = v3_sub(joint->position, previous->position);
    for (int axis = 0; axis < 3; axis++) {
        const float along = v3_dot(bone, previous->axes[axis]);
        if (fabsf(along) > NEAR_AXIS * v3_length(bone))
            return v3_step(joint->position, joint->axes[axis], LAST_BONE * along);
    }
    return v3_step(joint->position, bone, LAST_BONE);
}

void tips_from_roles(skeleton_t *skeleton)
{
    joint_t *joints = skeleton->joints.items;
    for (int j = 0; j < skeleton->joints.count; j++) {
        if (!is_bone(joints[j].role))
            continue;
        const int next = bone_after(skeleton, joints[j].role);
        if (next >= 0)
            joints[j].tip = joints[next].position;
        else if (v3_distance_squared(joints[j].tip, joints[j].position) == 0)
            joints[j].tip = guessed_tip(skeleton, &joints[j]);
    }
}

static vec3 nearest_axis(vec3 direction, float cosine)
{
    for (int axis = 0; axis < 3; axis++)
        if (fabsf(direction.at[axis]) > cosine)
            return v3_scale(v3(axis == 0, axis == 1, axis == 2), direction.at[axis] > 0 ? 1 : -1);
    return direction;
}

// From the right to the left, at the limbs' roots, which no pose moves; zero for a body with no pairs.
static vec3 leftward(const skeleton_t *skeleton)
{
    vec3 sum = {0};
    for (int j = 0; j < skeleton->joints.count; j++) {
        const joint_t *joint = &skeleton->joints.items[j];
        role_t twin = joint->role;
        if (!is_bone(twin) || twin.side != SIDE_LEFT || twin.index || twin.digit)
            continue;
        twin.side = SIDE_RIGHT;
        const int right = joint_with_role(skeleton, twin);
        if (right >= 0)
            sum = v3_add(sum, v3_sub(joint->position, skeleton->joints.items[right].position));
    }
    return v3_unit(sum);
}

// The mean of the joints of some parts that are at least `from` along their chains; `otherwise` if there are none.
static vec3 centre_of(const skeleton_t *skeleton, part_t first, part_t last, int from, vec3 otherwise)
{
    vec3 sum = {0};
    int count = 0;
    for (int j = 0; j < skeleton->joints.count; j++) {
        const joint_t *joint = &skeleton->joints.items[j];
        if (joint->role.part >= first && joint->role.part <= last && joint->role.index >= from) {
            sum = v3_add(sum, joint->position);
            count++;
        }
    }
    return count ? v3_scale(sum, 1 / (float)count) : otherwise;
}

// Whether its toes lie from its hips along the axis nearest to `up`, and that is not Y.
static bool stands_askew(const skeleton_t *skeleton, vec3 up)
{
    const vec3 all = centre_of(skeleton, PART_LEG, PART_LEG, 0, v3(0, 0, 0));
    const vec3 legs = v3_toward(centre_of(skeleton, PART_LEG, PART_LEG, 3, all), all);
    return skeleton->plan != PLAN_AVIAN && v3_dot(legs, nearest_axis(up, sqrtf(0.5f))) > greater(legs.y, sqrtf(0.5f));
}

void bearings_from_roles(skeleton_t *skeleton)
{
    const vec3 world_up = v3(0, 1, 0), left = nearest_axis(leftward(skeleton), NEAR_AXIS);
    const vec3 trunk = centre_of(skeleton, PART_SPINE, PART_NECK, 0, v3(0, 0, 0));
    const vec3 head = centre_of(skeleton, PART_HEAD, PART_HEAD, 0, trunk);
    const vec3 tail = centre_of(skeleton, PART_TAIL, PART_TAIL, 0, trunk);
    // A snake that rears may draw its head back over its tail.
    const bool rears = skeleton->plan == PLAN_SERPENTINE && v3_toward(tail, head).y > sqrtf(0.5f);
    const vec3 ahead = v3_sub(rears && v3_distance(trunk, tail) > 0 ? trunk : head, tail);
    const vec3 feet = centre_of(skeleton, PART_LEG, PART_LEG, 1, trunk);
    vec3 up = v3_sub(centre_of(skeleton, PART_LEG, PART_LEG, 0, trunk), feet);
    if (skeleton->plan == PLAN_BIPED)
        up = v3_sub(head, feet);
    else if (skeleton->plan != PLAN_AVIAN || v3_length(up) == 0 || v3_unit(v3_cross(ahead, left)).y > NEAR_UPRIGHT)
        up = v3_cross(ahead, left); // a bird in flight trails its legs
    up = v3_unit(v3_reject(up, left));
    // A level body's head may be carried high, so only its being on its side or back, or its legs, tell against +Y.
    const float least = skeleton->plan == PLAN_BIPED ? NEAR_UPRIGHT : stands_askew(skeleton, up) ? sqrtf(0.5f) : 0.1f;
    skeleton->up = v3_length(up) == 0 || up.y > least ? world_up : nearest_axis(up, sqrtf(0.5f));
    vec3 forward = v3_unit(v3_cross(left, skeleton->up));
    if (v3_length(forward) == 0 && skeleton->plan != PLAN_CHAIN)
        forward = v3_unit(v3_reject(ahead, skeleton->up));
    if (v3_length(forward) == 0)
        forward = fabsf(skeleton->up.z) < 0.5f ? v3_unit(v3_reject(v3(0, 0, 1), skeleton->up))
                                               : v3_perpendicular(skeleton->up);
    skeleton->forward = v3_unit(v3_reject(nearest_axis(forward, NEAR_AXIS), skeleton->up));
}
