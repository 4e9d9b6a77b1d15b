#include "surface/parts/nodes.h"

#include "base/text.h"
#include "doc/transform.h"

mat4 node_world_now(const document_t *document, int node)
{
    mat4 world = MAT4_IDENTITY;
    for (; node >= 0; node = document->nodes.items[node].parent) {
        const mat4 local = mat4_from_transform(document->nodes.items[node].local);
        world = mat4_multiply(&local, &world);
    }
    return world;
}

bool node_hangs_from(const document_t *document, int node, int ancestor)
{
    while (node >= 0 && node != ancestor)
        node = document->nodes.items[node].parent;
    return node >= 0;
}

const char *node_free_name(arena_t *arena, const document_t *document, const char *name)
{
    const char *tried = arena_format(arena, "%s", name);
    for (int n = 0, number = 2; n < document->nodes.count; n++)
        if (text_equal(document->nodes.items[n].name, tried)) {
            tried = arena_format(arena, "%s_%d", name, number++);
            n = -1;
        }
    return tried;
}

void node_hang(arena_t *arena, document_t *document, int node, int parent, const mat4 *world)
{
    const mat4 above = node_world_now(document, parent);
    mat4 local;
    mat4_invert(&above, &local);
    local = mat4_multiply(&local, world);
    document->nodes.items[node].parent = parent;
    node_set_matrix(arena, document, node, &local);
}

void node_give_mesh(arena_t *arena, document_t *document, int node, mesh_t mesh)
{
    int *index = &document->nodes.items[node].mesh;
    bool shared = *index < 0;
    for (int n = 0; n < document->nodes.count && !shared; n++)
        shared = n != node && document->nodes.items[n].mesh == *index;
    if (shared) {
        *index = document->meshes.count;
        PUSH(arena, document->meshes, mesh);
    } else {
        document->meshes.items[*index] = mesh;
    }
}

void node_move_origin(arena_t *arena, document_t *document, int node, vec3 origin)
{
    const mat4 world = node_world_now(document, node), local = mat4_from_transform(document->nodes.items[node].local);
    mat4 back;
    if (!mat4_invert(&world, &back))
        return;
    const vec3 shift = mat4_point(&back, origin);
    transform_t away = TRANSFORM_IDENTITY;
    away.translation = v3_scale(shift, -1);
    const mesh_t *mesh = &document->meshes.items[document->nodes.items[node].mesh];
    node_give_mesh(arena, document, node, mesh_transform(arena, mesh, mat4_from_transform(away)));
    document->nodes.items[node].local.translation = mat4_point(&local, shift);
    for (node_t *child = document->nodes.items; child < document->nodes.items + document->nodes.count; child++)
        if (child->parent == node)
            child->local.translation = v3_sub(child->local.translation, shift);
}

void node_share_morphs(arena_t *arena, document_t *document, int from, int to)
{
    for (int i = 0; i < document->clips.count; i++) {
        clip_t *clip = &document->clips.items[i];
        for (int c = 0, count = clip->channel_count; c < count; c++) {
            if (clip->channels[c].path != PATH_MORPH_WEIGHTS || clip->channels[c].node != from)
                continue;
            channel_t *channels = NEW(arena, channel_t, clip->channel_count + 1);
            memcpy(channels, clip->channels, (size_t)clip->channel_count * sizeof *channels);
            channels[clip->channel_count] = channels[c];
            channels[clip->channel_count++].node = to;
            clip->channels = channels;
        }
    }
}
