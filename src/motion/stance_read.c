// Reads a rig as a body: which bone carries which, by their roles rather than by the hierarchy.
#include "motion/stance.h"

static const float SETTLED_SKEW = 0.02f; // the mean distance of limbs' tips from their twins' mirror images, in sizes
static const float SETTLED_TILT = 4 * DEGREES; // of its hips and shoulders
static const float USUAL_AXIS =
    75 * DEGREES;                          // a body that is within this of +Y up, or of facing +Z, was meant to be so
static const float LEAP = 45 * DEGREES;    // a quadruped whose forelegs reach this far forward or back is not standing
static const float SITTING = 35 * DEGREES; // nor is one whose back rises so steeply
static const float RAISED_FOOT = 0.06f;    // in sizes

bool stance_is_core(role_t role)
{
    return role.use == USE_BONE && role.part != PART_NONE && role.part != PART_ROOT && role.part != PART_JAW &&
           role.part != PART_EYE && role.part != PART_EXTRA;
}

int stance_bone(const stance_t *stance, role_t role)
{
    for (int b = 0; b < stance->count; b++) {
        const role_t own = stance->bones[b].role;
        if (stance_is_core(own) && same_chain(own, role) && own.index == role.index)
            return b;
    }
    return -1;
}

// The bone of a chain with the highest index below the role's, or -1.
static int bone_before(const stance_t *stance, role_t role)
{
    int best = -1;
    for (int b = 0; b < stance->count; b++) {
        const role_t own = stance->bones[b].role;
        if (stance_is_core(own) && same_chain(own, role) && own.index < role.index &&
            (best < 0 || own.index > stance->bones[best].role.index))
            best = b;
    }
    return best;
}

static int last_bone(const stance_t *stance, part_t part, int pair, side_t side)
{
    return bone_before(stance, (role_t){.part = part, .pair = pair, .side = side, .index = INT32_MAX});
}

static int core_ancestor(const skeleton_t *skeleton, int joint)
{
    do
        joint = skeleton->joints.items[joint].parent;
    while (joint >= 0 && !stance_is_core(skeleton->joints.items[joint].role));
    return joint;
}

static int nearest_bone(const stance_t *stance, vec3 point, bool spine_only)
{
    int best = stance->pelvis;
    float least = INFINITY;
    for (int b = 0; b < stance->count; b++) {
        const stance_bone_t *bone = &stance->bones[b];
        const float distance = v3_distance(point, segment_nearest(point, bone->head, bone->tip));
        if (stance_is_core(bone->role) && (!spine_only || bone->role.part == PART_SPINE) && distance < least) {
            least = distance;
            best = b;
        }
    }
    return best;
}

// Digits hang from limbs, limbs from clavicles or the trunk, and the trunk from the pelvis, so there is no cycle.
static int core_carrier(const stance_t *stance, const skeleton_t *skeleton, int b)
{
    const role_t role = stance->bones[b].role;
    const int before = bone_before(stance, role), above = core_ancestor(skeleton, b);
    const role_t over = above >= 0 ? stance->bones[above].role : (role_t){0};
    if (before >= 0 || b == stance->pelvis)
        return before;
    if (role.part == PART_SPINE)
        return stance->pelvis;
    int found = -1;
    if (role.digit)
        found = over.part == role.part && !over.digit ? above : last_bone(stance, role.part, role.pair, role.side);
    else if (role.part == PART_HEAD)
        found = last_bone(stance, PART_NECK, 0, SIDE_MIDDLE);
    else if (role.part == PART_ARM || (role.part == PART_LEG && stance->plan != PLAN_BIPED))
        found = last_bone(stance, PART_CLAVICLE, role.pair, role.side);
    else if (over.part == PART_CLAVICLE && role.side != SIDE_MIDDLE && role.part != PART_CLAVICLE)
        found = above;
    if (found >= 0)
        return found;
    if (role.part == PART_HEAD || role.part == PART_NECK)
        return last_bone(stance, PART_SPINE, 0, SIDE_MIDDLE);
    const bool on_trunk =
        over.part == PART_SPINE || (role.side != SIDE_MIDDLE && !role.digit &&
                                    (over.part == PART_NECK || over.part == PART_TAIL) && over.side == SIDE_MIDDLE);
    return on_trunk ? above : nearest_bone(stance, stance->bones[b].head, true);
}

