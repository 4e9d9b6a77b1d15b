// A region's volume is that of the cones from its joint to its triangles. Whatever turns rigidly about the joint keeps
// its cone, so the sum changes as the flesh does, even on an open or layered mesh.
#include "measure/strain.h"

#include "geom/crossings.h"

static const float CRUSHED = 0.3f;     // of a triangle's area, or of its cone
static const float DRAWN_OUT = 3;      // times its length
static const float SMEARED = 4;        // times as far one way as the other
static const float BENT = 0.02f;       // a change of length by less than this share is none
static const float LEAST_GAP = 5e-4f;  // in sizes
static const float LEAST_DRAG = 0.02f; // likewise
static const float CUT_LENGTH = 0.55f; // of two crossing triangles' common line, in roots of the lesser's area

typedef struct {
    const regions_t *regions;
    const vec3 *points;
    strains_t strains;
    float (*worst)[STRAIN_KINDS]; // for each region, how bad its worst triangle is
    bool *bent;                   // for each region
} straining_t;

static void note_worst(const straining_t *straining, strain_kind_t kind, int triangle, float badness)
{
    const int region = straining->regions->patches[triangle].region;
    straining->strains.kinds[triangle] |= 1U << kind;
    if (badness > straining->worst[region][kind]) {
        straining->worst[region][kind] = badness;
        straining->strains.of[region][kind].triangle = triangle;
    }
}

static void add_area(const straining_t *straining, strain_kind_t kind, int triangle, float badness)
{
    const patch_t *patch = &straining->regions->patches[triangle];
    straining->strains.of[patch->region][kind].amount += patch->area / straining->regions->areas[patch->region];
    note_worst(straining, kind, triangle, badness);
}

static void keep_longest(const straining_t *straining, strain_kind_t kind, int triangle, float sizes)
{
    strain_t *strain = &straining->strains.of[straining->regions->patches[triangle].region][kind];
    strain->amount = greater(strain->amount, sizes);
    note_worst(straining, kind, triangle, sizes);
}

// The singular values of the map from one triangle to the other.
static void principal_stretches(const vec3 rest[3], const vec3 posed[3], float *most, float *least)
{
    const vec3 first = v3_sub(rest[1], rest[0]), second = v3_sub(rest[2], rest[0]);
    const float base = v3_length(first), shift = v3_dot(first, second) / base;
    const float height = v3_length(v3_cross(first, second)) / base;
    const vec3 u = v3_scale(v3_sub(posed[1], posed[0]), 1 / base);
    const vec3 v = v3_scale(v3_step(v3_sub(posed[2], posed[0]), u, -shift), 1 / height);
    const float mean = (v3_dot(u, u) + v3_dot(v, v)) / 2;
    const float spread = sqrtf(square((v3_dot(u, u) - v3_dot(v, v)) / 2) + square(v3_dot(u, v)));
    *most = sqrtf(mean + spread);
    *least = sqrtf(greater(mean - spread, 0));
}

// The joint, carried as the triangle is, so that a neighbour's turning rigidly changes nothing either.
static vec3 cone_apex(const regions_t *regions, const posture_t *posture, int triangle)
{
    const puppet_t *puppet = regions->puppet;
    const int joint = regions->patches[triangle].joint;
    vec3 sum = v3(0, 0, 0);
    float total = 0;
    for (int corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
        const point_bones_t *own = &regions->points[regions->soup.corners[corner]];
        for (int k = 0; k < REGION_INFLUENCES && own->amounts[k] > 0; k++) {
            sum = v3_step(sum, bone_point(puppet, posture, own->bones[k], puppet->bones[joint].head), own->amounts[k]);
            total += own->amounts[k];
        }
    }
    return point_out_of(&puppet->basis, total > 0 ? v3_scale(sum, 1 / total) : puppet->bones[joint].head);
}

static void measure_cone(const straining_t *straining, int triangle, const vec3 posed[3], vec3 joint)
{
    const patch_t *patch = &straining->regions->patches[triangle];
    const float cone =
        v3_dot(v3_sub(posed[0], joint), v3_cross(v3_sub(posed[1], posed[0]), v3_sub(posed[2], posed[0])));
    const float lost = fabsf(patch->cone) - (patch->cone < 0 ? -cone : cone) / 6;
    straining->strains.of[patch->region][STRAIN_VOLUME].amount += lost / straining->regions->volumes[patch->region];
    if (lost > CRUSHED * fabsf(patch->cone))
        note_worst(straining, STRAIN_VOLUME, triangle, lost / patch->area);
}

