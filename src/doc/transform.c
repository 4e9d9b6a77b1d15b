#include "doc/transform.h"

#include "doc/placement.h"

static mat4 matrix_of(similarity_t change)
{
    return mat4_from_transform(
        (transform_t){change.translation, change.rotation, v3(change.scale, change.scale, change.scale)});
}

static similarity_t scale_alone(similarity_t change)
{
    return (similarity_t){.scale = change.scale, .rotation = QUAT_IDENTITY};
}

mesh_t mesh_transform(arena_t *arena, const mesh_t *mesh, mat4 matrix)
{
    mesh_t placed = place_mesh(arena, &(placement_t){.whole = matrix}, mesh);
    primitive_t *primitives = COPY(arena, primitive_t, placed.primitives, placed.primitive_count);
    for (int p = 0; p < mesh->primitive_count; p++) {
        const attributes_t old = mesh->primitives[p].attributes;
        for (int a = 0; a < old.count; a++)
            if (!attributes_find(primitives[p].attributes, old.items[a].name))
                primitives[p].attributes =
                    attributes_with(arena, primitives[p].attributes, old.items[a].name, old.items[a].values);
        if (mesh_repeats_vertices(mesh, p))
            primitives[p].attributes = primitives[p - 1].attributes;
    }
    placed.primitives = primitives;
    return placed;
}

// For each node, whether it is a mere holder of other things at the origin, which can stay as it is.
static bool *nodes_that_stay(arena_t *arena, const document_t *document, const tree_t *tree)
{
    const bool *joints = nodes_in_skins(arena, document), *moving = nodes_in_clips(arena, document);
    bool *stays = NEW(arena, bool, document->nodes.count);
    for (int i = 0; i < tree->count; i++) {
        const int n = tree->order[i];
        const node_t *node = &document->nodes.items[n];
        stays[n] = (node->parent < 0 || stays[node->parent]) && mat4_is_identity(&tree->world[n]) && !joints[n] &&
                   !moving[n] && !part_moves(&node->part) && node->camera < 0 && !json_get(node->source, "extensions");
    }
    return stays;
}

// A mesh that one node shows turned and another not is made twice.
static void transform_meshes(arena_t *arena, document_t *result, const document_t *document, const bool *stays,
                             similarity_t change)
{
    typedef struct {
        int scaled, turned; // one more than the index; 0 until it is made
    } versions_t;
    versions_t *versions = NEW(arena, versions_t, document->meshes.count);
    for (int n = 0; n < document->nodes.count; n++) {
        node_t *node = &result->nodes.items[n];
        if (node->mesh < 0)
            continue;
        const bool turned = stays[n] || node->skin >= 0;
        versions_t *made = &versions[node->mesh];
        int *version = turned ? &made->turned : &made->scaled;
        if (!*version) {
            const mesh_t mesh = mesh_transform(arena, &document->meshes.items[node->mesh],
                                               matrix_of(turned ? change : scale_alone(change)));
            const bool first = !made->scaled && !made->turned;
            if (first)
                result->meshes.items[node->mesh] = mesh;
            else
                PUSH(arena, result->meshes, mesh);
            *version = first ? node->mesh + 1 : result->meshes.count;
        }
        node->mesh = *version - 1;
    }
}

static void transform_binds(arena_t *arena, skin_t *skin, similarity_t change)
{
    const mat4 forward = matrix_of(change), scale = matrix_of(scale_alone(change));
    mat4 back;
    mat4_invert(&forward, &back);
    float *values = NEW(arena, float, 16 * skin->joint_count);
    for (int j = 0; j < skin->joint_count; j++) {
        mat4 bind = skin_inverse_bind(skin, j);
        bind = mat4_multiply(&bind, &back);
        bind = mat4_multiply(&scale, &bind);
        for (int i = 0; i < 16; i++)
            values[16 * j + i] = (float)bind.at[i];
    }
    skin->inverse_binds = array_of(arena, SCALAR_F32, values, skin->joint_count, 16);
}

static vec3 moved(similarity_t change, vec3 point, bool is_tangent)
{
    return v3_step(is_tangent ? v3(0, 0, 0) : change.translation, quat_rotate(change.rotation, point), change.scale);
}

static void transform_channel(arena_t *arena, channel_t *channel, similarity_t change)
{
    if (channel->path != PATH_TRANSLATION && (channel->path != PATH_ROTATION || change.rotation.w == 1))
        return;
    float *values = array_copy_floats(arena, channel->values);
    for (int k = 0; k < channel->values->count; k++) {
        if (channel->path == PATH_ROTATION)
            ((quat *)values)[k] = quat_multiply(change.rotation, ((quat *)values)[k]);
        else
            ((vec3 *)values)[k] =
                moved(change, ((vec3 *)values)[k], channel->interpolation == INTERPOLATE_CUBIC && k % 3 != 1);
    }
    channel->values = array_replace(arena, channel->values, values);
}

static const clip_terms_t *scaled_terms(arena_t *arena, const clip_terms_t *terms, float scale)
{
    if (!terms)
        return NULL;
    clip_terms_t *scaled = COPY(arena, clip_terms_t, terms, 1);
    scaled->speed *= scale;
    scaled->reach *= scale;
    return scaled;
}

static similarity_t change_of_node(const node_t *node, const bool *stays, similarity_t change)
{
    return node->parent < 0 || stays[node->parent] ? change : scale_alone(change);
}

document_t *document_transform(arena_t *arena, const document_t *document, similarity_t change)
{
    document_t *result = document_derive(arena, document);
    const mat4 whole = matrix_of(change);
    if (mat4_is_identity(&whole))
        return result;
    arena_t *scratch = arena_open(arena);
    const tree_t tree = tree_of(scratch, document);
    const bool *stays = nodes_that_stay(scratch, document, &tree);
    for (int n = 0; n < result->nodes.count; n++) {
        node_t *node = &result->nodes.items[n];
        if (stays[n])
            continue;
        const similarity_t own = change_of_node(node, stays, change);
        node->local.translation = moved(own, node->local.translation, false);
        node->local.rotation = quat_multiply(own.rotation, node->local.rotation);
        if (node->part.type == MOVE_SLIDE) {
            node->part.low *= change.scale;
            node->part.high *= change.scale;
        }
    }
    transform_meshes(arena, result, document, stays, change);
    for (int s = 0; s < result->skins.count; s++)
        transform_binds(arena, &result->skins.items[s], change);
    for (int i = 0; i < result->clips.count; i++) {
        clip_t *clip = &result->clips.items[i];
        channel_t *channels = COPY(arena, channel_t, clip->channels, clip->channel_count);
        for (int c = 0; c < clip->channel_count; c++)
            if (channels[c].node >= 0)
                transform_channel(arena, &channels[c],
                                  change_of_node(&result->nodes.items[channels[c].node], stays, change));
        clip->channels = channels;
        clip->terms = scaled_terms(arena, clip->terms, change.scale);
    }
    arena_close(scratch);
    return result;
}
