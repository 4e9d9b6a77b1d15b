// Reshapes a document where glTF's rules for skins and joints are looser than FBX's.
#include "doc/placement.h"
#include "doc/transform.h"
#include "io/fbx/writer.h"

static const double SAME_VOLUME = 1e-2; // as a share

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

static const bool *joints_with_weight(arena_t *arena, const skin_t *skin, const mesh_t *mesh)
{
    bool *weighted = NEW(arena, bool, skin->joint_count);
    for (int p = 0; p < mesh->primitive_count; p++) {
        if (mesh_repeats_vertices(mesh, p))
            continue;
        arena_t *scratch = arena_open(arena);
        const influences_t weights = influences_read(scratch, &mesh->primitives[p]);
        for (size_t slot = 0; slot < (size_t)weights.vertex_count * (size_t)weights.width; slot++)
            weighted[weights.joints[slot]] |= weights.amounts[slot] > 0;
        arena_close(scratch);
    }
    return weighted;
}

// What a joint does to the mesh at rest.
static mat4 hold_of(const skin_t *skin, const tree_t *tree, int joint)
{
    const mat4 inverse = skin_inverse_bind(skin, joint);
    return mat4_multiply(&tree->world[skin->joints[joint]], &inverse);
}

static int highest_joint(const skin_t *skin, const tree_t *tree, const bool *among)
{
    int top = 0;
    for (int j = 1; j < skin->joint_count; j++)
        if (among[j] && (!among[top] || tree->depth[skin->joints[j]] < tree->depth[skin->joints[top]]))
            top = j;
    return top;
}

static bool same_size(const mat4 *a, const mat4 *b)
{
    return fabs(mat4_determinant(a) - mat4_determinant(b)) <= SAME_VOLUME * fabs(mat4_determinant(b));
}

static void store_matrix(float *values, const mat4 *matrix)
{
    for (int i = 0; i < 16; i++)
        values[i] = (float)matrix->at[i];
}

// A joint that moves no vertex may have any bind matrix, as in Sketchfab's files, and mislead importers that build
// bones from those. Gives the node a skin of its own, in which such a joint is bound where it rests, and returns its
// matrices. `hold` gets that of the highest joint with weight.
static float *bind_idle_joints(arena_t *arena, document_t *document, const tree_t *tree, node_t *node, mat4 *hold)
{
    skin_t skin = document->skins.items[node->skin];
    const bool *weighted = joints_with_weight(arena, &skin, &document->meshes.items[node->mesh]);
    *hold = hold_of(&skin, tree, highest_joint(&skin, tree, weighted));
    float *binds = NEW(arena, float, 16 * skin.joint_count);
    for (int j = 0; j < skin.joint_count; j++) {
        mat4 bind = skin_inverse_bind(&skin, j), back;
        const mat4 own = hold_of(&skin, tree, j);
        if (!weighted[j] && !same_size(&own, hold) && mat4_invert(&tree->world[skin.joints[j]], &back))
            bind = mat4_multiply(&back, hold);
        store_matrix(binds + 16 * j, &bind);
    }
    skin.inverse_binds = array_of(arena, SCALAR_F32, binds, skin.joint_count, 16);
    PUSH(arena, document->skins, skin);
    node->skin = document->skins.count - 1;
    return binds;
}

// glTF may bind in any space, where FBX's bind pose is in the world's. For a skin that rests in another pose, a move
// or a turn of its highest joint may be part of that pose, but a change of size is not.
static void bind_in_world(arena_t *arena, document_t *document, const tree_t *tree, int n)
{
    node_t *node = &document->nodes.items[n];
    mat4 hold, back;
    float *binds = bind_idle_joints(arena, document, tree, node, &hold);
    const placement_t placement = placement_of(arena, document, tree, n);
    if (placement.joints && same_size(&hold, &MAT4_IDENTITY))
        return;
    const mat4 space = placement.joints ? hold : placement.whole;
    if (mat4_is_identity(&space) || !mat4_invert(&space, &back))
        return;
    const skin_t *skin = &document->skins.items[node->skin];
    for (int j = 0; j < skin->joint_count; j++) {
        const mat4 old = skin_inverse_bind(skin, j), bind = mat4_multiply(&old, &back);
        store_matrix(binds + 16 * j, &bind);
    }
    PUSH(arena, document->meshes, mesh_transform(arena, &document->meshes.items[node->mesh], space));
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
