// Reshapes a document where glTF's rules for skins and joints are looser than FBX's.
#include "doc/placement.h"
#include "io/fbx/writer.h"

bool fbx_shows_faces(const document_t *document, const node_t *node)
{
    const mesh_t *mesh = node->mesh >= 0 ? &document->meshes.items[node->mesh] : NULL;
    for (int p = 0; mesh && p < mesh->primitive_count; p++)
        if (primitive_triangle_count(&mesh->primitives[p]))
            return true;
    return false;
}

// A file with no mesh is motion alone, and all that moves in it is a joint, with what hangs below.
const bool *fbx_find_joints(arena_t *arena, const document_t *document, const tree_t *tree)
{
    bool *joints = nodes_in_skins(arena, document), *below_joint = NEW(arena, bool, document->nodes.count);
    const bool *moving = nodes_in_clips(arena, document);
    for (int i = 0; i < tree->count; i++) {
        const int n = tree->order[i], parent = document->nodes.items[n].parent;
        below_joint[n] = parent >= 0 && (joints[parent] || below_joint[parent]);
        joints[n] |= document->nodes.items[n].role || (!document->meshes.count && (moving[n] || below_joint[n]));
    }
    for (int i = tree->count - 1; i >= 0; i--) {
        const int n = tree->order[i], parent = document->nodes.items[n].parent;
        if (joints[n] && parent >= 0 && below_joint[parent])
            joints[parent] = true;
    }
    return joints;
}

// Moves a node's mesh, with its skin and its morph channels, to a new node.
static void hand_over_mesh(arena_t *arena, document_t *document, int from, int parent)
{
    node_t *old = &document->nodes.items[from];
    node_t holder = node_plain(arena_format(arena, "%s_mesh", old->name ? old->name : "node"));
    holder.parent = parent;
    holder.mesh = old->mesh;
    holder.skin = old->skin;
    holder.morph_weights = old->morph_weights;
    old->mesh = old->skin = -1;
    old->morph_weights = NULL;
    const int to = document_add_node(arena, document, holder);
    for (int i = 0; i < document->clips.count; i++) {
        clip_t *clip = &document->clips.items[i];
        channel_t *channels = COPY(arena, channel_t, clip->channels, clip->channel_count);
        for (int c = 0; c < clip->channel_count; c++)
            if (channels[c].node == from && channels[c].path == PATH_MORPH_WEIGHTS)
                channels[c].node = to;
        clip->channels = channels;
    }
}

static mesh_t move_with_weights(arena_t *arena, const mesh_t *mesh, const mat4 *matrix)
{
    mesh_t moved = place_mesh(arena, &(placement_t){.whole = *matrix}, mesh);
    primitive_t *primitives = COPY(arena, primitive_t, moved.primitives, moved.primitive_count);
    for (int p = 0; p < mesh->primitive_count; p++) {
        const attributes_t old = mesh->primitives[p].attributes;
        for (int a = 0; a < old.count; a++)
            if (!attributes_find(primitives[p].attributes, old.items[a].name))
                primitives[p].attributes =
                    attributes_with(arena, primitives[p].attributes, old.items[a].name, old.items[a].values);
    }
    moved.primitives = primitives;
    return moved;
}

// Where a skin that rests in another pose is best bound: as its highest joint holds it, unless that is only a pose.
static mat4 posed_bind_space(const skin_t *skin, const tree_t *tree, const placement_t *placement)
{
    const double same_size = 1e-3;
    int top = 0;
    for (int j = 1; j < skin->joint_count; j++)
        if (tree->depth[skin->joints[j]] < tree->depth[skin->joints[top]])
            top = j;
    return fabs(mat4_determinant(&placement->joints[top]) - 1) < same_size ? MAT4_IDENTITY : placement->joints[top];
}

// glTF may bind in any space, where FBX's bind pose is in the world's.
static void bind_in_world(arena_t *arena, document_t *document, const tree_t *tree, int n)
{
    node_t *node = &document->nodes.items[n];
    skin_t skin = document->skins.items[node->skin];
    const placement_t placement = placement_of(arena, document, tree, n);
    const mat4 space = placement.joints ? posed_bind_space(&skin, tree, &placement) : placement.whole;
    mat4 back;
    if (mat4_is_identity(&space) || !mat4_invert(&space, &back))
        return;
    float *binds = NEW(arena, float, 16 * skin.joint_count);
    for (int j = 0; j < skin.joint_count; j++) {
        const mat4 old = skin_inverse_bind(&skin, j), bind = mat4_multiply(&old, &back);
        for (int i = 0; i < 16; i++)
            binds[16 * j + i] = (float)bind.at[i];
    }
    skin.inverse_binds = array_of(arena, SCALAR_F32, binds, skin.joint_count, 16);
    PUSH(arena, document->skins, skin);
    PUSH(arena, document->meshes, move_with_weights(arena, &document->meshes.items[node->mesh], &space));
    node->skin = document->skins.count - 1;
    node->mesh = document->meshes.count - 1;
}

const document_t *fbx_arrange(arena_t *arena, const document_t *document)
{
    document_t *result = document_derive(arena, document);
    const int count = document->nodes.count;
    const tree_t tree = tree_of(arena, document);
    const bool *joints = fbx_find_joints(arena, document, &tree), *moving = nodes_in_clips(arena, document);
    bool *at_origin = NEW(arena, bool, count), *has_children = NEW(arena, bool, count + 1) + 1;
    for (int n = 0; n < count; n++)
        has_children[document->nodes.items[n].parent] = true;
    for (int i = 0; i < tree.count; i++) {
        const int n = tree.order[i];
        const node_t *node = &document->nodes.items[n];
        at_origin[n] = (node->parent < 0 || at_origin[node->parent]) && mat4_is_identity(&tree.world[n]) &&
                       !moving[n] && !joints[n];
        if (node->mesh < 0 || !tree.shown[n])
            continue;
        const bool skinned = node->skin >= 0 && fbx_shows_faces(document, node);
        if (skinned)
            bind_in_world(arena, result, &tree, n);
        if (joints[n] || (skinned && !at_origin[n] && (has_children[n] || moving[n]))) {
            hand_over_mesh(arena, result, n, skinned ? -1 : n);
        } else if (skinned && !at_origin[n]) {
            result->nodes.items[n].parent = -1;
            result->nodes.items[n].local = TRANSFORM_IDENTITY;
        }
    }
    int *roots = NEW(arena, int, result->nodes.count), root_count = 0;
    for (int n = 0; n < result->nodes.count; n++)
        if (result->nodes.items[n].parent < 0 && (n >= count || tree.shown[n]))
            roots[root_count++] = n;
    result->scenes.items[result->scene].roots = roots;
    result->scenes.items[result->scene].root_count = root_count;
    return result;
}
