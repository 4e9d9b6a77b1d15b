#include "body/twins.h"

#include "base/text.h"
#include "body/joints.h"
#include "body/words.h"

// The right twin of a joint whose role or name says that it is on the left, or -1.
static int declared_twin(arena_t *arena, const skeleton_t *skeleton, const joint_t *joint)
{
    static const char *const left_words[] = {"left", "l", NULL};
    if (joint->role.side == SIDE_LEFT) {
        role_t role = joint->role;
        role.side = SIDE_RIGHT;
        return joint_with_role(skeleton, role);
    }
    int length = 0;
    const char *word = name_find_word(joint->name, left_words, &length);
    if (!word)
        return -1;
    const char *name = arena_format(arena, "%.*s%s%s", (int)(word - joint->name), joint->name,
                                    length == 1 ? "r" : "right", word + length);
    for (int j = 0; j < skeleton->joints.count; j++)
        if (text_equal_any_case(skeleton->joints.items[j].name, name))
            return j;
    return -1;
}

static void pair_declared(arena_t *arena, const skeleton_t *skeleton, twins_t *twins)
{
    const joint_t *joints = skeleton->joints.items;
    vec3 across = v3(0, 0, 0), centre = across;
    int pairs = 0;
    for (int j = 0; j < skeleton->joints.count; j++) {
        const int twin = declared_twin(arena, skeleton, &joints[j]);
        if (twin < 0)
            continue;
        twins->twin_of[j] = twin;
        twins->twin_of[twin] = j;
        across = v3_add(across, v3_sub(joints[j].position, joints[twin].position));
        centre = v3_lerp(centre, v3_lerp(joints[j].position, joints[twin].position, 0.5f), 1.0f / (float)++pairs);
    }
    if (v3_length(across) > 0) {
        twins->left = v3_unit(across);
        twins->middle = v3_dot(centre, twins->left);
    }
}

// Among the unpaired children of its parent's twin, itself included, the one nearest to its mirror image.
static int placed_twin(const skeleton_t *skeleton, const twins_t *twins, int joint, float tolerance)
{
    const joint_t *joints = skeleton->joints.items;
    const vec3 image = twins_reflect(twins, joints[joint].position);
    const int parent = joints[joint].parent < 0 ? -1 : twins->twin_of[joints[joint].parent];
    int best = joint;
    for (int j = joint; j < skeleton->joints.count; j++)
        if (joints[j].parent == parent && twins->twin_of[j] == j &&
            v3_distance(joints[j].position, image) < tolerance) {
            tolerance = v3_distance(joints[j].position, image);
            best = j;
        }
    return best;
}

twins_t find_twins(arena_t *arena, const skeleton_t *skeleton, float middle_x, float tolerance)
{
    twins_t twins = {NEW(arena, int, skeleton->joints.count), v3(1, 0, 0), middle_x};
    for (int j = 0; j < skeleton->joints.count; j++)
        twins.twin_of[j] = j;
    pair_declared(arena, skeleton, &twins);
    for (int j = 0; j < skeleton->joints.count; j++)
        if (twins.twin_of[j] == j) {
            twins.twin_of[j] = placed_twin(skeleton, &twins, j, tolerance);
            twins.twin_of[twins.twin_of[j]] = j;
        }
    return twins;
}
