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

// From a joint to the end of its bone, in its own frame: to its children's middle, or else to its tip.
static vec3 bone_reach(arena_t *arena, const document_t *document, const known_rig_t *rig, int node)
{
    vec3 sum = v3(0, 0, 0), tip = sum;
    int children = 0;
    const mat4 world = tree_of(arena, document).world[node];
    mat4 inverse;
    mat4_invert(&world, &inverse);
    for (int j = 0; j < rig->found.joint_count; j++) {
        const int own = rig->found.joints[j].node;
        if (own == node)
            tip = mat4_point(&inverse, rig->skeleton.joints.items[j].tip);
        if (document->nodes.items[own].parent == node && rig->skeleton.joints.items[j].role.digit) {
            sum = v3_add(sum, document->nodes.items[own].local.translation);
            children++;
        }
    }
    const transform_t *local = &document->nodes.items[node].local;
    const vec3 onward = quat_rotate(quat_inverse(local->rotation), local->translation);
    tip = children ? v3_scale(sum, 1 / (float)children) : tip;
    return v3_length(tip) > 0.01f * v3_length(onward) ? tip : onward;
}

// `upper` is the limb's first bone. Its digits pass to a new hand or foot. Returns whether a bone was added.
static bool complete_limb(writing_t *writing, document_t *document, const known_rig_t *rig, humanoid_t *humanoid,
                          int upper)
{
    static const float WRIST = 0.8f; // of the way along the last bone; a knee or an elbow lies half way to that
    arena_t *arena = writing->arena;
    const int last = upper + 2;
    if (humanoid->nodes[last] >= 0)
        return false;
    const int first = humanoid->nodes[upper + 1] < 0 ? upper + 1 : last, parent = humanoid->nodes[first - 1];
    const vec3 offset = v3_scale(bone_reach(arena, document, rig, parent), WRIST);
    for (int bone = first; bone <= last; bone++) {
        const char *name = bone_name(arena, bone, VRM_VERSION_1);
        humanoid->nodes[bone] = add_child(arena, document, name, humanoid->nodes[bone - 1],
                                          v3_scale(offset, 1 / (float)(last - first + 1)));
        findings_add(writing->findings, SEVERITY_WARNING, "bone_added", "`sinew rig` makes a rig that bends there",
                     "VRM requires a %s and the rig has none, so one was added with no weight", name);
    }
    for (int j = 0; j < rig->found.joint_count; j++) {
        const int node = rig->found.joints[j].node;
        if (document->nodes.items[node].parent == parent && rig->skeleton.joints.items[j].role.digit) {
            document->nodes.items[node].parent = humanoid->nodes[last];
            shift_node(arena, document, node, v3_scale(offset, -1));
        }
    }
    return true;
}

void humanoid_complete_limbs(writing_t *writing, document_t *document, const known_rig_t *rig, humanoid_t *humanoid)
{
    bool added = false;
    for (int side = BONE_LEFT; side < BONE_COUNT; side += LIMB_COUNT) {
        added |= complete_limb(writing, document, rig, humanoid, side + LIMB_UPPER_LEG);
        added |= complete_limb(writing, document, rig, humanoid, side + LIMB_UPPER_ARM);
    }
    if (added)
        humanoid_fill(document, rig, humanoid);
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
