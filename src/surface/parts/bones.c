#include "surface/parts/bones.h"

#include "doc/freeze.h"
#include "doc/placement.h"
#include "surface/parts/nodes.h"

typedef struct {
    const document_t *before;
    tree_t tree;      // as it was
    LIST(int) joints; // nodes, parents first
    int *slots;       // for each old node and for -1, the joint at or above it
} boning_t;

static transform_t without_scale(const mat4 *matrix)
{
    transform_t outer;
    quat inner;
    mat4_split(matrix, &outer, &inner);
    return (transform_t){outer.translation, quat_unit(quat_multiply(outer.rotation, inner)), v3(1, 1, 1)};
}

// Joint 0 is a new root, unless one joint has all the others under it.
static void choose_joints(arena_t *arena, boning_t *work, document_t *document)
{
    bool *is_joint = nodes_in_clips(arena, work->before), *covered = NEW(arena, bool, work->tree.count + 1) + 1;
    int tops = 0;
    for (int i = 0; i < work->tree.count; i++) {
        const int n = work->tree.order[i], parent = document->nodes.items[n].parent;
        is_joint[n] = work->tree.shown[n] && (is_joint[n] || document->nodes.items[n].part.type);
        covered[n] = covered[parent] || is_joint[n];
        tops += is_joint[n] && !covered[parent];
    }
    if (tops != 1)
        PUSH(arena, work->joints,
             document_add_node(arena, document, node_plain(node_free_name(arena, document, "root"))));
    for (int i = 0; i < work->tree.count; i++) {
        const int n = work->tree.order[i];
        work->slots[n] = is_joint[n] ? work->joints.count : work->slots[document->nodes.items[n].parent];
        if (is_joint[n])
            PUSH(arena, work->joints, n);
    }
    if (work->joints.count > MOST_SKIN_JOINTS)
        fail(arena_context(arena), FAILURE_LIMIT, "a skin cannot hold %d parts; leave --as-bones out",
             work->joints.count);
}

// `change` leads from the space of the joint's old parent to that of its new one.
static void carry_channel(arena_t *arena, channel_t *channel, const mat4 *change, const transform_t *old,
                          const transform_t *new)
{
    const quat turn = without_scale(change).rotation;
    const quat twist = quat_multiply(quat_inverse(quat_multiply(turn, old->rotation)), new->rotation);
    float *values = array_copy_floats(arena, channel->values);
    for (int k = 0; k < channel->values->count; k++) {
        const bool is_tangent = channel->interpolation == INTERPOLATE_CUBIC && k % 3 != 1;
        if (channel->path == PATH_ROTATION)
            ((quat *)values)[k] = quat_multiply(quat_multiply(turn, ((quat *)values)[k]), twist);
        else if (channel->path == PATH_TRANSLATION)
            ((vec3 *)values)[k] = (is_tangent ? mat4_direction : mat4_point)(change, ((vec3 *)values)[k]);
        for (int i = 0; channel->path == PATH_SCALE && i < 3; i++)
            values[3 * k + i] /= old->scale.at[i] != 0 ? old->scale.at[i] : 1;
    }
    channel->values = array_replace(arena, channel->values, values);
}

static void carry_clips(arena_t *arena, const boning_t *work, document_t *document)
{
    for (clip_t *clip = document->clips.items; clip != document->clips.items + document->clips.count; clip++) {
        channel_t *channels = COPY(arena, channel_t, clip->channels, clip->channel_count);
        for (channel_t *channel = channels; channel < channels + clip->channel_count; channel++) {
            if (channel->path > PATH_SCALE || !work->tree.shown[channel->node])
                continue;
            const node_t *old = &work->before->nodes.items[channel->node], *new = &document->nodes.items[channel->node];
            const mat4 from = node_world_now(work->before, old->parent), to = node_world_now(document, new->parent);
            mat4 change;
            mat4_invert(&to, &change);
            change = mat4_multiply(&change, &from);
            carry_channel(arena, channel, &change, &old->local, &new->local);
        }
        clip->channels = channels;
    }
}

static void place_joint(arena_t *arena, const boning_t *work, document_t *document, int j)
{
    const int n = work->joints.items[j];
    node_t *node = &document->nodes.items[n];
    const char *name = node->name ? node->name : "joint";
    node->name = NULL;
    node->name = node_free_name(arena, document, name);
    node->parent = j ? work->joints.items[work->slots[node->parent]] : -1;
    const mat4 above = node_world_now(document, node->parent);
    const mat4 world = mat4_from_transform(without_scale(&work->tree.world[n]));
    mat4 local, back;
    mat4_invert(&above, &local);
    local = mat4_multiply(&local, &world);
    node->local = without_scale(&local);
    mat4_invert(&world, &back);
    node->part = part_in_space(part_in_space(node->part, &work->tree.world[n]), &back);
}