// A joint with no place in the anatomy follows its parent. A control follows the bone that it holds, or lies at.
static void carry_followers(arena_t *arena, stance_t *stance, const skeleton_t *skeleton, const bool *weighted)
{
    int *held = NEW(arena, int, stance->count); // one more than the first core bone under each
    for (int b = stance->count - 1; b >= 0; b--) {
        const int parent = skeleton->joints.items[b].parent;
        const int own = stance_is_core(stance->bones[b].role) ? b + 1 : held[b];
        if (parent >= 0 && own && held[parent] != stance->pelvis + 1)
            held[parent] = own;
    }
    for (int b = 0; b < stance->count; b++) {
        stance_bone_t *bone = &stance->bones[b];
        if (stance_is_core(bone->role))
            continue;
        const int parent = skeleton->joints.items[b].parent, above = core_ancestor(skeleton, b), under = held[b] - 1;
        const int served = bone->role.use == USE_TWIST ? stance_bone(stance, bone->role) : -1;
        const bool is_root = bone->role.part == PART_ROOT || under == stance->pelvis;
        bone->still = is_root && !weighted[b];
        if (is_root)
            bone->carrier = stance->pelvis;
        else if (served >= 0)
            bone->carrier = served;
        else if (under >= 0 && stance->bones[under].carrier != above && stance->bones[under].role.index > 0)
            bone->carrier = under;
        else if (parent >= 0 && !stance->bones[parent].still)
            bone->carrier = parent;
        else
            bone->carrier = nearest_bone(stance, bone->head, false);
        stance->bones[bone->carrier].marked |= bone->role.use == USE_END;
    }
}

static void link_bones(stance_t *stance, const skeleton_t *skeleton)
{
    for (int b = 0; b < stance->count; b++) {
        stance_bone_t *bone = &stance->bones[b];
        if (!stance_is_core(bone->role))
            continue;
        role_t other = bone->role;
        other.side = other.side == SIDE_LEFT ? SIDE_RIGHT : SIDE_LEFT;
        bone->twin = bone->role.side == SIDE_MIDDLE ? -1 : stance_bone(stance, other);
        bone->carrier = core_carrier(stance, skeleton, b);
        if (bone->carrier < 0)
            continue;
        stance_bone_t *carrier = &stance->bones[bone->carrier];
        const bool follows = same_chain(carrier->role, bone->role);
        if (follows)
            carrier->next = b;
        if (follows || bone->role.part == PART_NECK || bone->role.part == PART_HEAD ||
            carrier->role.part == PART_CLAVICLE)
            carrier->tip = bone->head;
    }
}

static int *order_bones(arena_t *arena, const stance_t *stance)
{
    int *order = NEW(arena, int, stance->count), count = 0;
    order[count++] = stance->pelvis;
    for (int i = 0; i < count; i++)
        for (int b = 0; b < stance->count; b++)
            if (stance->bones[b].carrier == order[i])
                order[count++] = b;
    return order;
}

// Returns which bones have any weight.
static const bool *read_flesh(arena_t *arena, stance_t *stance, const vec3 *points, int count, rig_weights_t weights)
{
    vec3 *flesh = NEW(arena, vec3, count), low = stance->bones[stance->pelvis].head, high = low;
    int *owners = NEW(arena, int, count);
    bool *weighted = NEW(arena, bool, stance->count);
    for (int v = 0; v < count; v++) {
        const size_t row = (size_t)v * (size_t)weights.width;
        flesh[v] = point_into(&stance->basis, points[v]);
        owners[v] = weights.amounts[row] > 0 ? weights.joints[row] : -1;
        for (size_t k = row; k < row + (size_t)weights.width && weights.amounts[k] > 0; k++)
            weighted[weights.joints[k]] = true;
        low = owners[v] >= 0 ? v3_min(low, flesh[v]) : low;
        high = owners[v] >= 0 ? v3_max(high, flesh[v]) : high;
    }
    for (int b = 0; b < stance->count; b++) {
        low = stance_is_core(stance->bones[b].role) ? v3_min(low, stance->bones[b].head) : low;
        high = stance_is_core(stance->bones[b].role) ? v3_max(high, stance->bones[b].head) : high;
    }
    stance->flesh = flesh;
    stance->owners = owners;
    stance->flesh_count = count;
    stance->size = v3_largest(v3_sub(high, low));
    return weighted;
}

static vec3 nearest_axis(vec3 direction, vec3 usual)
{
    if (v3_dot(v3_unit(direction), usual) > cosf(USUAL_AXIS))
        return usual;
    int best = 0;
    for (int i = 1; i < 3; i++)
        best = fabsf(direction.at[i]) > fabsf(direction.at[best]) ? i : best;
    vec3 axis = {{0}};
    axis.at[best] = copysignf(1, direction.at[best]);
    return axis;
}

// A body in action leans and turns away from the axes along which it was meant to stand.
static basis_t squared_basis(const skeleton_t *skeleton)
{
    const vec3 up = nearest_axis(skeleton->up, BODY_UP), level = v3_reject(skeleton->forward, up);
    return basis_facing(up, v3_length(level) > 0 ? nearest_axis(level, BODY_FORWARD) : v3_perpendicular(up),
                        v3(0, 0, 0));
}

