#include "body/adopt.h"

#include "body/words.h"

// Shares of the model's size: the height under which a joint is on the ground, and the gap under which two are one.
static const float ON_GROUND = 0.03f, COINCIDENT = 0.002f;
// Skin that is nearest to a leaf and more than this share of its parent's bone beyond it needs the leaf as a bone.
static const float BEYOND = 0.5f;
// Weights say which joints are meant to deform only if they reach this share of them.
static const float TELLING_SHARE = 0.25f;

static const char *const control_words[] = {"pole", "target", "socket", "attach", "attachment",
                                            "slot", "mch",    "org",    NULL};
static const char *const goal_words[] = {"ik", "ctrl", "control", NULL};
static const char *const marker_words[] = {"end", "leaf", "nub", "tip", NULL};

typedef struct {
    const skeleton_t *skeleton;
    const soup_t *soup;
    const bool *weighted; // of each joint; NULL where the weights tell nothing
    const int *children;  // how many each joint has
    float size;
} evidence_t;

static const bool *weighted_joints(arena_t *arena, int joint_count, const soup_t *soup, rig_weights_t weights)
{
    bool *weighted = NEW(arena, bool, joint_count);
    int count = 0;
    for (size_t slot = 0; slot < (size_t)soup->point_count * weights.width; slot++)
        if (weights.amounts[slot] > 0 && !weighted[weights.joints[slot]]) {
            weighted[weights.joints[slot]] = true;
            count++;
        }
    return count > 1 && (float)count >= TELLING_SHARE * (float)joint_count ? weighted : NULL;
}

static bool is_nearest_joint(const skeleton_t *skeleton, const joint_t *joint, vec3 point)
{
    const float own = v3_distance_squared(point, joint->position);
    for (int j = 0; j < skeleton->joints.count; j++)
        if (v3_distance_squared(point, skeleton->joints.items[j].position) < own)
            return false;
    return true;
}

static bool has_flesh_beyond(const evidence_t *evidence, const joint_t *leaf)
{
    const vec3 bone = v3_sub(leaf->position, evidence->skeleton->joints.items[leaf->parent].position);
    for (int p = 0; p < evidence->soup->point_count; p++) {
        const vec3 offset = v3_sub(evidence->soup->points[p], leaf->position);
        const float along = v3_dot(offset, bone);
        const bool ahead =
            along > BEYOND * v3_dot(bone, bone) && 2 * square(along) > v3_dot(offset, offset) * v3_dot(bone, bone);
        if (ahead && is_nearest_joint(evidence->skeleton, leaf, evidence->soup->points[p]))
            return true;
    }
    return false;
}

// Some rigs weight a foot to its IK goal, so a goal is only a control where an ordinary joint stands in its place.
static bool shadows_a_joint(const evidence_t *evidence, const joint_t *goal)
{
    for (int j = 0; j < evidence->skeleton->joints.count; j++) {
        const joint_t *other = &evidence->skeleton->joints.items[j];
        if (v3_distance(other->position, goal->position) < COINCIDENT * evidence->size &&
            !name_find_word(other->name, goal_words, NULL))
            return true;
    }
    return false;
}

// Named as a root, on the ground, and with no bone above it.
static bool is_ground_root(const evidence_t *evidence, int joint)
{
    const skeleton_t *skeleton = evidence->skeleton;
    const joint_t *joints = skeleton->joints.items;
    static const char *const root_words[] = {"root", "armature", "master", "reference", "origin", NULL};
    const bool on_top = joints[joint].parent < 0 || !joints[joints[joint].parent].deforms;
    return on_top && evidence->children[joint] && name_find_word(joints[joint].name, root_words, NULL) &&
           joints[joint].position.y - skeleton->ground < ON_GROUND * evidence->size;
}

static bool is_control(const evidence_t *evidence, int j)
{
    const joint_t *joint = &evidence->skeleton->joints.items[j];
    return name_find_word(joint->name, control_words, NULL) || is_ground_root(evidence, j) ||
           (name_find_word(joint->name, goal_words, NULL) && shadows_a_joint(evidence, joint));
}

static bool should_deform(const evidence_t *evidence, int j)
{
    const joint_t *joint = &evidence->skeleton->joints.items[j];
    if (joint->role.part != PART_NONE)
        return joint->role.part != PART_ROOT && (joint->role.use == USE_BONE || joint->role.use == USE_TWIST);
    if (evidence->weighted && evidence->weighted[j])
        return true;
    if (is_control(evidence, j))
        return false;
    const bool leaf = joint->parent >= 0 && !evidence->children[j];
    if (!evidence->weighted)
        return !leaf || !name_find_word(joint->name, marker_words, NULL) || has_flesh_beyond(evidence, joint);
    // The rig's maker left it without weight. Only a bone in the flesh, such as one that was added since, gets some.
    if (joint->parent < 0 || !evidence->skeleton->joints.items[joint->parent].deforms ||
        name_find_word(joint->name, goal_words, NULL))
        return false;
    return !leaf || (!name_find_word(joint->name, marker_words, NULL) && has_flesh_beyond(evidence, joint));
}

