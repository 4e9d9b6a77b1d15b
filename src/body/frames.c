#include "body/frames.h"

#include "body/joints.h"

#include <string.h>

// Sines of a knee's or an elbow's bend: under the first its plane is noise, and over the second it alone sets the roll.
static const float BEND_DOUBTFUL = 0.42f, BEND_CLEAR = 0.7f;
// The cosine of the most roll that a hinge may ask for. Beyond it the limb bends the other way, as a foreleg does.
static const float MOST_ROLL = -0.35f;
// The cosine within which a bone counts as running along a direction.
static const float ALONG = 0.75f;

// Cosines within which a trunk or a shin stands upright, and a bone of the spine only follows its natural curve.
static const float UPRIGHT = 0.94f, NATURAL_CURVE = 0.85f;
// How far Mixamo's foot points down and forward, and the sines between which a foot's slope is that of one set flat.
static const float FOOT_DROP = 0.6f, FOOT_REACH = 0.8f, FLATTEST_FOOT = -0.1f, STEEPEST_FOOT = 0.9f;

// In radians, from the T pose: an arm within the first is held in it, and then so is any bone within the second.
static const float ARM_IN_T = 0.09f, BONE_IN_T = 0.6f;

enum { X, Y, Z };
enum { HAND = 2, SHIN = 1, FOOT = 2, THUMB = 1, MOST_DIGITS = 8 };

static bool is_trunk(part_t part)
{
    return part == PART_SPINE || part == PART_NECK || part == PART_HEAD || part == PART_TAIL;
}

static bool reaches_sideways(part_t part)
{
    return part == PART_CLAVICLE || part == PART_ARM || part == PART_WING || part == PART_FIN;
}

static float side_sign(role_t role)
{
    return role.side == SIDE_RIGHT ? -1 : 1;
}

// `x`, which is at right angles to `from`, after the least turn that takes `from` to `to`.
static vec3 swing(vec3 x, vec3 from, vec3 to)
{
    const float closeness = 1 + v3_dot(from, to);
    return closeness > 0.05f ? v3_step(x, v3_add(from, to), -v3_dot(x, to) / closeness) : x;
}

static void set_axes(joint_t *joint, vec3 x, vec3 y)
{
    x = v3_reject(x, y);
    joint->axes[X] = v3_length(x) > 1e-3f ? v3_unit(x) : v3_perpendicular(y);
    joint->axes[Y] = y;
    joint->axes[Z] = v3_cross(joint->axes[X], y);
}

// The left of the part of the trunk that carries a limb, which differs from the body's where the trunk is turned.
static vec3 trunk_left(const skeleton_t *skeleton, const joint_t *joint)
{
    for (int j = joint->parent; j >= 0; j = skeleton->joints.items[j].parent)
        if (is_trunk(skeleton->joints.items[j].role.part))
            return skeleton->joints.items[j].axes[X];
    return body_left(skeleton);
}

// In the T pose an arm points outwards with X to the back on the left, and a leg points down with X to the right.
static vec3 limb_start_x(const skeleton_t *skeleton, const joint_t *joint, vec3 y)
{
    const vec3 left = trunk_left(skeleton, joint);
    const vec3 forward = v3_unit(v3_reject(skeleton->forward, left));
    if (joint->role.part == PART_LEG)
        return swing(v3_scale(left, -1), v3_cross(left, forward), y);
    const float side = side_sign(joint->role);
    return swing(v3_scale(forward, -side), v3_scale(left, side), y);
}

// A coiled snake's first bone may point anywhere on the ground, so its left is its own.
static vec3 trunk_start_x(const skeleton_t *skeleton, vec3 y)
{
    const bool lies_flat = fabsf(v3_dot(y, skeleton->up)) < ALONG;
    return skeleton->plan == PLAN_SERPENTINE && lies_flat ? v3_cross(skeleton->up, y) : body_left(skeleton);
}

