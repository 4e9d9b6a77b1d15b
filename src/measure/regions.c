#include "measure/regions.h"

#include "geom/crossings.h"
#include "geom/edges.h"

static const float FLESH_RADII = 2;     // a joint's flesh reaches so far, in radii of its bone
static const float LEAST_AREA = 0.02f;  // of the whole skin, for a region
static const float LEAST_DEPTH = 0.02f; // in sizes: a region that is thinner, as a wing is, counts as this thick
static const float FELT_WEIGHT = 0.02f;

bool bone_is_anatomy(const puppet_bone_t *bone)
{
    return bone->role.use == USE_BONE && bone->role.part > PART_ROOT;
}

vec3 bone_head_in_world(const puppet_t *puppet, int bone)
{
    return point_out_of(&puppet->basis, puppet->bones[bone].head);
}

float bone_distance(const puppet_t *puppet, int bone, vec3 world_point)
{
    const vec3 point = point_into(&puppet->basis, world_point);
    return v3_distance(point, segment_nearest(point, puppet->bones[bone].head, puppet->bones[bone].tip));
}

float point_share(const regions_t *regions, int point, int bone)
{
    const point_bones_t *own = &regions->points[point];
    float share = 0;
    for (int k = 0; k < REGION_INFLUENCES; k++)
        share += bone_carries(regions->puppet, bone, own->bones[k]) ? own->amounts[k] : 0;
    return share;
}

static int anatomy_over(const puppet_t *puppet, int bone)
{
    while (bone >= 0 && !bone_is_anatomy(&puppet->bones[bone]))
        bone = puppet->bones[bone].parent;
    return bone < 0 ? puppet->pelvis : bone;
}

static point_bones_t *read_bones(arena_t *arena, const regions_t *regions, rig_weights_t weights)
{
    const puppet_t *puppet = regions->puppet;
    int *bones = NEW(arena, int, puppet->bone_count);
    for (int b = 0; b < puppet->bone_count; b++)
        bones[puppet->bones[b].joint] = anatomy_over(puppet, b);
    point_bones_t *points = NEW(arena, point_bones_t, regions->soup.point_count);
    for (int p = 0; p < regions->soup.point_count; p++)
        for (int k = 0; k < REGION_INFLUENCES; k++) {
            const size_t slot = (size_t)p * (size_t)weights.width + (size_t)k;
            points[p].amounts[k] = weights.amounts[slot];
            points[p].bones[k] = weights.amounts[slot] > 0 ? bones[weights.joints[slot]] : puppet->pelvis;
        }
    return points;
}

static void weld(arena_t *arena, arena_t *scratch, regions_t *regions)
{
    const soup_t *soup = &regions->soup;
    const surface_t surface = surface_weld(scratch, soup);
    int *firsts = NEW(scratch, int, surface.point_count), *welded = NEW(arena, int, soup->point_count);
    int *corners = NEW(arena, int, 3 * (size_t)soup->triangle_count);
    for (int p = soup->point_count - 1; p >= 0; p--)
        firsts[surface.point_of[p]] = p;
    for (int p = 0; p < soup->point_count; p++)
        welded[p] = firsts[surface.point_of[p]];
    for (int c = 0; c < 3 * soup->triangle_count; c++)
        corners[c] = welded[soup->corners[c]];
    regions->welded = welded;
    regions->corners = corners;
}

// Pieces that only lie face to face, as a robot's do, meet in edges of more than two triangles.
static void find_splits(arena_t *arena, arena_t *scratch, regions_t *regions)
{
    const int *own = regions->soup.corners, *welded = regions->corners;
    const int *rings = edge_rings(scratch, welded, regions->soup.triangle_count, regions->soup.point_count);
    for (int side = 0; side < 3 * regions->soup.triangle_count; side++) {
        const int other = rings[side], next = next_corner(side);
        if (other <= side || rings[other] != side || welded[side] == welded[next])
            continue;
        const bool opposed = welded[side] != welded[other];
        const int start = own[opposed ? next_corner(other) : other], end = own[opposed ? other : next_corner(other)];
        if (start != own[side] || end != own[next])
            PUSH(arena, regions->splits, {{{own[side], start}, {own[next], end}}, {side / 3, other / 3}});
    }
}

// Of a bone's own joint and those that hang from it.
static int nearest_joint(const puppet_t *puppet, int bone, vec3 point)
{
    int best = bone;
    for (int child = bone + 1; child < puppet->bones[bone].end; child = puppet->bones[child].end)
        if (bone_is_anatomy(&puppet->bones[child]) && v3_distance_squared(point, puppet->bones[child].head) <
                                                          v3_distance_squared(point, puppet->bones[best].head))
            best = child;
    return best;
}

static int region_of_joint(const puppet_t *puppet, int bone)
{
    while (puppet->bones[bone].role.digit && puppet->bones[bone].parent >= 0)
        bone = puppet->bones[bone].parent;
    return anatomy_over(puppet, bone);
}

