#include "doc/freeze.h"

#include "doc/placement.h"

int *mesh_users(arena_t *arena, const document_t *document)
{
    int *users = NEW(arena, int, document->meshes.count);
    for (int n = 0; n < document->nodes.count; n++)
        if (document->nodes.items[n].mesh >= 0)
            users[document->nodes.items[n].mesh]++;
    return users;
}

void node_set_mesh(arena_t *arena, document_t *document, int *users, int node, mesh_t mesh)
{
    int *index = &document->nodes.items[node].mesh;
    if (--users[*index] == 0) {
        document->meshes.items[*index] = mesh;
    } else {
        *index = document->meshes.count;
        PUSH(arena, document->meshes, mesh);
    }
}

static void drop_morph_channels(arena_t *arena, document_t *document, const bool *chosen)
{
    int kept = 0;
    for (int i = 0; i < document->clips.count; i++) {
        clip_t clip = document->clips.items[i];
        LIST(channel_t) channels = {0};
        for (int c = 0; c < clip.channel_count; c++)
            if (clip.channels[c].path != PATH_MORPH_WEIGHTS || !chosen[clip.channels[c].node])
                PUSH(arena, channels, clip.channels[c]);
        clip.channels = channels.items;
        clip.channel_count = channels.count;
        if (channels.count)
            document->clips.items[kept++] = clip;
    }
    document->clips.count = kept;
}

void nodes_drop_meshes(arena_t *arena, document_t *document, const bool *chosen)
{
    arena_t *scratch = arena_open(arena);
    const int *before = mesh_users(scratch, document);
    for (int n = 0; n < document->nodes.count; n++) {
        node_t *node = &document->nodes.items[n];
        if (chosen[n]) {
            node->mesh = node->skin = -1;
            node->morph_weights = NULL;
        }
    }
    drop_morph_channels(arena, document, chosen);
    const int *after = mesh_users(scratch, document);
    int *places = NEW(scratch, int, document->meshes.count + 1) + 1, kept = 0;
    places[-1] = -1;
    for (int m = 0; m < document->meshes.count; m++) {
        places[m] = kept;
        if (after[m] || !before[m] || document->foreign.extension)
            document->meshes.items[kept++] = document->meshes.items[m];
    }
    document->meshes.count = kept;
    for (int n = 0; n < document->nodes.count; n++)
        document->nodes.items[n].mesh = places[document->nodes.items[n].mesh];
    arena_close(scratch);
}

static void bake_meshes(arena_t *arena, document_t *document, const tree_t *tree, const bool *chosen)
{
    arena_t *scratch = arena_open(arena);
    int *users = mesh_users(scratch, document);
    for (int n = document->nodes.count - 1; n >= 0; n--) { // backwards, so that a mesh's first user keeps its index
        if (!chosen[n])
            continue;
        const placement_t placement = placement_of(scratch, document, tree, n);
        const mesh_t *mesh = &document->meshes.items[document->nodes.items[n].mesh];
        node_set_mesh(arena, document, users, n, place_mesh(arena, &placement, mesh));
        document->nodes.items[n].skin = -1;
    }
    arena_close(scratch);
}

// For each node, the nearest at or above it that lies at the origin for good, with all above it; else -1.
static const int *find_anchors(arena_t *arena, const document_t *document, const tree_t *tree, const bool *driven)
{
    int *anchors = NEW(arena, int, tree->count + 1) + 1;
    anchors[-1] = -1;
    for (int i = 0; i < tree->count; i++) {
        const int n = tree->order[i], parent = document->nodes.items[n].parent;
        const bool settled = anchors[parent] == parent && !driven[n] && mat4_is_identity(&tree->world[n]);
        anchors[n] = settled ? n : anchors[parent];
    }
    return anchors;
}

// For each node, whether anything but a chosen mesh depends on its transform.
static const bool *find_needed(arena_t *arena, const document_t *document, const tree_t *tree, const bool *driven,
                               const bool *chosen)
{
    bool *needed = NEW(arena, bool, tree->count);
    for (int i = tree->count - 1; i >= 0; i--) {
        const int n = tree->order[i];
        const node_t *node = &document->nodes.items[n];
        needed[n] |= !chosen[n] || driven[n] || node->camera >= 0 || json_get(node->source, "extensions");
        if (needed[n] && node->parent >= 0)
            needed[node->parent] = true;
    }
    return needed;
}

static int hand_mesh_to_child(arena_t *arena, document_t *document, int node)
{
    node_t *old = &document->nodes.items[node], child = node_plain(old->name);
    child.parent = node;
    child.mesh = old->mesh;
    child.morph_weights = old->morph_weights;
    old->mesh = -1;
    old->morph_weights = NULL;
    return document_add_node(arena, document, child);
}

static void redirect_morphs(arena_t *arena, document_t *document, const int *carriers)
{
    for (int c = 0; c < document->clips.count; c++) {
        clip_t *clip = &document->clips.items[c];
        channel_t *channels = COPY(arena, channel_t, clip->channels, clip->channel_count);
        for (int i = 0; i < clip->channel_count; i++)
            if (channels[i].path == PATH_MORPH_WEIGHTS)
                channels[i].node = carriers[channels[i].node];
        clip->channels = channels;
    }
}

const int *freeze_objects(arena_t *arena, document_t *document, const bool *chosen)
{
    arena_t *scratch = arena_open(arena);
    const tree_t tree = tree_of(scratch, document);
    bool *driven = nodes_in_clips(scratch, document);
    const bool *is_joint = nodes_in_skins(scratch, document);
    for (int n = 0; n < tree.count; n++)
        driven[n] |= is_joint[n];
    const int *anchors = find_anchors(scratch, document, &tree, driven);
    const bool *needed = find_needed(scratch, document, &tree, driven, chosen);
    bake_meshes(arena, document, &tree, chosen);

    int *carriers = NEW(arena, int, tree.count);
    for (int n = 0; n < tree.count; n++)
        carriers[n] = chosen[n] && anchors[n] != n && needed[n] ? hand_mesh_to_child(arena, document, n) : n;
    redirect_morphs(arena, document, carriers);
    const document_t *before = document_derive(scratch, document);
    for (int n = 0; n < tree.count; n++)
        if (chosen[n] && anchors[n] != n) {
            document->nodes.items[carriers[n]].parent = anchors[n];
            document->nodes.items[carriers[n]].local = TRANSFORM_IDENTITY;
            document->nodes.items[carriers[n]].part = (node_part_t){0}; // its pivot is gone
        }
    scenes_follow(arena, document, before);
    arena_close(scratch);
    return carriers;
}