// A thumb turns from where it lies in the T pose, which is not along the hand.
static vec3 thumb_start_x(const joint_t *thumb, const joint_t *hand, vec3 y)
{
    const quat posed =
        quat_multiply(joint_frame(hand), quat_inverse(t_pose_frame((role_t){PART_ARM, .side = thumb->role.side})));
    const quat usual = quat_multiply(posed, t_pose_frame(thumb->role));
    return swing(quat_rotate(usual, v3(1, 0, 0)), quat_rotate(usual, v3(0, 1, 0)), y);
}

static vec3 carried_x(const skeleton_t *skeleton, const joint_t *joint, vec3 y)
{
    const role_t role = joint->role;
    if (joint->parent < 0 || (role.part == PART_SPINE && role.index == 0))
        return trunk_start_x(skeleton, y);
    const joint_t *parent = &skeleton->joints.items[joint->parent];
    const bool starts_chain = role.index == 0 && role.digit == 0;
    if (starts_chain && role.side != SIDE_MIDDLE && (role.part == PART_LEG || reaches_sideways(role.part)))
        return limb_start_x(skeleton, joint, y);
    if (role.part == PART_ARM && role.digit == THUMB && role.index == 0)
        return thumb_start_x(joint, parent, y);
    const bool turns_back = v3_dot(parent->axes[Y], y) < 0;
    return starts_chain && turns_back ? parent->axes[X] : swing(parent->axes[X], parent->axes[Y], y);
}

// Rolls a limb's first bone so that the knee or elbow at its tip is a pure hinge.
static vec3 roll_to_hinge(const skeleton_t *skeleton, const joint_t *joint, vec3 x, vec3 y)
{
    role_t role = joint->role;
    role.index++;
    const int next = joint_with_role(skeleton, role);
    if (next < 0)
        return x;
    const joint_t *lower = &skeleton->joints.items[next];
    const vec3 onward = v3_toward(lower->position, lower->tip);
    const vec3 bend = v3_reject(onward, y);
    vec3 hinged = v3_unit(role.part == PART_LEG ? v3_cross(bend, y) : v3_scale(bend, -side_sign(role)));
    if (v3_dot(hinged, x) < MOST_ROLL)
        hinged = v3_scale(hinged, -1);
    const float sine = v3_dot(onward, y) < 0 && v3_length(bend) > 0.1f ? 1 : v3_length(bend);
    return v3_lerp(x, hinged, clamp((sine - BEND_DOUBTFUL) / (BEND_CLEAR - BEND_DOUBTFUL), 0, 1));
}

// Rolls a hand so that X runs across its fingers, the thumb aside.
static vec3 roll_to_fingers(const skeleton_t *skeleton, const joint_t *hand, vec3 x, vec3 y)
{
    const joint_t *first = NULL, *last = NULL;
    for (int j = 0; j < skeleton->joints.count; j++) {
        const joint_t *finger = &skeleton->joints.items[j];
        const role_t knuckle = {PART_ARM, hand->role.pair, hand->role.side, .digit = finger->role.digit};
        if (knuckle.digit < 2 || hand->role.index < HAND || !role_equal(finger->role, knuckle))
            continue;
        first = !first || finger->role.digit < first->role.digit ? finger : first;
        last = !last || finger->role.digit > last->role.digit ? finger : last;
    }
    if (first == last)
        return x;
    const vec3 across = v3_reject(v3_toward(first->tip, last->tip), y);
    return v3_length(across) > 0.5f ? v3_scale(across, side_sign(hand->role)) : x;
}

static bool keeps_parent_frame(const skeleton_t *skeleton, const joint_t *joint, vec3 y, bool level_head)
{
    if (joint->role.use != USE_BONE || joint->role.part == PART_NONE || v3_length(y) == 0)
        return true;
    const bool above_chest = joint->role.part == PART_NECK || joint->role.part == PART_HEAD;
    return level_head && above_chest && v3_dot(y, skeleton->joints.items[joint->parent].axes[Y]) > ALONG;
}

