#include "body/bone_chain.h"

#include "body/joints.h"

float bone_span(const joint_t *joint)
{
    return v3_distance(joint->position, joint->tip);
}

bone_chain_t bone_chain_of(const skeleton_t *skeleton, role_t role)
{
    bone_chain_t chain = {.count = 0};
    role.use = USE_BONE;
    for (role.index = 0; role.index < LONGEST_CHAIN; role.index++) {
        const int j = joint_with_role(skeleton, role);
        if (j < 0 || (chain.count && j == chain.joints[chain.count - 1]))
            break;
        chain.joints[chain.count++] = j;
        chain.ends[chain.count] = chain.ends[chain.count - 1] + bone_span(&skeleton->joints.items[j]);
    }
    return chain;
}

vec3 bone_chain_point(const skeleton_t *skeleton, const bone_chain_t *chain, float share)
{
    const float length = share * chain->ends[chain->count];
    int k = 0;
    while (k + 1 < chain->count && chain->ends[k + 1] <= length)
        k++;
    const joint_t *bone = &skeleton->joints.items[chain->joints[k]];
    return v3_step(bone->position, v3_toward(bone->position, bone->tip), length - chain->ends[k]);
}

snake_t snake_of(arena_t *arena, const skeleton_t *skeleton)
{
    static const part_t parts[] = {PART_HEAD, PART_NECK, PART_SPINE, PART_TAIL};
    snake_t snake = {.skeleton = *skeleton};
    joint_t *joints = COPY(arena, joint_t, skeleton->joints.items, skeleton->joints.count);
    snake.skeleton.joints.items = joints;
    bone_chain_t *whole = &snake.chain;
    for (int p = 0; p < COUNT_OF(parts); p++) {
        const bone_chain_t part = bone_chain_of(skeleton, (role_t){.part = parts[p]});
        for (int k = 0; k < part.count && whole->count < LONGEST_CHAIN; k++)
            whole->joints[whole->count++] = part.joints[parts[p] == PART_TAIL ? k : part.count - 1 - k];
    }
    for (int k = 0; k < whole->count; k++) {
        joint_t *joint = &joints[whole->joints[k]];
        joint->tip = k + 1 < whole->count ? joints[whole->joints[k + 1]].position : joint->tip;
        whole->ends[k + 1] = whole->ends[k] + bone_span(joint);
    }
    return snake;
}