static bool continues(role_t child, role_t parent)
{
    return parent.part != PART_NONE && child.part == parent.part && child.use == USE_BONE &&
           child.digit == parent.digit && child.index == parent.index + 1;
}

// A bone ends at the next of its chain, or at its only child if that is a marker.
static void find_tips(skeleton_t *skeleton, const int *children)
{
    for (int j = 0; j < skeleton->joints.count; j++) {
        const joint_t *child = &skeleton->joints.items[j];
        if (child->parent < 0)
            continue;
        joint_t *parent = &skeleton->joints.items[child->parent];
        const bool lone_marker = child->role.part == PART_NONE && !child->deforms && !children[j] &&
                                 children[child->parent] == 1 && !name_find_word(child->name, control_words, NULL);
        if (lone_marker || child->role.use == USE_END || continues(child->role, parent->role))
            parent->tip = child->position;
    }
}

// An eye's tip marks its radius: that of what it moves now or, failing that, of the nearest skin.
static void measure_eye(joint_t *eye, int joint, const soup_t *soup, rig_weights_t weights)
{
    float nearest = INFINITY, held = 0;
    for (size_t p = 0; p < (size_t)soup->point_count; p++) {
        const float distance = v3_distance(soup->points[p], eye->position);
        nearest = lesser(nearest, distance);
        if (weights.joints[p * weights.width] == joint && weights.amounts[p * weights.width] > 0)
            held = greater(held, distance);
    }
    eye->tip = v3_step(eye->position, eye->axes[1], held > 0 ? held : nearest);
}

static joint_t adopted(const found_joint_t *found, bool leaf)
{
    joint_t joint = {.name = found->joint.name, .parent = found->joint.parent, .position = found->joint.position};
    joint.tip = leaf && found->marker_count ? found->markers[0] : joint.position;
    if (found->joint.role)
        (void)role_parse(found->joint.role, &joint.role);
    for (int axis = 0; axis < 3; axis++)
        joint.axes[axis] = quat_rotate(found->joint.rotation, v3(axis == 0, axis == 1, axis == 2));
    return joint;
}

skeleton_t adopt_skeleton(arena_t *arena, const found_skeleton_t *found, const soup_t *soup, rig_weights_t weights)
{
    vec3 low = soup->point_count ? soup->points[0] : v3(0, 0, 0), high = low;
    for (int p = 1; p < soup->point_count; p++) {
        low = v3_min(low, soup->points[p]);
        high = v3_max(high, soup->points[p]);
    }
    int *children = NEW(arena, int, found->joint_count);
    for (int j = 0; j < found->joint_count; j++)
        if (found->joints[j].joint.parent >= 0)
            children[found->joints[j].joint.parent]++;
    skeleton_t skeleton = {.up = v3(0, 1, 0), .forward = v3(0, 0, 1), .ground = low.y};
    for (int j = 0; j < found->joint_count; j++)
        PUSH(arena, skeleton.joints, adopted(&found->joints[j], !children[j]));
    const evidence_t evidence = {&skeleton, soup, weighted_joints(arena, found->joint_count, soup, weights), children,
                                 v3_largest(v3_sub(high, low))};
    bool any = false;
    for (int j = 0; j < found->joint_count; j++)
        any |= skeleton.joints.items[j].deforms = !found->joints[j].flattened && should_deform(&evidence, j);
    for (int j = 0; j < found->joint_count && !any; j++)
        skeleton.joints.items[j].deforms = !found->joints[j].flattened;
    find_tips(&skeleton, children);
    for (int j = 0; j < found->joint_count; j++)
        if (skeleton.joints.items[j].role.part == PART_EYE && soup->point_count)
            measure_eye(&skeleton.joints.items[j], j, soup, weights);
    return skeleton;
}

rig_joint_t *rig_joints_of(arena_t *arena, const skeleton_t *skeleton)
{
    rig_joint_t *joints = NEW(arena, rig_joint_t, skeleton->joints.count);
    for (int j = 0; j < skeleton->joints.count; j++) {
        const joint_t *joint = &skeleton->joints.items[j];
        joints[j] = (rig_joint_t){
            .name = arena_format(arena, "%s", joint->name),
            .role = joint->role.part == PART_NONE ? NULL : arena_format(arena, "%s", role_text(joint->role).text),
            .parent = joint->parent,
            .position = joint->position,
            .rotation = quat_from_axes(joint->axes[0], joint->axes[1], joint->axes[2]),
        };
    }
    return joints;
}
