// Reads the skeleton and the weights that a document has.
#include "doc/rig.h"

#include "doc/influences.h"
#include "doc/tree.h"

static bool *find_shown_joints(arena_t *arena, const document_t *document, const tree_t *tree)
{
    bool *is_joint = NEW(arena, bool, tree->count), *in_use = NEW(arena, bool, document->skins.count);
    for (int n = 0; n < tree->count; n++)
        if (tree->shown[n] && document->nodes.items[n].skin >= 0)
            in_use[document->nodes.items[n].skin] = true;
    for (int s = 0; s < document->skins.count; s++) {
        const skin_t *skin = &document->skins.items[s];
        for (int j = 0; (in_use[s] || tree->shown[skin->joints[0]]) && j < skin->joint_count; j++)
            is_joint[skin->joints[j]] = true;
    }
    return is_joint;
}

static found_joint_t describe_joint(arena_t *arena, const node_t *node, int index, const mat4 *world, int parent)
{
    transform_t outer;
    quat inner;
    mat4 inverse;
    mat4_split(world, &outer, &inner);
    return (found_joint_t){.joint = {.name = node->name ? node->name : arena_format(arena, "node%d", index),
                                     .role = node->role,
                                     .parent = parent,
                                     .position = outer.translation,
                                     .rotation = quat_unit(quat_multiply(outer.rotation, inner))},
                           .node = index,
                           .flattened = !mat4_invert(world, &inverse)};
}

found_skeleton_t document_skeleton(arena_t *arena, const document_t *document)
{
    arena_t *scratch = arena_open(arena);
    const tree_t tree = tree_of(scratch, document);
    const bool *is_joint = find_shown_joints(scratch, document, &tree);
    int *nearest = NEW(scratch, int, tree.count + 1) + 1; // joint at or above each node
    nearest[-1] = -1;
    LIST(found_joint_t) joints = {0};
    typedef LIST(vec3) markers_t;
    markers_t *markers = NEW(scratch, markers_t, tree.count);
    for (int i = 0; i < tree.count; i++) {
        const int n = tree.order[i];
        const node_t *node = &document->nodes.items[n];
        nearest[n] = is_joint[n] ? joints.count : nearest[node->parent];
        if (is_joint[n])
            PUSH(arena, joints, describe_joint(arena, node, n, &tree.world[n], nearest[node->parent]));
        else if (node->parent >= 0 && is_joint[node->parent] && node->mesh < 0 && node->camera < 0)
            PUSH(arena, markers[node->parent], mat4_translation(&tree.world[n]));
    }
    if (joints.count > MOST_SKIN_JOINTS)
        fail(arena_context(arena), FAILURE_LIMIT, "the skins have %d joints, and one can hold %d; split the model",
             joints.count, MOST_SKIN_JOINTS);
    for (int j = 0; j < joints.count; j++) {
        joints.items[j].markers = markers[joints.items[j].node].items;
        joints.items[j].marker_count = markers[joints.items[j].node].count;
    }
    arena_close(scratch);
    return (found_skeleton_t){joints.items, joints.count};
}

// For each node, the joint at or above it, or -1.
static const int *nearest_joints(arena_t *arena, const document_t *document, const found_skeleton_t *skeleton)
{
    const tree_t tree = tree_of(arena, document);
    int *nearest = NEW(arena, int, tree.count + 1) + 1;
    for (int n = -1; n < tree.count; n++)
        nearest[n] = -1;
    for (int j = 0; j < skeleton->joint_count; j++)
        nearest[skeleton->joints[j].node] = j;
    for (int i = 0; i < tree.count; i++)
        if (nearest[tree.order[i]] < 0)
            nearest[tree.order[i]] = nearest[document->nodes.items[tree.order[i]].parent];
    return nearest;
}

static void copy_heaviest(influences_t from, const skin_t *skin, const int *nearest, influences_t to, int first_point)
{
    for (size_t v = 0; v < (size_t)from.vertex_count; v++) {
        uint16_t *joints = from.joints + v * (size_t)from.width;
        float *amounts = from.amounts + v * (size_t)from.width;
        const int used = clamp_int(influences_tidy_row(joints, amounts, from.width), 0, to.width);
        const size_t row = (v + (size_t)first_point) * (size_t)to.width;
        for (int k = 0; k < used; k++) {
            to.joints[row + (size_t)k] = (uint16_t)nearest[skin->joints[joints[k]]];
            to.amounts[row + (size_t)k] = amounts[k];
        }
    }
}

rig_weights_t document_weights(arena_t *arena, const document_t *document, const gathered_t *gathered,
                               const found_skeleton_t *skeleton)
{
    const influences_t all = influences_create(arena, gathered->soup.point_count, RIG_MOST_INFLUENCES);
    arena_t *scratch = arena_open(arena);
    const int *nearest = nearest_joints(scratch, document, skeleton);
    for (int s = 0; s < gathered->span_count; s++) {
        const span_t *span = &gathered->spans[s];
        const mesh_t *mesh = &document->meshes.items[span->mesh];
        const int skin = document->nodes.items[span->node].skin;
        if (mesh_repeats_vertices(mesh, span->primitive))
            continue;
        if (skin >= 0)
            copy_heaviest(influences_read(scratch, &mesh->primitives[span->primitive]), &document->skins.items[skin],
                          nearest, all, span->first_point);
        for (int v = 0; skin < 0 && nearest[span->node] >= 0 && v < span->point_count; v++) {
            const size_t row = (size_t)(span->first_point + v) * RIG_MOST_INFLUENCES;
            all.joints[row] = (uint16_t)nearest[span->node];
            all.amounts[row] = 1;
        }
    }
    arena_close(scratch);
    return (rig_weights_t){all.joints, all.amounts, all.width};
}
