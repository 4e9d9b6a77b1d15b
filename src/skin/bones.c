#include "skin/bones.h"

#include "body/joints.h"
#include "math/simd.h"

#include <assert.h>

#define NO_LENGTH 1e-3f

static bool is_bone(const joint_t *joint)
{
    return joint->deforms && joint->role.use != USE_TWIST && joint->role.part != PART_EYE;
}

// Whether the joint is a child that the bone might point at.
static bool leads_on_from(const joint_t *joint, const bone_t *bone)
{
    return joint->parent == bone->joint && joint->role.use != USE_TWIST && joint->role.use != USE_SOCKET;
}

// Points a bone at the child that carries on most nearly from its parent, and lies most in the middle of the others.
static void aim_at_child(const bones_t *bones, bone_t *bone, const skeleton_t *skeleton, const surface_t *surface,
                         const int *bone_of)
{
    const joint_t *joints = skeleton->joints.items;
    const bone_t *parent = bone->parent < 0 ? NULL : &bones->items[bone->parent];
    bone->along = parent ? parent->along : skeleton->up;
    if (parent && v3_distance(parent->head, bone->head) > NO_LENGTH)
        bone->along = v3_toward(parent->head, bone->head);
    vec3 middle = v3(0, 0, 0);
    for (int j = bone->joint + 1; j < skeleton->joints.count; j++)
        if (leads_on_from(&joints[j], bone))
            middle = v3_add(middle, v3_toward(joints[bone->joint].position, joints[j].position));
    const bool given = v3_distance(bone->head, bone->tail) > NO_LENGTH;
    const vec3 aim = given ? v3_toward(bone->head, bone->tail) : v3_step(bone->along, v3_unit(middle), 0.5f);
    float best = -INFINITY;
    for (int j = bone->joint + 1; j < skeleton->joints.count; j++) {
        const vec3 place = surface_from_world(surface, joints[j].position);
        const float score = v3_dot(v3_toward(bone->head, place), aim);
        if (!leads_on_from(&joints[j], bone) || v3_distance(place, bone->head) < NO_LENGTH || score <= best)
            continue;
        best = score;
        bone->heir = is_bone(&joints[j]) ? bone_of[j] : -1;
        bone->tail = given ? bone->tail : place;
    }
    if (v3_distance(bone->head, bone->tail) > NO_LENGTH)
        bone->along = v3_toward(bone->head, bone->tail);
}

static float flesh_ahead(const solid_t *solid, vec3 from, vec3 direction, float limit)
{
    float run = 0;
    while (run < limit && solid_contains(solid, v3_step(from, direction, run + solid->cell)))
        run += solid->cell / 2;
    return run;
}

// Of the directions that do not double back, the one with most flesh ahead, preferring to go straight on.
static void extend_leaf(bone_t *bone, const solid_t *solid, float limit)
{
    const vec3 straight = bone->along;
    float best = 0;
    for (int d = 0; d < 27; d++) {
        const int step[3] = {d % 3 - 1, d / 3 % 3 - 1, d / 9 - 1};
        const vec3 direction = d == 13 ? straight : v3_unit(v3((float)step[0], (float)step[1], (float)step[2]));
        const float run = flesh_ahead(solid, bone->head, direction, limit);
        const float score = run * (0.6f + v3_dot(direction, straight));
        if (score > best) {
            best = score;
            bone->along = direction;
            bone->tail = v3_step(bone->head, direction, 0.85f * run);
        }
    }
}

// A small bone in a large volume, such as one of a face's, must not run right through it. A head may be much longer
// than its neck, but then it is its parent's only child.
static float longest_leaf(const bones_t *bones, const bone_t *leaf)
{
    const bone_t *parent = leaf->parent < 0 ? NULL : &bones->items[leaf->parent];
    if (!parent || parent->child_count == 1)
        return 1;
    return (parent->child_count > 4 ? 0.2f : 2) * v3_distance(parent->head, leaf->head);
}

static void add_spur(bones_t *bones, int bone, vec3 from, vec3 to)
{
    spur_t *spur = &bones->spurs[bones->segment_count++ - bones->count];
    *spur = (spur_t){from, to, bone, bones->items[bone].spurs};
    bones->items[bone].spurs = spur;
}

