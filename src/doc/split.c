#include "doc/split.h"

static mesh_t without_materials(arena_t *arena, mesh_t mesh)
{
    primitive_t *primitives = COPY(arena, primitive_t, mesh.primitives, mesh.primitive_count);
    for (int p = 0; p < mesh.primitive_count; p++) {
        primitives[p].material = -1;
        primitives[p].source = NULL;
    }
    mesh.primitives = primitives;
    return mesh;
}

document_t *document_of_clip(arena_t *arena, const document_t *document, int clip)
{
    document_t *alone = document_derive(arena, document);
    alone->meshes.count = alone->materials.count = alone->textures.count = alone->images.count = alone->clips.count = 0;
    alone->foreign = (foreign_t){0};
    alone->source = NULL;
    for (int s = 0; s < alone->scenes.count; s++)
        alone->scenes.items[s].source = NULL;
    for (int n = 0; n < alone->nodes.count; n++) {
        const node_t *node = &document->nodes.items[n];
        alone->nodes.items[n] = (node_t){node->name, node->parent, node->rank,         node->local,       -1,
                                         -1,         -1,           .role = node->role, .part = node->part};
    }
    clip_t kept = document->clips.items[clip];
    LIST(channel_t) channels = {0};
    for (int c = 0; c < kept.channel_count; c++) {
        const channel_t *channel = &kept.channels[c];
        if (channel->path != PATH_OTHER)
            PUSH(arena, channels, *channel);
        if (channel->path != PATH_MORPH_WEIGHTS)
            continue;
        const node_t *node = &document->nodes.items[channel->node];
        alone->nodes.items[channel->node].mesh = alone->meshes.count;
        alone->nodes.items[channel->node].skin = node->skin;
        PUSH(arena, alone->meshes, without_materials(arena, document->meshes.items[node->mesh]));
    }
    kept.channels = channels.items;
    kept.channel_count = channels.count;
    if (channels.count)
        PUSH(arena, alone->clips, kept);
    return alone;
}
