#include "io/vrm/avatar.h"

#include "doc/influences.h"

// A bone that moves no vertex may be in no skin, and would not count as a joint.
static void skin_all_bones(arena_t *arena, document_t *document, const humanoid_t *humanoid)
{
    const tree_t tree = tree_of(arena, document);
    const bool *is_joint = nodes_in_skins(arena, document);
    bool *wanted = NEW(arena, bool, tree.count + 1) + 1;
    for (int b = 0; b < BONE_COUNT; b++)
        wanted[humanoid->nodes[b]] = true;
    const json_t *springs = json_get(extension_of(document->source, "VRMC_springBone"), "springs");
    for (int s = 0; s < json_count(springs); s++)
        for (int j = 0; j < json_count(json_get(json_at(springs, s), "joints")); j++)
            wanted[index_below(json_get(json_at(json_get(json_at(springs, s), "joints"), j), "node"), tree.count)] =
                true;
    skin_t *skin = &document->skins.items[0];
    int *joints = NEW(arena, int, skin->joint_count + tree.count), count = skin->joint_count;
    memcpy(joints, skin->joints, (size_t)count * sizeof *joints);
    for (int n = 0; n < tree.count && count < MOST_SKIN_JOINTS; n++)
        if (wanted[n] && !is_joint[n] && tree.root[n] == tree.root[joints[0]])
            joints[count++] = n;
    if (count == skin->joint_count)
        return;
    float *binds = NEW(arena, float, 16 * count);
    for (int j = 0; j < count; j++) {
        mat4 bind;
        if (j < skin->joint_count)
            bind = skin_inverse_bind(skin, j);
        else
            mat4_invert(&tree.world[joints[j]], &bind);
        for (int i = 0; i < 16; i++)
            binds[16 * j + i] = (float)bind.at[i];
    }
    *skin = (skin_t){skin->name, joints, array_of(arena, SCALAR_F32, binds, count, 16), count, -1, skin->source};
}

document_t *vrm_adopt(reading_t *reading, document_t *document)
{
    arena_t *arena = reading->arena;
    const bool is_old = extension_of(document->source, "VRM") && !extension_of(document->source, "VRMC_vrm");
    if (is_old)
        avatar_upgrade(reading, document);
    const json_t *vrm = extension_of(document->source, "VRMC_vrm");
    vrm = vrm ? vrm : extension_of(document->source, "VRMC_vrm_animation");
    bool refers = vrm || extension_of(document->source, "VRMC_springBone"), has_roles = false;
    for (int n = 0; n < document->nodes.count; n++) {
        refers |= extension_of(document->nodes.items[n].source, "VRMC_node_constraint") != NULL;
        has_roles |= document->nodes.items[n].role != NULL;
    }
    if (!refers)
        return document;
    const humanoid_t humanoid = humanoid_read(arena, document, vrm);
    if (!has_roles)
        humanoid_give_roles(arena, document, &humanoid);
    if (document->skins.count)
        skin_all_bones(arena, document, &humanoid);
    mark_origin(arena, document);
    return is_old ? turn_about(arena, document) : document;
}