// A hand points at the middle of its knuckles, and any other bone at its tip.
static vec3 aim_of(const skeleton_t *skeleton, const joint_t *joint)
{
    const role_t role = joint->role;
    if (role.part != PART_ARM || role.index != HAND || role.digit || role.use != USE_BONE)
        return joint->tip;
    vec3 middle = joint->tip;
    for (int digit = THUMB + 1, count = 0; digit <= MOST_DIGITS; digit++) {
        const int knuckle = joint_with_role(skeleton, (role_t){PART_ARM, role.pair, role.side, .digit = digit});
        if (knuckle >= 0)
            middle = v3_lerp(middle, skeleton->joints.items[knuckle].position, 1 / (float)++count);
    }
    return v3_distance(middle, joint->position) > v3_distance(joint->tip, joint->position) / 2 ? middle : joint->tip;
}

static void orient(const skeleton_t *skeleton, joint_t *joint, bool level_head)
{
    const role_t role = joint->role;
    const vec3 y = v3_toward(joint->position, aim_of(skeleton, joint));
    if (role.part == PART_ROOT || (joint->parent < 0 && (role.part == PART_NONE || v3_length(y) == 0))) {
        set_axes(joint, body_left(skeleton), skeleton->up);
        return;
    }
    if (joint->parent >= 0 && keeps_parent_frame(skeleton, joint, y, level_head)) {
        memcpy(joint->axes, skeleton->joints.items[joint->parent].axes, sizeof joint->axes);
        return;
    }
    vec3 x = carried_x(skeleton, joint, y);
    if ((role.part == PART_ARM || role.part == PART_LEG) && role.digit == 0 && role.index == 0)
        x = roll_to_hinge(skeleton, joint, x, y);
    else if (role.part == PART_ARM && role.digit == 0)
        x = roll_to_fingers(skeleton, joint, x, y);
    set_axes(joint, x, y);
}

void orient_joints(skeleton_t *skeleton, bool level_head)
{
    for (int j = 0; j < skeleton->joints.count; j++)
        orient(skeleton, &skeleton->joints.items[j], level_head);
}

// The direction from the pelvis to the top of the spine, or the body's up if that is near.
static vec3 trunk_line(const skeleton_t *skeleton)
{
    const int pelvis = joint_with_role(skeleton, (role_t){.part = PART_SPINE});
    vec3 line = skeleton->up;
    for (int index = 0, j; (j = joint_with_role(skeleton, (role_t){.part = PART_SPINE, .index = index})) >= 0; index++)
        line = v3_toward(skeleton->joints.items[pelvis].position, skeleton->joints.items[j].tip);
    return v3_dot(line, skeleton->up) > UPRIGHT || v3_length(line) == 0 ? skeleton->up : line;
}

static void square_foot(skeleton_t *skeleton, joint_t *joint)
{
    role_t role = joint->role;
    role.index = SHIN;
    const int shin = joint_with_role(skeleton, role);
    role.index = FOOT;
    const int foot = joint_with_role(skeleton, role);
    if (shin < 0 || foot < 0 || -v3_dot(skeleton->joints.items[shin].axes[Y], skeleton->up) < NATURAL_CURVE)
        return;
    const vec3 along = skeleton->joints.items[foot].axes[Y];
    const float slope = -v3_dot(along, skeleton->up);
    if (slope < FLATTEST_FOOT || slope > STEEPEST_FOOT)
        return;
    const vec3 heading = v3_unit(v3_reject(along, skeleton->up));
    set_axes(joint, v3_cross(heading, skeleton->up),
             joint->role.index == FOOT ? v3_step(v3_scale(heading, FOOT_REACH), skeleton->up, -FOOT_DROP) : heading);
}

void square_frames(skeleton_t *skeleton)
{
    const vec3 line = trunk_line(skeleton), left = v3_unit(v3_reject(body_left(skeleton), line));
    for (int j = 0; skeleton->plan == PLAN_BIPED && j < skeleton->joints.count; j++) {
        joint_t *joint = &skeleton->joints.items[j];
        const role_t role = joint->role;
        const vec3 outward = v3_scale(left, side_sign(role));
        if (role.use != USE_BONE || role.digit)
            continue;
        if (role.part == PART_LEG && role.index >= FOOT)
            square_foot(skeleton, joint);
        else if (role.part == PART_CLAVICLE && v3_dot(joint->axes[Y], outward) > 0)
            set_axes(joint, v3_cross(line, outward), outward);
        else if (is_trunk(role.part) && role.part != PART_TAIL && v3_dot(joint->axes[Y], line) > NATURAL_CURVE)
            set_axes(joint, left, line);
    }
}

