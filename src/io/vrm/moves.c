// Works out what stages have done to an avatar's nodes, by comparing the document with its origin. A joint's frame says
// nothing of that, since a naming may have changed it, so the motion of the flesh is read from the joints' places.
#include "io/vrm/avatar.h"

#include <stdlib.h>

typedef struct {
    uintptr_t source;
    int node;
} entry_t;

static int compare_entries(const void *a, const void *b)
{
    const uintptr_t first = ((const entry_t *)a)->source, second = ((const entry_t *)b)->source;
    return (first > second) - (first < second);
}

static int *node_table(arena_t *arena, int count)
{
    int *table = NEW(arena, int, count + 1);
    memset(table, -1, ((size_t)count + 1) * sizeof *table);
    return table + 1;
}

static int node_with_mesh(const document_t *document, const mesh_t *mesh)
{
    for (int n = 0; n < document->nodes.count; n++) {
        const int m = document->nodes.items[n].mesh;
        if (m >= 0 && (document->meshes.items[m].source == mesh->source ||
                       text_equal(document->meshes.items[m].name, mesh->name)))
            return n;
    }
    return -1;
}

// A node is known by its source. One that has left the skeleton is no longer the same.
static void match_nodes(arena_t *arena, const document_t *document, moves_t *moves)
{
    const document_t *origin = moves->origin;
    const bool *was_joint = nodes_in_skins(arena, origin), *is_joint = nodes_in_skins(arena, document);
    const size_t count = (size_t)document->nodes.count;
    entry_t *entries = NEW(arena, entry_t, count);
    for (int n = 0; n < document->nodes.count; n++)
        entries[n] = (entry_t){(uintptr_t)document->nodes.items[n].source, n};
    qsort(entries, count, sizeof *entries, compare_entries);
    for (int n = 0; n < origin->nodes.count; n++) {
        const node_t *node = &origin->nodes.items[n];
        const entry_t key = {(uintptr_t)node->source, n};
        const entry_t *entry = key.source ? bsearch(&key, entries, count, sizeof key, compare_entries) : NULL;
        int now = entry ? entry->node : -1;
        if (n < document->nodes.count && document->nodes.items[n].source == node->source && node->source)
            now = n;
        moves->same[n] = now >= 0 && (is_joint[now] || !was_joint[n]) ? now : -1;
        if (node->mesh >= 0)
            moves->carrier[n] = now >= 0 && document->nodes.items[now].mesh >= 0
                                    ? now
                                    : node_with_mesh(document, &origin->meshes.items[node->mesh]);
    }
}

static vec3 place(const tree_t *tree, int node)
{
    return mat4_translation(&tree->world[node]);
}

static quat stance(vec3 left_hip, vec3 right_hip, vec3 head)
{
    const vec3 left = v3_toward(right_hip, left_hip), up = v3_unit(v3_reject(v3_sub(head, left_hip), left));
    return quat_unit(quat_from_axes(left, up, v3_cross(left, up)));
}

static void measure_whole(moves_t *moves, const humanoid_t *humanoid)
{
    const int nodes[] = {humanoid->nodes[BONE_LEFT + LIMB_UPPER_LEG], humanoid->nodes[BONE_RIGHT + LIMB_UPPER_LEG],
                         humanoid->nodes[BONE_HEAD], humanoid->nodes[BONE_LEFT + LIMB_LOWER_LEG]};
    vec3 old[4], now[4];
    for (int i = 0; i < 4; i++) {
        if (moves->same[nodes[i]] < 0)
            return;
        old[i] = place(&moves->before, nodes[i]);
        now[i] = place(&moves->after, moves->same[nodes[i]]);
    }
    moves->turn = quat_multiply(stance(now[0], now[1], now[2]), quat_inverse(stance(old[0], old[1], old[2])));
    const float scale = v3_distance(now[0], now[3]) / v3_distance(old[0], old[3]);
    moves->scale = isnormal(scale) && fabsf(scale - 1) > 1e-4f ? scale : 1;
}

static mat4 move_between(vec3 from, vec3 to, quat turn, float scale)
{
    return mat4_from_transform(
        (transform_t){v3_step(to, quat_rotate(turn, from), -scale), turn, v3(scale, scale, scale)});
}