// Cameras, lights and markers under a joint stay where they were.
static void place_nodes(arena_t *arena, const boning_t *work, document_t *document)
{
    for (int i = 0; i < work->tree.count; i++) {
        const int n = work->tree.order[i], parent = document->nodes.items[n].parent;
        if (work->joints.items[work->slots[n]] == n)
            place_joint(arena, work, document, work->slots[n]);
        else if (work->joints.items[work->slots[n]] == parent)
            node_hang(arena, document, n, parent, &work->tree.world[n]);
    }
}

static void add_skin(arena_t *arena, const boning_t *work, document_t *document)
{
    const int count = work->joints.count;
    float *binds = NEW(arena, float, 16 * count);
    for (int j = 0; j < count; j++) {
        const mat4 world = node_world_now(document, work->joints.items[j]);
        mat4 back;
        mat4_invert(&world, &back);
        for (int i = 0; i < 16; i++)
            binds[16 * j + i] = (float)back.at[i];
    }
    PUSH(arena, document->skins,
         {"Armature", work->joints.items, array_of(arena, SCALAR_F32, binds, count, 16), count, .skeleton = -1});
}

static mesh_t bound_mesh(arena_t *arena, const boning_t *work, int n)
{
    const mesh_t *old = &work->before->meshes.items[work->before->nodes.items[n].mesh];
    mesh_t mesh = place_mesh(arena, &(placement_t){.whole = work->tree.world[n]}, old);
    primitive_t *primitives = COPY(arena, primitive_t, mesh.primitives, mesh.primitive_count);
    for (int p = 0; p < mesh.primitive_count; p++) {
        if (mesh_repeats_vertices(old, p)) {
            primitives[p].attributes = primitives[p - 1].attributes;
            continue;
        }
        const influences_t influences = influences_create(arena, primitives[p].vertex_count, 1);
        for (int v = 0; v < influences.vertex_count; v++) {
            influences.joints[v] = (uint16_t)work->slots[n];
            influences.amounts[v] = 1;
        }
        primitives[p].attributes = influences_store(arena, primitives[p].attributes, influences);
    }
    mesh.primitives = primitives;
    return mesh;
}

static int add_skinned(arena_t *arena, document_t *document, mesh_t mesh)
{
    node_t node = node_plain(node_free_name(arena, document, mesh.name ? mesh.name : "mesh"));
    node.skin = document->skins.count - 1;
    const int added = document_add_node(arena, document, node);
    node_give_mesh(arena, document, added, mesh);
    return added;
}

static void join_meshes(arena_t *arena, const boning_t *work, document_t *document)
{
    LIST(primitive_t) primitives = {0};
    for (int i = 0; i < work->tree.count; i++) {
        const int n = work->tree.order[i];
        if (!work->tree.shown[n] || document->nodes.items[n].mesh < 0)
            continue;
        const mesh_t mesh = bound_mesh(arena, work, n);
        for (int p = 0; p < mesh.primitive_count && !mesh.target_count; p++)
            PUSH(arena, primitives, mesh.primitives[p]);
        if (mesh.target_count) {
            const int added = add_skinned(arena, document, mesh);
            document->nodes.items[added].morph_weights = document->nodes.items[n].morph_weights;
            node_share_morphs(arena, document, n, added);
        }
    }
    if (primitives.count)
        add_skinned(arena, document, (mesh_t){"mechanism", primitives.items, .primitive_count = primitives.count});
    bool *emptied = NEW(arena, bool, document->nodes.count);
    memcpy(emptied, work->tree.shown, (size_t)work->tree.count * sizeof *emptied);
    nodes_drop_meshes(arena, document, emptied);
}

document_t *parts_as_bones(arena_t *arena, const document_t *document)
{
    document_t *result = document_derive(arena, document);
    boning_t work = {document, tree_of(arena, document), .slots = NEW(arena, int, document->nodes.count + 1) + 1};
    choose_joints(arena, &work, result);
    const document_t *unmoved = document_derive(arena, result);
    place_nodes(arena, &work, result);
    scenes_follow(arena, result, unmoved);
    carry_clips(arena, &work, result);
    add_skin(arena, &work, result);
    join_meshes(arena, &work, result);
    return result;
}
