#include "motion/settle.h"

#include "doc/freeze.h"
#include "doc/tree.h"
#include "motion/reframe.h"
#include "motion/reframe_skins.h"

static const float ROUNDING = 1e-6f;   // matrices that differ by this are one
static const float NOTICEABLE = 1e-3f; // of a scale, or in radians
static const float SQUARE_ON = 0.9999f;

// What a node keeps of its transform.
typedef enum { KEEP_NOTHING, KEEP_ORIGIN, KEEP_AXES, KEEP_ALL } keep_t;

static bool is_square(quat turn)
{
    const vec3 x = quat_rotate(turn, v3(1, 0, 0)), y = quat_rotate(turn, v3(0, 1, 0));
    return v3_largest(v3_max(x, v3_scale(x, -1))) > SQUARE_ON && v3_largest(v3_max(y, v3_scale(y, -1))) > SQUARE_ON;
}

// Bones run along Y, so that is the axis that stays exact under shear.
static quat rotation_of(const mat4 *world)
{
    const vec3 y = v3_unit(mat4_direction(world, v3(0, 1, 0)));
    const vec3 z = v3_unit(v3_reject(mat4_direction(world, v3(0, 0, 1)), y));
    return quat_from_axes(v3_cross(y, z), y, z);
}

static keep_t *choose_kept(arena_t *arena, const document_t *document, const tree_t *tree, bool keep_pivots)
{
    const bool *joints = nodes_in_skins(arena, document), *moving = nodes_in_clips(arena, document);
    bool *holds = NEW(arena, bool, tree->count + 1) + 1, *carried = NEW(arena, bool, tree->count + 1) + 1;
    for (int n = 0; n < tree->count; n++)
        holds[document->nodes.items[n].parent] = true;
    keep_t *kept = NEW(arena, keep_t, tree->count);
    for (int i = 0; i < tree->count; i++) {
        const int n = tree->order[i];
        const node_t *node = &document->nodes.items[n];
        const bool marker = node->mesh < 0 && !holds[n];
        const bool has_pivot = part_moves(&node->part) || ((keep_pivots || node->part.type) && node->skin < 0 &&
                                                           v3_length(mat4_translation(&tree->world[n])) > 0);
        mat4 inverse;
        carried[n] = carried[node->parent] || joints[n] || moving[n];
        if (!mat4_invert(&tree->world[n], &inverse))
            kept[n] = KEEP_ALL; // hidden by a scale of zero, until a clip shows it
        else if (carried[n] || marker || node->camera >= 0 || json_get(node->source, "extensions"))
            kept[n] = KEEP_AXES;
        else if (has_pivot) // a part that is mounted at a slant has its hinge along one of its own axes
            kept[n] = is_square(node->local.rotation) ? KEEP_ORIGIN : KEEP_AXES;
    }
    return kept;
}

bool *nodes_unsettled(arena_t *arena, const document_t *document, bool keep_pivots)
{
    bool *unsettled = NEW(arena, bool, document->nodes.count);
    arena_t *scratch = arena_open(arena);
    const tree_t tree = tree_of(scratch, document);
    const keep_t *kept = choose_kept(scratch, document, &tree, keep_pivots);
    for (int n = 0; n < tree.count; n++) {
        const transform_t *local = &document->nodes.items[n].local;
        const bool scaled = v3_distance(local->scale, v3(1, 1, 1)) > NOTICEABLE;
        const bool turned = kept[n] == KEEP_NOTHING && quat_angle(local->rotation, QUAT_IDENTITY) > NOTICEABLE;
        unsettled[n] = tree.shown[n] && kept[n] != KEEP_ALL && (scaled || turned);
    }
    arena_close(scratch);
    return unsettled;
}

static bool is_near(const mat4 *a, const mat4 *b)
{
    for (int i = 0; i < 16; i++)
        if (fabs(a->at[i] - b->at[i]) > ROUNDING)
            return false;
    return true;
}

// A node that is settled already keeps its matrix to the last bit, and so its keys.
static const seat_t *find_seats(arena_t *arena, const document_t *document, const tree_t *tree, const keep_t *kept)
{
    seat_t *seats = NEW(arena, seat_t, tree->count);
    bool *changed = NEW(arena, bool, tree->count + 1) + 1;
    for (int i = 0; i < tree->count; i++) {
        const int n = tree->order[i];
        const node_t *node = &document->nodes.items[n];
        transform_t seat = TRANSFORM_IDENTITY;
        if (kept[n] >= KEEP_ORIGIN)
            seat.translation = mat4_translation(&tree->world[n]);
        if (kept[n] == KEEP_AXES)
            seat.rotation = rotation_of(&tree->world[n]);
        const mat4 world = mat4_from_transform(seat);
        const bool rigid = !changed[node->parent] && v3_distance(node->local.scale, v3(1, 1, 1)) == 0;
        changed[n] = kept[n] != KEEP_ALL && !(rigid && (kept[n] == KEEP_AXES || is_near(&world, &tree->world[n])));
        seats[n] = (seat_t){n, changed[n] ? world : tree->world[n], kept[n] != KEEP_ALL};
    }
    return seats;
}

// What a node has given up goes into its mesh and its part. Instances that gave up the same still share a mesh.
static void bake_remainders(arena_t *arena, document_t *after, const tree_t *tree, const seat_t *seats)
{
    typedef struct {
        mat4 remainder;
        int mesh; // one more than its index; 0 until one is made
    } baked_t;
    arena_t *scratch = arena_open(arena);
    baked_t *latest = NEW(scratch, baked_t, after->meshes.count);
    int *users = mesh_users(scratch, after);
    for (int n = 0; n < tree->count; n++) {
        node_t *node = &after->nodes.items[n];
        mat4 inverse;
        if (!mat4_invert(&seats[n].world, &inverse))
            continue;
        const mat4 remainder = mat4_multiply(&inverse, &tree->world[n]);
        if (is_near(&remainder, &MAT4_IDENTITY))
            continue;
        node->part = part_in_space(node->part, &remainder);
        if (node->mesh < 0 || node->skin >= 0)
            continue;
        baked_t *baked = &latest[node->mesh];
        if (baked->mesh && is_near(&baked->remainder, &remainder) && users[node->mesh] > 1) {
            users[node->mesh]--;
            node->mesh = baked->mesh - 1;
            continue;
        }
        node_set_mesh(arena, after, users, n, mesh_transform(arena, &after->meshes.items[node->mesh], remainder));
        *baked = (baked_t){remainder, node->mesh + 1};
    }
    arena_close(scratch);
}

document_t *document_settle(arena_t *arena, const document_t *document, similarity_t change, bool keep_pivots,
                            findings_t *findings)
{
    arena_t *scratch = arena_open(arena);
    const tree_t given = tree_of(scratch, document);
    const keep_t *kept = choose_kept(scratch, document, &given, keep_pivots);
    const document_t *before = document_transform(arena, document, change);
    const tree_t tree = tree_of(scratch, before);
    const seat_t *seats = find_seats(scratch, before, &tree, kept);
    document_t *after = document_derive(arena, before);
    document_reframe(arena, after, before, seats, findings);
    bake_remainders(arena, after, &tree, seats);
    skins_follow_frames(arena, after, before, NULL, 0, findings);
    arena_close(scratch);
    return after;
}