static void add_spurs(arena_t *arena, bones_t *bones, const skeleton_t *skeleton, const surface_t *surface,
                      const int *bone_of)
{
    bones->spurs = NEW(arena, spur_t, bones->count + skeleton->claims.count);
    bones->segment_count = bones->count;
    for (int b = 0; b < bones->count; b++) {
        const bone_t *child = &bones->items[b];
        if (child->parent >= 0 && v3_distance(bones->items[child->parent].tail, child->head) > NO_LENGTH)
            add_spur(bones, child->parent, bones->items[child->parent].head, child->head);
    }
    for (int c = 0; c < skeleton->claims.count; c++) {
        const claim_t *claim = &skeleton->claims.items[c];
        const int joint = joint_with_role(skeleton, claim->bone);
        if (joint >= 0 && bone_of[joint] >= 0)
            add_spur(bones, bone_of[joint], surface_from_world(surface, claim->from),
                     surface_from_world(surface, claim->to));
    }
}

static void lay_out_columns(arena_t *arena, bones_t *bones)
{
    const int count = bones->segment_count;
    bones->columns = NEW(arena, float, 7 * count);
    for (int s = 0; s < count; s++) {
        const vec3 from = s < bones->count ? bones->items[s].head : bones->spurs[s - bones->count].from;
        const vec3 to = s < bones->count ? bones->items[s].tail : bones->spurs[s - bones->count].to;
        for (int axis = 0; axis < 3; axis++) {
            bones->columns[axis * count + s] = from.at[axis];
            bones->columns[(3 + axis) * count + s] = to.at[axis] - from.at[axis];
        }
        bones->columns[6 * count + s] = 1 / (v3_distance_squared(from, to) + 1e-12f);
    }
}

bones_t bones_of(arena_t *arena, const skeleton_t *skeleton, const surface_t *surface, const solid_t *solid)
{
    bones_t bones = {.items = NEW(arena, bone_t, skeleton->joints.count)};
    int *bone_of = NEW(arena, int, skeleton->joints.count); // the nearest at or above each joint
    for (int j = 0; j < skeleton->joints.count; j++) {
        const joint_t *joint = &skeleton->joints.items[j];
        const int parent = bone_of[j] = joint->parent < 0 ? -1 : bone_of[joint->parent];
        if (!is_bone(joint))
            continue;
        if (parent >= 0)
            bones.items[parent].child_count++;
        bone_of[j] = bones.count;
        bones.items[bones.count++] = (bone_t){.joint = j,
                                              .parent = parent,
                                              .heir = -1,
                                              .head = surface_from_world(surface, joint->position),
                                              .tail = surface_from_world(surface, joint->tip)};
    }
    assert(bones.count > 0);
    for (int b = 0; b < bones.count; b++) {
        bone_t *bone = &bones.items[b];
        aim_at_child(&bones, bone, skeleton, surface, bone_of);
        if (!bone->child_count && v3_distance(bone->head, bone->tail) <= NO_LENGTH)
            extend_leaf(bone, solid, longest_leaf(&bones, bone));
        bone->length = v3_distance(bone->head, bone->tail);
    }
    add_spurs(arena, &bones, skeleton, surface, bone_of);
    lay_out_columns(arena, &bones);
    return bones;
}

WIDE_VECTORS int bones_measure(const bones_t *bones, vec3 point, float *restrict squared)
{
    const int count = bones->segment_count;
    const float *restrict columns = bones->columns;
    for (int b = 0; b < count; b++) {
        const float x = point.x - columns[b], y = point.y - columns[count + b], z = point.z - columns[2 * count + b];
        const float dx = columns[3 * count + b], dy = columns[4 * count + b], dz = columns[5 * count + b];
        const float along = (x * dx + y * dy + z * dz) * columns[6 * count + b];
        const float t = (fabsf(along) - fabsf(along - 1) + 1) / 2; // clamped to [0, 1] without a branch
        squared[b] = square(x - t * dx) + square(y - t * dy) + square(z - t * dz);
    }
    for (int s = bones->count; s < count; s++) {
        const int bone = bones->spurs[s - bones->count].bone;
        squared[bone] = lesser(squared[bone], squared[s]);
    }
    int nearest = 0;
    float least = squared[0];
    for (int b = 1; b < bones->count; b++) {
        nearest = squared[b] < least ? b : nearest;
        least = lesser(squared[b], least);
    }
    return nearest;
}

vec3 bone_nearest(const bone_t *bone, vec3 point)
{
    vec3 nearest = segment_nearest(point, bone->head, bone->tail);
    for (const spur_t *spur = bone->spurs; spur; spur = spur->next) {
        const vec3 foot = segment_nearest(point, spur->from, spur->to);
        if (v3_distance_squared(foot, point) < v3_distance_squared(nearest, point))
            nearest = foot;
    }
    return nearest;
}
