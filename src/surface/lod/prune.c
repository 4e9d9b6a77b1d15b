// Takes joints out of a document.
#include "surface/lod/joints.h"

#include "doc/freeze.h"
#include "doc/placement.h"
#include "pose/rebind.h"
#include "pose/take.h"

// A weight can change joints without moving its vertex only where the skin rests as it was bound.
static void bind_at_rest(arena_t *arena, document_t *document)
{
    arena_t *scratch = arena_open(arena);
    const tree_t tree = tree_of(scratch, document);
    bool posed = false;
    for (int n = 0; n < document->nodes.count && !posed; n++)
        posed = document->nodes.items[n].skin >= 0 && placement_of(scratch, document, &tree, n).joints;
    arena_close(scratch);
    if (posed)
        document_rebind(arena, document, NULL);
}

// Returns each old joint's place in the new skin. An heir that the skin lacked joins it.
static const int *fold_skin(arena_t *arena, const document_t *document, skin_t *skin, const bool *dropped)
{
    const skin_t old = *skin;
    int *joints = NEW(arena, int, old.joint_count), *places = NEW(arena, int, old.joint_count), count = 0;
    float *binds = NEW(arena, float, 16 * old.joint_count);
    arena_t *scratch = arena_open(arena);
    const tree_t tree = tree_of(scratch, document);
    const bool *is_joint = nodes_in_skins(scratch, document);
    int *known = NEW(scratch, int, document->nodes.count);
    for (int i = 0; i < 2 * old.joint_count; i++) {
        const int j = i % old.joint_count, node = old.joints[j];
        if (dropped[node] != (i >= old.joint_count))
            continue;
        int heir = node;
        while (dropped[heir] || !is_joint[heir])
            heir = document->nodes.items[heir].parent;
        if (!known[heir]) {
            mat4 bind = skin_inverse_bind(&old, j), back;
            if (heir != node && mat4_invert(&tree.world[heir], &back)) {
                bind = mat4_multiply(&tree.world[node], &bind);
                bind = mat4_multiply(&back, &bind);
            }
            for (int k = 0; k < 16; k++)
                binds[16 * count + k] = (float)bind.at[k];
            joints[count] = heir;
            known[heir] = ++count;
        }
        places[j] = known[heir] - 1;
    }
    arena_close(scratch);
    array_t *matrices = array_of(arena, SCALAR_F32, binds, count, 16);
    matrices->square = true;
    *skin = (skin_t){old.name, joints, matrices, count, -1, old.source};
    return places;
}

static mesh_t fold_mesh(arena_t *arena, const mesh_t *old, const int *places)
{
    mesh_t mesh = *old;
    primitive_t *primitives = COPY(arena, primitive_t, old->primitives, old->primitive_count);
    for (int p = 0; p < old->primitive_count; p++) {
        if (mesh_repeats_vertices(old, p)) {
            primitives[p].attributes = primitives[p - 1].attributes;
            continue;
        }
        arena_t *scratch = arena_open(arena);
        const influences_t influences = influences_read(scratch, &primitives[p]);
        for (size_t i = 0; i < (size_t)influences.vertex_count * (size_t)influences.width; i++)
            influences.joints[i] = influences.amounts[i] > 0 ? (uint16_t)places[influences.joints[i]] : 0;
        if (influences.width)
            primitives[p].attributes = influences_store(arena, primitives[p].attributes, influences);
        arena_close(scratch);
    }
    mesh.primitives = primitives;
    return mesh;
}

void fold_weights(arena_t *arena, document_t *document, const bool *dropped)
{
    bind_at_rest(arena, document);
    const document_t *before = document_derive(arena, document);
    int *users = mesh_users(arena, document);
    for (int s = 0; s < document->skins.count; s++) {
        const int *places = fold_skin(arena, before, &document->skins.items[s], dropped);
        for (int n = 0; n < document->nodes.count; n++) {
            const node_t *node = &before->nodes.items[n];
            if (node->skin == s && node->mesh >= 0)
                node_set_mesh(arena, document, users, n, fold_mesh(arena, &before->meshes.items[node->mesh], places));
        }
    }
}

// A node's transform under the nearest node above it that stays.
static transform_t joined_local(const document_t *document, const transform_t *locals, const bool *doomed, int node)
{
    mat4 local = mat4_from_transform(locals[node]);
    for (int n = document->nodes.items[node].parent; doomed[n]; n = document->nodes.items[n].parent) {
        const mat4 above = mat4_from_transform(locals[n]);
        local = mat4_multiply(&above, &local);
    }
    transform_t joined;
    quat inner;
    mat4_split(&local, &joined, &inner);
    joined.rotation = quat_multiply(joined.rotation, inner);
    return joined;
}

