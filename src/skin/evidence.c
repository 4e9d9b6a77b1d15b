#include "skin/evidence.h"

#include <assert.h>

enum { GRID_CELLS = 150000, SIGHT_STEPS = 8 };
#define LEAST_HEAT 0.002f

typedef struct bone_record {
    float area;       // that it warms
    float area_below; // and with its descendants
    float girth;      // the mean distance of that surface
    int order, last;  // its own and its last descendant's places in a depth-first walk
} bone_record_t;

typedef struct piece_record {
    float area;
    vec3 centroid;
    float radius; // root mean square
    blend_t heat; // the mean
} piece_record_t;

static void walk_bones(evidence_t *evidence, arena_t *arena)
{
    const bones_t *bones = &evidence->bones;
    bone_record_t *records = evidence->bone_records;
    int *sizes = NEW(arena, int, bones->count);
    for (int b = bones->count - 1; b >= 0; b--) {
        const int parent = bones->items[b].parent;
        sizes[b]++;
        records[b].area_below += records[b].area;
        if (parent >= 0) {
            sizes[parent] += sizes[b];
            records[parent].area_below += records[b].area_below;
        }
    }
    for (int b = 0, roots_end = -1; b < bones->count; b++) {
        int *end = bones->items[b].parent < 0 ? &roots_end : &records[bones->items[b].parent].last;
        records[b].order = records[b].last = *end + 1;
        *end += sizes[b];
    }
}

static blend_t contenders_at(const evidence_t *evidence, int site)
{
    const float *row = &evidence->heat.shares[(ptrdiff_t)site * evidence->bones.count];
    blend_t blend = {.count = 0};
    for (int b = 0; b < evidence->bones.count; b++)
        if (row[b] > LEAST_HEAT || !blend.count)
            blend_offer(&blend, b, row[b], CONTENDERS);
    while (blend.count > 1 && blend.amounts[blend.count - 1] <= LEAST_HEAT)
        blend.count--;
    return blend;
}

static void record_bones(arena_t *arena, evidence_t *evidence)
{
    bone_record_t *records = evidence->bone_records = NEW(arena, bone_record_t, evidence->bones.count);
    for (int s = 0; s < evidence->proxy.count; s++) {
        const site_t *site = &evidence->proxy.sites[s];
        const float *row = &evidence->heat.shares[(ptrdiff_t)s * evidence->bones.count];
        for (int b = 0; b < evidence->bones.count; b++) {
            records[b].area += site->area * row[b];
            records[b].girth += site->area * row[b] * evidence->heat.distance[s];
        }
        evidence->area += site->area;
    }
    for (int b = 0; b < evidence->bones.count; b++)
        records[b].girth = (records[b].girth + 1e-10f) / (records[b].area + 1e-8f);
    walk_bones(evidence, arena);
}

static void record_pieces(arena_t *arena, evidence_t *evidence)
{
    const proxy_t *proxy = &evidence->proxy;
    const int bones = evidence->bones.count;
    piece_record_t *records = evidence->piece_records = NEW(arena, piece_record_t, proxy->piece_count);
    arena_t *scratch = arena_open(arena);
    float *heats = NEW(scratch, float, (size_t)proxy->piece_count *(size_t)bones);
    for (int s = 0; s < proxy->count; s++) {
        const site_t *site = &proxy->sites[s];
        piece_record_t *piece = &records[site->piece];
        piece->area += site->area;
        piece->centroid = v3_lerp(piece->centroid, site->place, site->area / piece->area);
        for (int b = 0; b < bones; b++)
            heats[(ptrdiff_t)site->piece * bones + b] += site->area * evidence->heat.shares[(ptrdiff_t)s * bones + b];
    }
    for (int s = 0; s < proxy->count; s++) {
        piece_record_t *piece = &records[proxy->sites[s].piece];
        piece->radius +=
            proxy->sites[s].area / piece->area * v3_distance_squared(proxy->sites[s].place, piece->centroid);
    }
    for (int p = 0; p < proxy->piece_count; p++) {
        piece_record_t *piece = &records[p];
        piece->radius = sqrtf(piece->radius) + 1e-3f;
        for (int b = 0; b < bones; b++)
            blend_offer(&piece->heat, b, heats[(ptrdiff_t)p * bones + b] / piece->area, BLEND_WIDTH);
        if (piece->area < evidence->area / 2 && piece->heat.amounts[0] > 0.5f)
            evidence->area_in_plates += piece->area / evidence->area;
    }
    arena_close(scratch);
}

evidence_t evidence_gather(arena_t *arena, const surface_t *surface, const skeleton_t *skeleton)
{
    const basis_t file_axes = basis_facing(v3(0, 1, 0), v3(0, 0, 1), v3(0, 0, 0));
    evidence_t evidence = {.solid = solid_fill(arena, surface, &file_axes, GRID_CELLS)};
    evidence.bones = bones_of(arena, skeleton, surface, &evidence.solid);
    checkpoint(arena_context(arena), "measuring the surface", 0.6);
    evidence.proxy = proxy_build(arena, surface, &evidence.bones);
    checkpoint(arena_context(arena), "spreading weights", 0.7);
    evidence.heat = heat_spread(arena, &evidence.proxy, &evidence.bones);
    record_bones(arena, &evidence);
    record_pieces(arena, &evidence);
    return evidence;
}