// Each node turns with its parent, and then swings to follow its farthest child.
static void measure_bones(arena_t *arena, moves_t *moves, int hips)
{
    const node_t *nodes = moves->origin->nodes.items;
    const tree_t *before = &moves->before;
    int *child = node_table(arena, before->count);
    float *reach = NEW(arena, float, before->count);
    for (int n = 0; n < before->count; n++) {
        const int parent = nodes[n].parent;
        const float length = parent < 0 ? 0 : v3_distance(place(before, n), place(before, parent));
        if (length > 0 && nodes[n].mesh < 0 && moves->same[n] >= 0 && length > reach[parent]) {
            reach[parent] = length;
            child[parent] = n;
        }
    }
    quat *turns = NEW(arena, quat, before->count + 1) + 1;
    turns[-1] = moves->turn;
    for (int i = 0; i < before->count; i++) {
        const int n = before->order[i], parent = nodes[n].parent;
        turns[n] = n == hips ? moves->turn : turns[parent];
        if (moves->same[n] < 0) {
            moves->moves[n] = parent < 0 ? MAT4_IDENTITY : moves->moves[parent];
            continue;
        }
        const vec3 old = place(before, n), now = place(&moves->after, moves->same[n]);
        if (child[n] >= 0) {
            const vec3 was = quat_rotate(turns[n], v3_toward(old, place(before, child[n])));
            const vec3 is = v3_toward(now, place(&moves->after, moves->same[child[n]]));
            turns[n] = quat_unit(quat_multiply(quat_between(was, is), turns[n]));
        }
        moves->moves[n] = move_between(old, now, turns[n], moves->scale);
    }
}

// Returns the height, and gives the middle of the box.
static float measure_box(arena_t *arena, const document_t *document, vec3 *middle)
{
    if (!document_triangle_count(arena, document))
        return 0;
    const soup_t soup = document_gather(arena, document, NULL).soup;
    vec3 low = soup.points[0], high = low;
    for (int p = 1; p < soup.point_count; p++) {
        low = v3_min(low, soup.points[p]);
        high = v3_max(high, soup.points[p]);
    }
    *middle = v3_lerp(low, high, 0.5f);
    return high.y - low.y;
}

// With the old joints gone, only the mesh shows whether the model was moved or resized.
static void measure_mesh(arena_t *arena, const document_t *document, moves_t *moves)
{
    vec3 old = {0}, now = {0};
    const float scale = measure_box(arena, document, &now) / measure_box(arena, moves->origin, &old);
    moves->scale = isnormal(scale) ? scale : 1;
    for (int n = 0; n < moves->before.count; n++)
        moves->moves[n] = move_between(old, now, QUAT_IDENTITY, moves->scale);
}

static void find_stand_ins(const document_t *document, moves_t *moves, const humanoid_t *old)
{
    const humanoid_t now = humanoid_of_rig(document, &moves->rig);
    for (int b = 0; b < BONE_COUNT && moves->rigged_anew; b++)
        if (old->nodes[b] >= 0)
            moves->stand_in[old->nodes[b]] = now.nodes[b];
    for (int i = 0; i < moves->before.count; i++) {
        const int n = moves->before.order[i], above = moves->stand_in[moves->origin->nodes.items[n].parent];
        const bool lost_its_joint =
            moves->rigged_anew && above >= 0 && above != moves->same[moves->origin->nodes.items[n].parent];
        if (moves->stand_in[n] < 0)
            moves->stand_in[n] = moves->same[n] < 0 || lost_its_joint ? above : moves->same[n];
    }
}

moves_t moves_since_origin(arena_t *arena, const document_t *document, const humanoid_t *humanoid)
{
    const int count = document->origin->nodes.count;
    moves_t moves = {document->origin,
                     recover_rig(arena, document),
                     tree_of(arena, document->origin),
                     tree_of(arena, document),
                     .same = node_table(arena, count),
                     .stand_in = node_table(arena, count),
                     .carrier = node_table(arena, count),
                     .moves = NEW(arena, mat4, count),
                     .turn = QUAT_IDENTITY,
                     .scale = 1};
    match_nodes(arena, document, &moves);
    const int hips = humanoid->nodes[BONE_HIPS];
    moves.rigged_anew = hips >= 0;
    for (int j = 0; j < moves.rig.found.joint_count; j++)
        moves.rigged_anew &= moves.rig.found.joints[j].node != moves.same[hips];
    if (moves.rigged_anew) {
        measure_mesh(arena, document, &moves);
    } else {
        measure_whole(&moves, humanoid);
        measure_bones(arena, &moves, hips);
    }
    find_stand_ins(document, &moves, humanoid);
    return moves;
}

vec3 moved_offset(const moves_t *moves, int node, vec3 offset, bool is_direction)
{
    mat4 whole;
    mat4_invert(&moves->after.world[moves->stand_in[node]], &whole);
    whole = mat4_multiply(&whole, &moves->moves[node]);
    whole = mat4_multiply(&whole, &moves->before.world[node]);
    const vec3 moved = is_direction ? v3_unit(mat4_direction(&whole, offset)) : mat4_point(&whole, offset);
    return v3_distance(moved, offset) > 1e-5f * moves->scale ? moved : offset; // what has not moved keeps its digits
}

void mark_origin(arena_t *arena, document_t *document)
{
    for (int n = 0; n < document->nodes.count; n++)
        if (!document->nodes.items[n].source)
            document->nodes.items[n].source = json_new_object(arena);
    document->origin = NULL;
    document->origin = document_derive(arena, document);
}