quat t_pose_frame(role_t role)
{
    const float side = side_sign(role);
    vec3 x = v3(1, 0, 0), y = v3(0, 1, 0);
    if (role.part == PART_LEG) {
        x = v3(-1, 0, 0);
        y = role.digit || role.index > FOOT ? v3(0, 0, 1)
            : role.index == FOOT            ? v3(0, -FOOT_DROP, FOOT_REACH)
                                            : v3(0, -1, 0);
    } else if (reaches_sideways(role.part)) {
        y = role.part == PART_ARM && role.digit == THUMB ? v3_unit(v3(0.8f * side, -0.4f, 0.5f)) : v3(side, 0, 0);
        x = swing(v3(0, 0, -side), v3(side, 0, 0), y);
    } else if (role.part == PART_EYE || role.part == PART_JAW || role.part == PART_TAIL) {
        y = v3(0, 0, role.part == PART_TAIL ? -1 : 1);
    }
    return quat_from_axes(x, y, v3_cross(x, y));
}

static void set_frame(joint_t *joint, quat frame)
{
    set_axes(joint, quat_rotate(frame, v3(1, 0, 0)), v3_unit(quat_rotate(frame, v3(0, 1, 0))));
}

static bool stands_in_t_pose(const skeleton_t *skeleton)
{
    for (int i = 0; i < 4; i++) {
        const role_t role = {PART_ARM, .side = i % 2 ? SIDE_LEFT : SIDE_RIGHT, .index = i / 2};
        const int j = joint_with_role(skeleton, role);
        if (j < 0 || side_sign(role) * v3_dot(skeleton->joints.items[j].axes[Y], body_left(skeleton)) < cosf(ARM_IN_T))
            return false;
    }
    return skeleton->plan == PLAN_BIPED;
}

// What still parts a body in a T pose from the table, such as the spread of its legs or its thumbs, is its build.
static void settle_in_t_pose(skeleton_t *skeleton)
{
    const quat facing = quat_from_axes(body_left(skeleton), skeleton->up, skeleton->forward);
    for (joint_t *joint = skeleton->joints.items; joint < skeleton->joints.items + skeleton->joints.count; joint++) {
        const part_t part = joint->role.part;
        const quat wanted = quat_multiply(facing, t_pose_frame(joint->role));
        const bool human = part >= PART_SPINE && part <= PART_LEG && part != PART_TAIL && !joint->role.pair;
        if (human && (part == PART_EYE || part == PART_JAW || quat_angle(joint_frame(joint), wanted) < BONE_IN_T))
            set_frame(joint, wanted);
    }
}

static void apply_frame_rule(joint_t *joint, const scheme_t *scheme)
{
    for (int r = scheme->frames.count - 1; r >= 0; r--) {
        const frame_rule_t *rule = &scheme->frames.items[r];
        if (!role_matches(joint->role, rule->role))
            continue;
        const quat posed = quat_multiply(joint_frame(joint), quat_inverse(t_pose_frame(joint->role)));
        set_frame(joint, quat_unit(quat_multiply(posed, rule->frame)));
        return;
    }
}

void frame_joints(skeleton_t *skeleton, const scheme_t *scheme)
{
    orient_joints(skeleton, scheme->axes == FRAMES_STANCE || scheme->axes == FRAMES_LEVEL_HEAD);
    if (scheme->axes == FRAMES_STANCE)
        square_frames(skeleton);
    if (scheme->axes == FRAMES_STANCE && stands_in_t_pose(skeleton))
        settle_in_t_pose(skeleton);
    for (int j = 0; j < skeleton->joints.count; j++) {
        joint_t *joint = &skeleton->joints.items[j];
        if (scheme->axes == FRAMES_BODY)
            set_axes(joint, body_left(skeleton), skeleton->up);
        else if (joint->role.use != USE_BONE && joint->parent >= 0)
            memcpy(joint->axes, skeleton->joints.items[joint->parent].axes, sizeof joint->axes);
        else
            apply_frame_rule(joint, scheme);
    }
}
