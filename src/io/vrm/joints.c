// The changes that VRM asks of a hierarchy. None moves a vertex against another.
#include "io/vrm/avatar.h"

#include "doc/transform.h"

bool node_is_under(const document_t *document, int node, int ancestor)
{
    while (node >= 0 && node != ancestor)
        node = document->nodes.items[node].parent;
    return node >= 0;
}

static int add_child(arena_t *arena, document_t *document, const char *name, int parent, vec3 offset)
{
    node_t node = node_plain(name);
    node.parent = parent;
    node.local.translation = offset;
    return document_add_node(arena, document, node);
}

int add_tail_node(arena_t *arena, document_t *document, int parent, vec3 offset)
{
    const char *name = document->nodes.items[parent].name;
    return add_child(arena, document, arena_format(arena, "%s_end", name ? name : "spring"), parent, offset);
}

static void shift_node(arena_t *arena, document_t *document, int node, vec3 shift)
{
    vec3 *translation = &document->nodes.items[node].local.translation;
    *translation = v3_add(*translation, shift);
    for (int c = 0; c < document->clips.count; c++) {
        clip_t *clip = &document->clips.items[c];
        channel_t *channels = COPY(arena, channel_t, clip->channels, clip->channel_count);
        for (channel_t *channel = channels; channel < channels + clip->channel_count; channel++) {
            if (channel->node != node || channel->path != PATH_TRANSLATION)
                continue;
            float *values = array_copy_floats(arena, channel->values);
            for (int i = 0; i < 3 * channel->values->count; i++)
                if (channel->interpolation != INTERPOLATE_CUBIC || i / 3 % 3 == 1)
                    values[i] += shift.at[i % 3];
            channel->values = array_replace(arena, channel->values, values);
        }
        clip->channels = channels;
    }
}

// Half way from the bone below it to the next joint on the way to the head.
static void insert_bone(arena_t *arena, document_t *document, humanoid_t *humanoid, int bone)
{
    int below = bone - 1;
    while (humanoid->nodes[below] < 0)
        below--;
    const int parent = humanoid->nodes[below], count = document->nodes.count;
    const int carried[] = {humanoid->nodes[BONE_HEAD], humanoid->nodes[BONE_LEFT + LIMB_HAND],
                           humanoid->nodes[BONE_RIGHT + LIMB_HAND]};
    int next = carried[0];
    while (next >= 0 && document->nodes.items[next].parent != parent)
        next = document->nodes.items[next].parent;
    if (next < 0)
        return;
    const vec3 offset = v3_scale(document->nodes.items[next].local.translation, 0.5f);
    humanoid->nodes[bone] = add_child(arena, document, bone_name(arena, bone, VRM_VERSION_1), parent, offset);
    for (int n = 0; n < count; n++)
        for (int i = 0; i < (bone == BONE_NECK ? 1 : COUNT_OF(carried)); i++)
            if (document->nodes.items[n].parent == parent && node_is_under(document, carried[i], n)) {
                document->nodes.items[n].parent = humanoid->nodes[bone];
                shift_node(arena, document, n, v3_scale(offset, -1));
            }
}

void humanoid_complete(arena_t *arena, document_t *document, humanoid_t *humanoid, vrm_version_t version)
{
    static const int BONES[] = {BONE_SPINE, BONE_CHEST, BONE_NECK};
    for (int i = 0; i < (version == VRM_VERSION_0 ? COUNT_OF(BONES) : 1); i++)
        if (humanoid->nodes[BONES[i]] < 0 && humanoid->nodes[BONE_HIPS] >= 0)
            insert_bone(arena, document, humanoid, BONES[i]);
}

// `changes` take a point from each node's old frame to its new one.
static void rebind(arena_t *arena, skin_t *skin, const mat4 *changes)
{
    float *values = NEW(arena, float, 16 * skin->joint_count);
    for (int j = 0; j < skin->joint_count; j++) {
        const mat4 old = skin_inverse_bind(skin, j), bind = mat4_multiply(&changes[skin->joints[j]], &old);
        for (int i = 0; i < 16; i++)
            values[16 * j + i] = (float)bind.at[i];
    }
    skin->inverse_binds = array_of(arena, SCALAR_F32, values, skin->joint_count, 16);
}

// A node with a rigid mesh, a camera or a light keeps its frame.
static void level_joints(arena_t *arena, document_t *document)
{
    const tree_t tree = tree_of(arena, document);
    const document_t *before = document_derive(arena, document);
    mat4 *inverses = NEW(arena, mat4, tree.count + 1) + 1, *changes = NEW(arena, mat4, tree.count);
    inverses[-1] = MAT4_IDENTITY;
    for (int i = 0; i < tree.count; i++) {
        const int n = tree.order[i];
        const node_t *node = &before->nodes.items[n];
        const bool keeps = (node->mesh >= 0 && node->skin < 0) || node->camera >= 0 ||
                           extension_of(node->source, "KHR_lights_punctual");
        mat4 world = keeps ? tree.world[n] : MAT4_IDENTITY;
        memcpy(&world.at[12], &tree.world[n].at[12], 3 * sizeof(double));
        mat4_invert(&world, &inverses[n]);
        changes[n] = mat4_multiply(&inverses[n], &tree.world[n]);
        const mat4 local = mat4_multiply(&inverses[node->parent], &world);
        node_set_matrix(arena, document, n, &local);
    }
    scenes_follow(arena, document, before);
    for (int s = 0; s < document->skins.count; s++)
        rebind(arena, &document->skins.items[s], changes);
}

document_t *turn_about(arena_t *arena, const document_t *document)
{
    document_t *turned = document_transform(arena, document, (similarity_t){.scale = 1, .rotation = {{0, 1, 0, 0}}});
    if (!turned->clips.count)
        level_joints(arena, turned);
    return turned;
}
