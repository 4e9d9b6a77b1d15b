// The tree of an armature's bones.
#include "body/foreign/armature.h"

// A chain goes on through the child that reaches farthest, unless that is a lone bone with a prop on it.
static float claim_to_lead(const bone_t *bones, int bone)
{
    const bone_t *own = &bones[bone];
    const float reach = own->child < 0 ? 0.3f * own->reach : own->reach;
    return (v3_distance(own->position, bones[own->parent].position) + reach) * (own->cue.part == PART_EXTRA ? 0.3f : 1);
}

static void add_child(bone_t *bones, int bone)
{
    int *place = &bones[bones[bone].parent].child;
    while (*place >= 0 && claim_to_lead(bones, *place) > claim_to_lead(bones, bone))
        place = &bones[*place].sibling;
    bones[bone].sibling = *place;
    *place = bone;
}

static void list_parents_first(armature_t *armature)
{
    bone_t *bones = armature->bones;
    armature->order_count = 0;
    for (int j = 0; j < armature->count; j++)
        bones[j].child = bones[j].sibling = -1;
    for (int j = 0; j < armature->count; j++) {
        if (bones[j].duty != DUTY_BONE)
            continue;
        bones[j].depth = 0;
        if (bones[j].parent < 0) {
            armature->order[armature->order_count++] = j;
            continue;
        }
        bones[j].sibling = bones[bones[j].parent].child;
        bones[bones[j].parent].child = j;
    }
    for (int i = 0; i < armature->order_count; i++)
        for (int child = bones[armature->order[i]].child; child >= 0; child = bones[child].sibling) {
            bones[child].depth = bones[armature->order[i]].depth + 1;
            armature->order[armature->order_count++] = child;
        }
}

void armature_link(armature_t *armature)
{
    bone_t *bones = armature->bones;
    list_parents_first(armature);
    for (int j = 0; j < armature->count; j++)
        bones[j].child = bones[j].sibling = -1;
    for (int i = armature->order_count - 1; i >= 0; i--) {
        bone_t *bone = &bones[armature->order[i]];
        vec3 sum = bone->child < 0 ? v3_lerp(bone->position, bone->tip, 0.5f) : bone->position;
        bone->count = 1;
        bone->load = bone->flesh;
        for (int child = bone->child; child >= 0; child = bones[child].sibling) {
            bone->count += bones[child].count;
            bone->load += bones[child].load;
            sum = v3_step(sum, bones[child].centre, (float)bones[child].count);
        }
        bone->centre = v3_scale(sum, 1 / (float)bone->count);
        bone->reach = bone->child < 0
                          ? v3_distance(bone->position, bone->tip)
                          : v3_distance(bone->position, bones[bone->child].position) + bones[bone->child].reach;
        if (bone->parent >= 0)
            add_child(bones, armature->order[i]);
    }
}

int common_bone(const armature_t *armature, int a, int b)
{
    while (a != b && a >= 0 && b >= 0)
        if (armature->bones[a].depth > armature->bones[b].depth)
            a = armature->bones[a].parent;
        else
            b = armature->bones[b].parent;
    return a == b ? a : -1;
}

int farthest_bone(const armature_t *armature, int bone)
{
    while (armature->bones[bone].child >= 0)
        bone = armature->bones[bone].child;
    return bone;
}

int bones_between(const armature_t *armature, int from, int to, int *path)
{
    const bone_t *bones = armature->bones;
    const int top = common_bone(armature, from, to);
    int count = 0;
    for (; from != top; from = bones[from].parent)
        path[count++] = from;
    count += 1 + bones[to].depth - bones[top].depth;
    for (int i = count - 1; to != bones[top].parent; to = bones[to].parent)
        path[i--] = to;
    return count;
}
