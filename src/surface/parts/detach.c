#include "surface/parts/detach.h"

#include "geom/edges.h"
#include "geom/key_table.h"
#include "surface/parts/caps.h"
#include "surface/parts/nodes.h"

#define SAME_PLACE 1e-6f // in model sizes
#define ON_AXIS 0.005f   // how near to its axis, or to its underside, an origin is taken to have been put there

// What one part has of one object.
typedef struct {
    int part, object; // the object is a node of the old document
    int node;         // that has it now
    int faces;
} share_t;

typedef struct {
    arena_t *arena, *scratch;
    const partition_t *partition;
    document_t *document;
    findings_t *findings;
    LIST(share_t) shares;
    int *homes;         // for each part, its node, or -1 if it is empty
    const bool *driven; // for each old node, whether a clip moves it or it is a joint
} detaching_t;

static void keep_polygons_whole(partition_t *partition, const rework_t *rework)
{
    for (int f = 0, t = 0; f < rework->faces.count; t += rework->faces.items[f++].size - 2)
        for (int k = 1; k < rework->faces.items[f].size - 2; k++)
            partition->part_of[t + k] = partition->part_of[t];
}

// Returns each share's faces.
static fans_t list_shares(detaching_t *work, const rework_t *rework)
{
    key_table_t table = key_table_create(work->scratch, rework->faces.count);
    int *share_of = NEW(work->scratch, int, rework->faces.count);
    for (int f = 0; f < rework->faces.count; f++) {
        const work_face_t *face = &rework->faces.items[f];
        const int part = work->partition->part_of[rework->corners.items[face->first_corner].origin.triangle];
        const int object = work->partition->gathered.spans[face->span].node;
        share_of[f] = key_table_number(&table, (uint64_t)part << 32U | (uint64_t)object);
        if (!work->shares.items || share_of[f] == work->shares.count)
            PUSH(work->scratch, work->shares, {part, object, -1, 0});
        work->shares.items[share_of[f]].faces++;
    }
    return point_fans(work->scratch, share_of, rework->faces.count, work->shares.count);
}

// Which of two shares of one object keeps its node: the part that stands for it, else the one nearer to the body.
static bool keeps_rather(const detaching_t *work, const share_t *a, const share_t *b)
{
    const planned_part_t *parts = work->partition->parts.items;
    const bool stands_a = parts[a->part].node == a->object, stands_b = parts[b->part].node == b->object;
    return stands_a != stands_b ? stands_a : a->part < b->part;
}

static mesh_t mesh_of_share(const detaching_t *work, rework_t rework, const fans_t *faces, int s)
{
    const share_t *share = &work->shares.items[s];
    work_face_t *own = NEW(work->scratch, work_face_t, share->faces);
    for (int i = 0; i < share->faces; i++)
        own[i] = rework.faces.items[faces->corners[faces->starts[s] + i]];
    rework.faces.items = own;
    rework.faces.count = share->faces;
    return rework_mesh(work->arena, work->partition->document, &work->partition->gathered, &rework, share->object);
}

// The new node lies where its object does: under it, or beside it if it is skinned. Lines and points stay behind.
static int add_offshoot(const detaching_t *work, const share_t *share, mesh_t mesh)
{
    const node_t *object = &work->partition->document->nodes.items[share->object];
    node_t node = node_plain(NULL);
    node.skin = object->skin;
    node.morph_weights = object->morph_weights;
    node.parent = object->skin >= 0 ? object->parent : share->object;
    node.local = object->skin >= 0 ? object->local : node.local;
    LIST(primitive_t) surfaces = {0};
    for (int p = 0; p < mesh.primitive_count; p++)
        if (mesh.primitives[p].shape == SHAPE_TRIANGLES)
            PUSH(work->arena, surfaces, mesh.primitives[p]);
    mesh.primitives = surfaces.items;
    mesh.primitive_count = surfaces.count;
    mesh.name = arena_format(work->arena, "%s", work->partition->parts.items[share->part].name);
    const int added = document_add_node(work->arena, work->document, node);
    node_give_mesh(work->arena, work->document, added, mesh);
    node_share_morphs(work->arena, work->document, share->object, added);
    return added;
}