// Keeps the sign and the order, within -1 and 1.
static float squash(float value)
{
    return value / sqrtf(1 + value * value);
}

// Compares two lengths or areas, within -1 and 1.
static float contrast(float a, float b)
{
    return (a - b) / (a + b + 1e-12f);
}

static float share_outside(const solid_t *solid, vec3 from, vec3 to)
{
    int outside = 0;
    for (int step = 1; step <= SIGHT_STEPS; step++)
        outside += !solid_contains(solid, v3_lerp(from, to, (float)step / SIGHT_STEPS));
    return (float)outside / SIGHT_STEPS;
}

// How much of a blend is on the bone itself, on those below it and on those above it.
static vec3 kin_shares(const evidence_t *evidence, const blend_t *blend, int bone)
{
    const bone_record_t *own = &evidence->bone_records[bone];
    vec3 shares = v3(0, 0, 0);
    for (int k = 0; k < blend->count; k++) {
        const bone_record_t *other = &evidence->bone_records[blend->bones[k]];
        shares.x += other == own ? blend->amounts[k] : 0;
        shares.y += other->order > own->order && other->order <= own->last ? blend->amounts[k] : 0;
        shares.z += own->order > other->order && own->order <= other->last ? blend->amounts[k] : 0;
    }
    return shares;
}

static void describe_bond(const evidence_t *evidence, int s, const blend_t *contenders, int k, float *features)
{
    const site_t *site = &evidence->proxy.sites[s];
    const piece_record_t *piece = &evidence->piece_records[site->piece];
    const int b = contenders->bones[k];
    const bone_t *bone = &evidence->bones.items[b];
    const bone_t *parent = bone->parent < 0 ? bone : &evidence->bones.items[bone->parent];
    const bone_t *heir = bone->heir < 0 ? bone : &evidence->bones.items[bone->heir];
    const bone_record_t *record = &evidence->bone_records[b];
    const bone_record_t *above = &evidence->bone_records[bone->parent < 0 ? b : bone->parent];
    const vec3 foot = bone_nearest(bone, site->place);
    const vec3 from_head = v3_sub(site->place, bone->head);
    const vec3 from_tail = v3_sub(site->place, bone->tail);
    const float distance = v3_distance(site->place, foot) + 1e-4f;
    const float nearest = evidence->heat.distance[s];
    const float scale = 1 / (nearest + record->girth);
    const vec3 kin = kin_shares(evidence, contenders, b);
    const vec3 piece_kin = kin_shares(evidence, &piece->heat, b);
    const float values[] = {
        logf(contenders->amounts[k] + LEAST_HEAT),
        kin.x,
        kin.y,
        kin.z,
        contenders->amounts[0],
        nearest / distance,
        evidence->heat.apparent[s] / apparent_distance(site, bone),
        nearest / evidence->heat.apparent[s],
        v3_dot(site->normal, v3_sub(site->place, foot)) / distance,
        v3_dot(site->normal, bone->along),
        share_outside(&evidence->solid, site->place, foot),
        segment_fraction(site->place, bone->head, bone->tail),
        squash(3 * scale * v3_dot(from_head, bone->along)),
        squash(3 * scale * v3_dot(from_tail, bone->along)),
        squash(3 * scale * v3_dot(from_head, v3_unit(v3_add(bone->along, parent->along)))),
        squash(3 * scale * v3_dot(from_tail, v3_unit(v3_add(bone->along, heir->along)))),
        squash(v3_length(from_head) * scale),
        contrast(distance, record->girth),
        contrast(bone->length, record->girth),
        contrast(bone->length, parent->length),
        contrast(record->girth, above->girth),
        contrast(site->spacing, nearest),
        squash(10 * nearest),
        squash(10 * bone->length),
        sqrtf(greater(record->area, 0) / evidence->area),
        sqrtf(greater(record->area_below, 0) / evidence->area),
        sqrtf(greater(above->area_below, 0) / evidence->area),
        v3_dot(bone->along, parent->along),
        bone->child_count == 0,
        bone->child_count > 1,
        bone->parent<0, parent->child_count> 1,
        piece_kin.x,
        piece_kin.y,
        piece_kin.z,
        piece->heat.amounts[0],
        sqrtf(piece->area / evidence->area),
        contrast(piece->radius, record->girth),
        contrast(v3_distance(piece->centroid, bone_nearest(bone, piece->centroid)), piece->radius),
        evidence->area_in_plates,
    };
    static_assert(COUNT_OF(values) == BOND_FEATURES, "a feature was added or removed");
    for (int f = 0; f < BOND_FEATURES; f++)
        features[f] = values[f];
}

blend_t evidence_at(const evidence_t *evidence, int site, float *features)
{
    const blend_t contenders = contenders_at(evidence, site);
    for (int k = 0; k < contenders.count; k++)
        describe_bond(evidence, site, &contenders, k, &features[k * BOND_FEATURES]);
    return contenders;
}