// A gallop, or a sitting pose, may be symmetric too.
static bool is_on_all_fours(const stance_t *stance)
{
    float low = INFINITY, high = -INFINITY;
    for (int b = 0; b < stance->count; b++) {
        const stance_bone_t *bone = &stance->bones[b];
        if (bone->twin < 0 || bone->role.part != PART_LEG || bone->role.index || bone->role.digit)
            continue;
        const vec3 span = stance_span(stance, b);
        if (bone->role.pair == 0 && fabsf(atan2f(span.z, -span.y)) > LEAP)
            return false;
        low = lesser(low, bone->head.y + span.y);
        high = greater(high, bone->head.y + span.y);
    }
    return high - low < RAISED_FOOT * stance->size && v3_unit(stance_span(stance, stance->pelvis)).y < sinf(SITTING);
}

// A beast's head points the way that its flesh lies, where no marker says otherwise.
static void find_snout(stance_t *stance)
{
    const int head = stance_bone(stance, (role_t){.part = PART_HEAD});
    if (head < 0 || stance->bones[head].marked || stance->plan == PLAN_BIPED)
        return;
    vec3 middle = stance->bones[head].head;
    for (int v = 0, count = 0; v < stance->flesh_count; v++)
        if (stance_carries(stance, head, stance->owners[v]))
            middle = v3_lerp(middle, stance->flesh[v], 1 / (float)++count);
    stance->bones[head].tip = v3_lerp(stance->bones[head].head, middle, 2);
}

// Twins mirror each other about the plane that their chains' roots give. Legs count, or where there are none, any limb.
static bool is_settled(const stance_t *stance)
{
    const bool has_legs = last_bone(stance, PART_LEG, 0, SIDE_LEFT) >= 0;
    vec3 across = {{0}};
    for (int b = 0; b < stance->count; b++)
        if (stance->bones[b].twin >= 0 && stance->bones[b].role.side == SIDE_LEFT && !stance->bones[b].role.index &&
            !stance->bones[b].role.digit)
            across = v3_add(across, v3_sub(stance->bones[b].head, stance->bones[stance->bones[b].twin].head));
    across = v3_unit(across);
    if (fabsf(across.y) > sinf(SETTLED_TILT))
        return false;
    float skew = 0, count = 0;
    for (int b = 0; b < stance->count; b++) {
        const stance_bone_t *bone = &stance->bones[b];
        if (bone->twin < 0 || bone->role.digit || (has_legs && bone->role.part != PART_LEG))
            continue;
        const float offset = v3_dot(v3_sub(bone->tip, stance->bones[stance->pelvis].head), across);
        skew += v3_distance(v3_step(bone->tip, across, -2 * offset), stance->bones[bone->twin].tip);
        count++;
    }
    return skew <= SETTLED_SKEW * stance->size * count;
}

stance_t stance_read(arena_t *arena, const known_rig_t *rig, const vec3 *points, int count, rig_weights_t weights)
{
    const skeleton_t *skeleton = &rig->skeleton;
    stance_t stance = {.basis = squared_basis(skeleton),
                       .plan = skeleton->plan,
                       .bones = NEW(arena, stance_bone_t, skeleton->joints.count),
                       .count = skeleton->joints.count,
                       .pelvis = -1};
    const vec3 *axes = stance.basis.axes;
    const quat inwards = quat_inverse(quat_from_axes(axes[0], axes[1], axes[2]));
    for (int b = 0; b < stance.count; b++) {
        const joint_t *joint = &skeleton->joints.items[b];
        stance.bones[b] = (stance_bone_t){.role = joint->role,
                                          .next = -1,
                                          .twin = -1,
                                          .head = point_into(&stance.basis, joint->position),
                                          .tip = point_into(&stance.basis, joint->tip),
                                          .frame = quat_multiply(inwards, rig->found.joints[b].joint.rotation)};
        if (joint->role.part == PART_SPINE && joint->role.use == USE_BONE &&
            (stance.pelvis < 0 || joint->role.index < stance.bones[stance.pelvis].role.index))
            stance.pelvis = b;
    }
    if (stance.pelvis < 0)
        fail(arena_context(arena), FAILURE_INPUT,
             "no joint of the rig was recognised as a spine, so it has no stance; give it a new rig with `sinew rig`");
    const bool *weighted = read_flesh(arena, &stance, points, count, weights);
    link_bones(&stance, skeleton);
    carry_followers(arena, &stance, skeleton, weighted);
    stance.order = order_bones(arena, &stance);
    find_snout(&stance);
    stance.settled = is_settled(&stance) && (stance.plan != PLAN_QUADRUPED || is_on_all_fours(&stance));
    return stance;
}