static void split_objects(detaching_t *work, const rework_t *rework)
{
    const fans_t faces = list_shares(work, rework);
    const int nodes = work->document->nodes.count;
    int *keepers = NEW(work->scratch, int, nodes), *counts = NEW(work->scratch, int, nodes);
    share_t *shares = work->shares.items;
    for (int s = 0; s < work->shares.count; s++) {
        const int object = shares[s].object;
        if (!counts[object]++ || keeps_rather(work, &shares[s], &shares[keepers[object]]))
            keepers[object] = s;
    }
    for (int s = 0; s < work->shares.count; s++) {
        const int object = shares[s].node = shares[s].object;
        if (keepers[object] != s)
            shares[s].node = add_offshoot(work, &shares[s], mesh_of_share(work, *rework, &faces, s));
        else if (counts[object] > 1)
            node_give_mesh(work->arena, work->document, object, mesh_of_share(work, *rework, &faces, s));
    }
}

// A part's node is the object that it stands for; else the topmost or the largest of its shares.
static bool hosts_rather(const detaching_t *work, const share_t *a, const share_t *b)
{
    const int stands_for = work->partition->parts.items[a->part].node;
    if (a->node == stands_for || b->node == stands_for)
        return a->node == stands_for;
    return node_hangs_from(work->document, b->node, a->node) ||
           (!node_hangs_from(work->document, a->node, b->node) && a->faces > b->faces);
}

static void name_node(const detaching_t *work, int n, const planned_part_t *part, bool insists)
{
    node_t *node = &work->document->nodes.items[n];
    if (node->name && node->name[0] && !insists)
        return;
    node->name = NULL;
    node->name = node_free_name(work->arena, work->document, part->name);
}

static void choose_homes(detaching_t *work)
{
    const partition_t *partition = work->partition;
    const share_t **best = NEW(work->scratch, const share_t *, partition->parts.count);
    for (const share_t *share = work->shares.items; share < work->shares.items + work->shares.count; share++)
        if (!best[share->part] || hosts_rather(work, share, best[share->part]))
            best[share->part] = share;
    for (int p = 0; p < partition->parts.count; p++) {
        const planned_part_t *part = &partition->parts.items[p];
        work->homes[p] = best[p] ? best[p]->node : -1;
        if (part->node >= 0 && part->node != work->homes[p])
            work->document->nodes.items[part->node].part = (node_part_t){0};
        if (best[p] && (part->motion.type || partition->parts.count > 1))
            name_node(work, best[p]->node, part, part->name_pinned);
    }
    for (const share_t *share = work->shares.items; share < work->shares.items + work->shares.count; share++)
        if (share->node != share->object)
            name_node(work, share->node, &partition->parts.items[share->part], false);
}

static bool is_new(const detaching_t *work, int node)
{
    return node >= work->partition->document->nodes.count;
}

static bool is_driven(const detaching_t *work, int node)
{
    return !is_new(work, node) && work->driven[node];
}

// The nearest node at or above this one that a clip or a skeleton moves, or -1.
static int driver_of(const detaching_t *work, int node)
{
    while (node >= 0 && !is_driven(work, node))
        node = work->document->nodes.items[node].parent;
    return node;
}

// The file's hierarchy is added to only where the node has no parent, or would be left behind when its own moves.
static void hang_under(const detaching_t *work, int node, int part, bool insists)
{
    const planned_part_t *parts = work->partition->parts.items;
    while (part >= 0 && work->homes[part] < 0)
        part = parts[part].parent;
    if (part < 0)
        return;
    document_t *document = work->document;
    const int parent = work->homes[part], old = document->nodes.items[node].parent;
    const bool lacks = old < 0 ? parts[part].motion.type != MOVE_NONE
                               : part_moves(&parts[part].motion) && !node_hangs_from(document, node, parent);
    if (old == parent || !(insists || lacks || is_new(work, node)) || node_hangs_from(document, parent, node) ||
        document->nodes.items[node].skin >= 0 || driver_of(work, node) != driver_of(work, parent))
        return;
    const mat4 world = node_world_now(document, node), above = node_world_now(document, parent);
    if (mat4_determinant(&above) != 0)
        node_hang(work->arena, document, node, parent, &world);
}