static void measure_triangle(const straining_t *straining, const posture_t *posture, int triangle)
{
    const regions_t *regions = straining->regions;
    const patch_t *patch = &regions->patches[triangle];
    vec3 rest[3], posed[3];
    for (int k = 0; k < 3; k++) {
        rest[k] = regions->soup.points[regions->soup.corners[3 * triangle + k]];
        posed[k] = straining->points[regions->soup.corners[3 * triangle + k]];
    }
    float most, least, longer = 0;
    principal_stretches(rest, posed, &most, &least);
    if (most < 1 + BENT && least > 1 - BENT)
        return;
    if (patch->cone != 0)
        measure_cone(straining, triangle, posed, cone_apex(regions, posture, triangle));
    straining->bent[patch->region] = true;
    for (int k = 0; k < 3; k++)
        longer = greater(longer, v3_distance(posed[k], posed[(k + 1) % 3]) - v3_distance(rest[k], rest[(k + 1) % 3]));
    longer /= regions->puppet->size;
    if (most * least < CRUSHED)
        add_area(straining, STRAIN_PINCH, triangle, 1 - most * least);
    if (most > DRAWN_OUT && patch->stranger >= 0 && longer > LEAST_DRAG)
        keep_longest(straining, STRAIN_DRAG, triangle, longer);
    else if (most > DRAWN_OUT)
        add_area(straining, STRAIN_STRETCH, triangle, longer);
    if (patch->textured && most > SMEARED * least && most * least > 1)
        add_area(straining, STRAIN_TEXTURE, triangle, most);
}

// A gap is the mean of an edge's two ends', since one vertex that strays opens only a sliver.
static void measure_tears(const straining_t *straining)
{
    const regions_t *regions = straining->regions;
    for (int s = 0; s < regions->splits.count; s++) {
        const split_edge_t *split = &regions->splits.items[s];
        float gap = 0;
        for (int end = 0; end < 2; end++)
            gap += v3_distance(straining->points[split->points[end][0]], straining->points[split->points[end][1]]) / 2;
        if (gap <= LEAST_GAP * regions->puppet->size)
            continue;
        keep_longest(straining, STRAIN_TEAR, split->triangles[0], gap / regions->puppet->size);
        straining->strains.kinds[split->triangles[1]] |= 1U << STRAIN_TEAR;
    }
}

// Only where the skin bends: a rigid hand that the pose puts through a hat is no fault of the rig's.
static void measure_crossings(arena_t *scratch, const straining_t *straining)
{
    const regions_t *regions = straining->regions;
    int *triangles = NEW(scratch, int, regions->soup.triangle_count), count = 0;
    int *corners = NEW(scratch, int, 3 * (size_t)regions->soup.triangle_count);
    for (int t = 0; t < regions->soup.triangle_count; t++)
        if (straining->bent[regions->patches[t].region] && !regions->patches[t].crosses) {
            memcpy(corners + 3 * (size_t)count, regions->corners + 3 * (size_t)t, 3 * sizeof(int));
            triangles[count++] = t;
        }
    const box_tree_t tree =
        box_tree_build(scratch, &(soup_t){straining->points, corners, regions->soup.point_count, count});
    const crossings_t crossings = crossings_find(scratch, &tree);
    for (int i = 0; i < crossings.count; i++) {
        const int a = triangles[crossings.items[i].a], b = triangles[crossings.items[i].b];
        const float length = CUT_LENGTH * sqrtf(lesser(regions->patches[a].area, regions->patches[b].area));
        straining->strains.of[regions->patches[a].region][STRAIN_CROSSING].amount += length / regions->puppet->size;
        note_worst(straining, STRAIN_CROSSING, a, length);
        straining->strains.kinds[b] |= 1U << STRAIN_CROSSING;
    }
}

strains_t strains_of(arena_t *arena, const regions_t *regions, const posture_t *posture, const vec3 *points)
{
    arena_t *scratch = arena_open(arena);
    const size_t bones = (size_t)regions->puppet->bone_count;
    const straining_t straining = {
        regions,
        points,
        {arena_alloc(arena, bones, sizeof(strain_t[STRAIN_KINDS])), NEW(arena, uint8_t, regions->soup.triangle_count)},
        arena_alloc(scratch, bones, sizeof(float[STRAIN_KINDS])),
        NEW(scratch, bool, bones)};
    const float speck = square(1e-5f * regions->puppet->size); // whose shape is only rounding
    for (int t = 0; t < regions->soup.triangle_count; t++)
        if (regions->patches[t].area > speck)
            measure_triangle(&straining, posture, t);
    measure_tears(&straining);
    measure_crossings(scratch, &straining);
    arena_close(scratch);
    return straining.strains;
}