// Beyond the elbow or the knee, a limb shares no skin with the rest of the body. A wing or a fin may be a web.
static bool is_stranger(role_t far, role_t other)
{
    return (far.part == PART_ARM || far.part == PART_LEG) && (far.digit || far.index > (far.part == PART_LEG)) &&
           (far.part != other.part || far.pair != other.pair || far.side != other.side);
}

static int stranger_in(const regions_t *regions, const int *corners)
{
    int bones[3 * REGION_INFLUENCES], count = 0;
    for (int i = 0; i < 3 * REGION_INFLUENCES; i++) {
        const point_bones_t *point = &regions->points[corners[i % 3]];
        int at = 0;
        while (at < count && bones[at] != point->bones[i / 3])
            at++;
        if (at == count && point->amounts[i / 3] > FELT_WEIGHT)
            bones[count++] = point->bones[i / 3];
    }
    for (int i = 0; i < count * count; i++)
        if (is_stranger(regions->puppet->bones[bones[i / count]].role, regions->puppet->bones[bones[i % count]].role))
            return bones[i / count];
    return -1;
}

static patch_t patch_of(const regions_t *regions, int triangle)
{
    const puppet_t *puppet = regions->puppet;
    const int *corners = regions->soup.corners + 3 * (size_t)triangle;
    const vec3 a = regions->soup.points[corners[0]], b = regions->soup.points[corners[1]],
               c = regions->soup.points[corners[2]];
    const vec3 centre = v3_scale(v3_add(a, v3_add(b, c)), 1.0f / 3), normal = v3_cross(v3_sub(b, a), v3_sub(c, a));
    const int bone = regions->points[corners[0]].bones[0];
    const int joint = nearest_joint(puppet, bone, point_into(&puppet->basis, centre));
    const vec3 head = bone_head_in_world(puppet, joint);
    const float gap = lesser(v3_distance(a, head), lesser(v3_distance(b, head), v3_distance(c, head)));
    const float radius = puppet->bones[joint].radius > 0 ? puppet->bones[joint].radius : puppet->bones[bone].radius;
    return (patch_t){joint, region_of_joint(puppet, joint), stranger_in(regions, corners), v3_length(normal) / 2,
                     .cone = gap < FLESH_RADII * radius ? v3_dot(v3_sub(a, head), normal) / 6 : 0};
}

static void mark_textured(const regions_t *regions, const document_t *document, const gathered_t *gathered)
{
    for (const span_t *span = gathered->spans; span < gathered->spans + gathered->span_count; span++) {
        const primitive_t *primitive = span_primitive(document, span);
        const bool textured = primitive->material >= 0 && attributes_find(primitive->attributes, "TEXCOORD_0") &&
                              document->materials.items[primitive->material].maps[MAP_COLOR].texture >= 0;
        for (int t = 0; t < span->triangle_count; t++)
            regions->patches[span->first_triangle + t].textured = textured;
    }
}

static void mark_crossing(arena_t *scratch, const regions_t *regions)
{
    soup_t welded = regions->soup;
    welded.corners = regions->corners;
    const box_tree_t tree = box_tree_build(scratch, &welded);
    const crossings_t crossings = crossings_find(scratch, &tree);
    for (int i = 0; i < crossings.count; i++)
        regions->patches[crossings.items[i].a].crosses = regions->patches[crossings.items[i].b].crosses = true;
}

static void sum_regions(regions_t *regions)
{
    for (const patch_t *patch = regions->patches; patch < regions->patches + regions->soup.triangle_count; patch++) {
        regions->area += patch->area;
        regions->areas[patch->region] += patch->area;
        regions->volumes[patch->region] += fabsf(patch->cone);
    }
    for (int b = 0; b < regions->puppet->bone_count; b++) {
        regions->areas[b] = greater(regions->areas[b], LEAST_AREA * regions->area);
        const float radius = regions->puppet->bones[b].radius;
        const float least =
            greater(regions->areas[b] * LEAST_DEPTH * regions->puppet->size / 3, PI * radius * radius * radius);
        regions->volumes[b] = greater(regions->volumes[b], least);
    }
}

regions_t regions_of(arena_t *arena, const document_t *document, const gathered_t *gathered, const known_rig_t *rig,
                     const puppet_t *puppet)
{
    arena_t *scratch = arena_open(arena);
    regions_t regions = {puppet, gathered->soup, .patches = NEW(arena, patch_t, gathered->soup.triangle_count),
                         .areas = NEW(arena, float, puppet->bone_count),
                         .volumes = NEW(arena, float, puppet->bone_count)};
    regions.points = read_bones(arena, &regions, document_weights(scratch, document, gathered, &rig->found));
    weld(arena, scratch, &regions);
    find_splits(arena, scratch, &regions);
    for (int t = 0; t < regions.soup.triangle_count; t++)
        regions.patches[t] = patch_of(&regions, t);
    mark_textured(&regions, document, gathered);
    mark_crossing(scratch, &regions);
    sum_regions(&regions);
    arena_close(scratch);
    return regions;
}