static bool is_orphan(const document_t *document, const bool *doomed, int node)
{
    return !doomed[node] && document->nodes.items[node].parent >= 0 && doomed[document->nodes.items[node].parent];
}

// Orphans get new keys at the clip's frames; every other node that stays keeps its own.
static clip_t follow_clip(arena_t *arena, const document_t *before, const document_t *after, const bool *doomed,
                          clip_t clip)
{
    arena_t *scratch = arena_open(arena);
    const take_t take = take_of_clip(scratch, before, &clip, clip_frame_rate(&clip));
    for (int n = 0; n < before->nodes.count; n++)
        for (int f = 0; !doomed[n] && f < take.frame_count; f++)
            take.frames[f].locals[n] = is_orphan(before, doomed, n)
                                           ? joined_local(before, take.frames[f].locals, doomed, n)
                                           : after->nodes.items[n].local;
    const clip_t baked = clip_of_take(arena, after, &take, clip.name);
    arena_close(scratch);
    LIST(channel_t) channels = {0};
    for (int i = 0; i < clip.channel_count + baked.channel_count; i++) {
        const bool is_old = i < clip.channel_count;
        const channel_t *channel = is_old ? &clip.channels[i] : &baked.channels[i - clip.channel_count];
        const bool moves = channel->path <= PATH_SCALE;
        if (moves ? !doomed[channel->node] && is_orphan(before, doomed, channel->node) != is_old : is_old)
            PUSH(arena, channels, *channel);
    }
    // A clip of the fingers alone holds the rest pose instead, so that every level has every clip.
    if (!channels.count) {
        const int node = after->skins.items[0].joints[0];
        const float *times = COPY(arena, float, ((float[]){0, greater(clip_duration(&clip), 1e-3f)}), 2);
        const quat rest = after->nodes.items[node].local.rotation, *keys = COPY(arena, quat, ((quat[]){rest, rest}), 2);
        PUSH(arena, channels,
             {node, PATH_ROTATION, .times = array_of(arena, SCALAR_F32, times, 2, 1),
              .values = array_of(arena, SCALAR_F32, keys, 2, 4)});
    }
    clip.channels = channels.items;
    clip.channel_count = channels.count;
    return clip;
}

// A chain's roles are numbered with no gaps.
static void renumber_roles(arena_t *arena, document_t *document, const bool *doomed)
{
    role_t *roles = NEW(arena, role_t, document->nodes.count);
    for (int n = 0; n < document->nodes.count; n++)
        if (!document->nodes.items[n].role || !role_parse(document->nodes.items[n].role, &roles[n]))
            roles[n] = (role_t){PART_NONE};
    for (int n = 0; n < document->nodes.count; n++) {
        role_t role = roles[n];
        for (int other = 0; role.part != PART_NONE && other < document->nodes.count; other++)
            role.index -= doomed[other] && roles[other].use == USE_BONE && same_chain(roles[other], role) &&
                          roles[other].index < roles[n].index;
        if (role.index != roles[n].index)
            document->nodes.items[n].role = arena_format(arena, "%s", role_text(role).text);
    }
}

// The joints, and the empty markers at their tips.
static const bool *with_markers(arena_t *arena, const document_t *document, const bool *dropped)
{
    bool *doomed = COPY(arena, bool, dropped, document->nodes.count), *needed = nodes_in_skins(arena, document);
    const node_t *nodes = document->nodes.items;
    for (int n = 0; n < document->nodes.count; n++)
        if (nodes[n].parent >= 0)
            needed[nodes[n].parent] = true;
    for (int n = 0; n < document->nodes.count; n++)
        doomed[n] = doomed[n] || (is_orphan(document, dropped, n) && !needed[n] && node_is_tip(&nodes[n]) &&
                                  !node_holds_something(&nodes[n]));
    return doomed;
}

void remove_joints(arena_t *arena, document_t *document, const bool *dropped)
{
    if (document->foreign.extension)
        return; // it may refer to them
    arena_t *scratch = arena_open(arena);
    const document_t *before = document_derive(scratch, document);
    const bool *doomed = with_markers(scratch, before, dropped);
    const pose_t rest = pose_at_rest(scratch, before);
    for (int n = 0; n < before->nodes.count; n++) {
        node_t *node = &document->nodes.items[n];
        if (!is_orphan(before, doomed, n))
            continue;
        node->local = joined_local(before, rest.locals, doomed, n);
        while (doomed[node->parent])
            node->parent = before->nodes.items[node->parent].parent;
    }
    for (int c = 0; c < document->clips.count; c++)
        document->clips.items[c] = follow_clip(arena, before, document, doomed, before->clips.items[c]);
    renumber_roles(arena, document, doomed);
    nodes_delete(arena, document, doomed, before->nodes.count);
    arena_close(scratch);
}
