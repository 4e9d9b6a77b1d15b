#include "doc/tree.h"

#include <stdlib.h>

typedef struct {
    int rank, node;
} ranked_t;

static int compare_ranks(const void *first, const void *second)
{
    const ranked_t *a = first, *b = second;
    return a->rank != b->rank ? (a->rank > b->rank) - (a->rank < b->rank) : a->node - b->node;
}

// Returns how many nodes can be reached from a root.
static int order_depth_first(arena_t *arena, const document_t *document, int *order)
{
    arena_t *scratch = arena_open(arena);
    const node_t *nodes = document->nodes.items;
    const int count = document->nodes.count;
    ranked_t *ranked = NEW(scratch, ranked_t, count);
    int *first_child = NEW(scratch, int, count + 1) + 1, *next = NEW(scratch, int, count);
    first_child[-1] = -1;
    for (int n = 0; n < count; n++) {
        ranked[n] = (ranked_t){nodes[n].rank, n};
        first_child[n] = -1;
    }
    qsort(ranked, (size_t)count, sizeof *ranked, compare_ranks);
    for (int i = count - 1; i >= 0; i--) {
        const int n = ranked[i].node;
        next[n] = first_child[nodes[n].parent];
        first_child[nodes[n].parent] = n;
    }
    int reached = 0;
    for (int n = first_child[-1]; n >= 0;) {
        order[reached++] = n;
        int following = first_child[n];
        for (; following < 0 && n >= 0; n = nodes[n].parent)
            following = next[n];
        n = following;
    }
    arena_close(scratch);
    return reached;
}

tree_t tree_of(arena_t *arena, const document_t *document)
{
    const int count = document->nodes.count;
    int *order = NEW(arena, int, count), *depth = NEW(arena, int, count), *root = NEW(arena, int, count);
    mat4 *world = NEW(arena, mat4, count);
    bool *shown = NEW(arena, bool, count);
    const scene_t *scene = &document->scenes.items[document->scene];
    for (int i = 0; i < scene->root_count; i++)
        shown[scene->roots[i]] = true;
    const int reached = order_depth_first(arena, document, order);
    for (int i = 0; i < reached; i++) {
        const int n = order[i], parent = document->nodes.items[n].parent;
        world[n] = mat4_from_transform(document->nodes.items[n].local);
        root[n] = n;
        if (parent < 0)
            continue;
        world[n] = mat4_multiply(&world[parent], &world[n]);
        depth[n] = depth[parent] + 1;
        root[n] = root[parent];
        shown[n] |= shown[parent];
    }
    return (tree_t){.order = order, .count = reached, .depth = depth, .root = root, .world = world, .shown = shown};
}

bool *nodes_in_skins(arena_t *arena, const document_t *document)
{
    bool *is_joint = NEW(arena, bool, document->nodes.count);
    for (int s = 0; s < document->skins.count; s++)
        for (int j = 0; j < document->skins.items[s].joint_count; j++)
            is_joint[document->skins.items[s].joints[j]] = true;
    return is_joint;
}

bool *nodes_in_clips(arena_t *arena, const document_t *document)
{
    bool *moves = NEW(arena, bool, document->nodes.count);
    for (int c = 0; c < document->clips.count; c++)
        for (int i = 0; i < document->clips.items[c].channel_count; i++) {
            const channel_t *channel = &document->clips.items[c].channels[i];
            if (channel->path <= PATH_SCALE)
                moves[channel->node] = true;
        }
    return moves;
}

void node_set_matrix(arena_t *arena, document_t *document, int node, const mat4 *local)
{
    node_t *inner = &document->nodes.items[node], outer = node_plain(NULL);
    quat turn;
    if (!mat4_split(local, &outer.local, &turn)) {
        inner->local = outer.local;
        return;
    }
    outer.parent = inner->parent;
    outer.rank = inner->rank;
    inner->parent = document->nodes.count;
    inner->local = TRANSFORM_IDENTITY;
    inner->local.rotation = turn;
    PUSH(arena, document->nodes, outer);
}

static int root_of(const document_t *document, int node)
{
    while (document->nodes.items[node].parent >= 0)
        node = document->nodes.items[node].parent;
    return node;
}

void skins_join_roots(arena_t *arena, document_t *document)
{
    int first_added = document->nodes.count;
    for (int s = 0; s < document->skins.count; s++) {
        const skin_t *skin = &document->skins.items[s];
        int common = root_of(document, skin->joints[0]);
        for (int j = 1; j < skin->joint_count; j++) {
            const int root = root_of(document, skin->joints[j]);
            if (root == common)
                continue;
            if (common < first_added) {
                common = document->nodes.items[common].parent = document->nodes.count;
                PUSH(arena, document->nodes, node_plain("Armature"));
            }
            document->nodes.items[root].parent = common;
        }
    }
}

typedef struct {
    const document_t *document;
    tree_t tree;
    int *place;  // of each node in the tree's order
    bool *taken; // a root that is listed already
    int *roots;
    int root_count;
} following_t;

static void take_root(following_t *following, int node)
{
    const int root = following->tree.root[node];
    if (!following->taken[root])
        following->roots[following->root_count++] = root;
    following->taken[root] = true;
}

// The place in the order after the last node under this one.
static int subtree_end(const tree_t *tree, int place)
{
    int end = place + 1;
    while (end < tree->count && tree->depth[tree->order[end]] > tree->depth[tree->order[place]])
        end++;
    return end;
}

static following_t following_of(arena_t *arena, const document_t *document)
{
    const int count = document->nodes.count;
    const following_t following = {.document = document,
                                   .tree = tree_of(arena, document),
                                   .place = NEW(arena, int, count),
                                   .taken = NEW(arena, bool, count),
                                   .roots = NEW(arena, int, count)};
    for (int i = 0; i < count; i++)
        following.place[following.tree.order[i]] = i;
    return following;
}

static void take_joint_roots(following_t *now)
{
    for (int r = 0; r < now->root_count; r++) {
        const int first = now->place[now->roots[r]], end = subtree_end(&now->tree, first);
        for (int i = first; i < end; i++) {
            const int skin = now->document->nodes.items[now->tree.order[i]].skin;
            if (skin >= 0)
                take_root(now, now->document->skins.items[skin].joints[0]);
        }
    }
}

void scenes_follow(arena_t *arena, document_t *document, const document_t *before)
{
    arena_t *scratch = arena_open(arena);
    const following_t then = following_of(scratch, before);
    following_t now = following_of(scratch, document);
    for (int s = 0; s < document->scenes.count; s++) {
        const scene_t old = before->scenes.items[s];
        now.root_count = 0;
        for (int r = 0; r < old.root_count; r++) {
            const int first = then.place[old.roots[r]], end = subtree_end(&then.tree, first);
            for (int i = first; i < end; i++)
                take_root(&now, then.tree.order[i]);
        }
        take_joint_roots(&now);
        for (int r = 0; r < now.root_count; r++)
            now.taken[now.roots[r]] = false;
        document->scenes.items[s].roots = COPY(arena, int, now.roots, now.root_count);
        document->scenes.items[s].root_count = now.root_count;
    }
    arena_close(scratch);
}

void scene_show_all(arena_t *arena, document_t *document)
{
    LIST(int) roots = {0};
    for (int n = 0; n < document->nodes.count; n++)
        if (document->nodes.items[n].parent < 0)
            PUSH(arena, roots, n);
    document->scenes.items[document->scene].roots = roots.items;
    document->scenes.items[document->scene].root_count = roots.count;
}