// Whether anything but its mesh and its still children depends on where the node's origin is.
static bool origin_is_used(const detaching_t *work, int n)
{
    const node_t *nodes = work->document->nodes.items;
    bool used = is_driven(work, n) || nodes[n].camera >= 0 || json_get(nodes[n].source, "extensions");
    for (int child = 0; child < work->document->nodes.count && !used; child++)
        used = nodes[child].parent == n && is_driven(work, child);
    return used;
}

// An origin is deliberate if it lies at the part, and on its axis; on a fixed part, if it was moved there or is level
// with the underside, as the corner of a wall tile is. What a joint carries is placed by its origin.
static bool origin_is_deliberate(const detaching_t *work, int p, vec3 origin)
{
    const planned_part_t *part = &work->partition->parts.items[p];
    const node_t *node = &work->document->nodes.items[work->homes[p]];
    if (part->pivot_pinned || is_new(work, work->homes[p]))
        return false;
    if (node->part.type || (!part_moves(&part->motion) && driver_of(work, work->homes[p]) >= 0))
        return true;
    const float slack = ON_AXIS * work->partition->surface.size;
    const extent_t extent = part_extent(work->partition, p);
    if (v3_distance(origin, v3_max(extent.low, v3_min(origin, extent.high))) > slack)
        return false;
    if (part->motion.type == MOVE_HINGE || part->motion.type == MOVE_SPIN)
        return v3_length(v3_reject(v3_sub(origin, part->pivot), part->motion.axis)) < slack;
    return v3_length(node->local.translation) > 0 || (p == 0 && fabsf(origin.y - extent.low.y) < slack);
}

static void set_pivot(const detaching_t *work, int p)
{
    const planned_part_t *part = &work->partition->parts.items[p];
    const int n = work->homes[p];
    const mat4 world = node_world_now(work->document, n);
    const vec3 origin = mat4_translation(&world);
    const bool stays = work->document->nodes.items[n].skin >= 0 || origin_is_deliberate(work, p, origin) ||
                       v3_distance(origin, part->pivot) < SAME_PLACE * work->partition->surface.size;
    if (!stays && !origin_is_used(work, n))
        node_move_origin(work->arena, work->document, n, part->pivot);
    else if (!stays && (part->pivot_pinned || part_moves(&part->motion)))
        findings_add(work->findings, SEVERITY_WARNING, "pivot_kept",
                     "remove the clips, or move the origin in an editor",
                     "the origin of \"%s\" was not moved to its pivot, since a clip, a camera or a light depends on it",
                     part->name);
    mat4 back;
    mat4_invert(&world, &back);
    work->document->nodes.items[n].part = part_in_space(part->motion, &back);
}

document_t *detach_parts(arena_t *arena, partition_t *partition, findings_t *findings, int *caps)
{
    arena_t *scratch = arena_open(arena);
    const document_t *before = partition->document;
    bool *driven = nodes_in_clips(scratch, before);
    const bool *joints = nodes_in_skins(scratch, before);
    for (int n = 0; n < before->nodes.count; n++)
        driven[n] |= joints[n];
    detaching_t work = {arena,           scratch,
                        partition,       document_derive(arena, before),
                        findings,        .homes = NEW(scratch, int, partition->parts.count),
                        .driven = driven};
    rework_t rework = rework_of(scratch, before, &partition->gathered);
    keep_polygons_whole(partition, &rework);
    *caps = partition->parts.count > 1 ? cap_cuts(scratch, partition, &rework) : 0;
    split_objects(&work, &rework);
    choose_homes(&work);
    const document_t *unmoved = document_derive(scratch, work.document);
    for (const share_t *share = work.shares.items; share < work.shares.items + work.shares.count; share++) {
        const planned_part_t *part = &partition->parts.items[share->part];
        const bool is_home = share->node == work.homes[share->part];
        hang_under(&work, share->node, is_home ? part->parent : share->part, is_home && part->parent_pinned);
    }
    for (int p = 0; p < partition->parts.count; p++)
        if (work.homes[p] >= 0 && partition->parts.items[p].motion.type)
            set_pivot(&work, p);
    scenes_follow(arena, work.document, unmoved);
    arena_close(scratch);
    return work.document;
}
