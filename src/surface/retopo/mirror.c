#include "surface/retopo/mirror.h"

#include "body/symmetry.h"
#include "geom/key_table.h"
#include "geom/nearest.h"

#include <assert.h>

// In model sizes.
static const float ON_PLANE = 2e-5f;
static const float MOST_MEAN_MISS = 0.001f, MOST_MISS = 0.008f; // of an object's image from the object
static const float MOST_IN_PLANE = 0.002f;                      // of its area: a fin that mirroring would double
enum { PLANE_SAMPLES = 300, OBJECT_SAMPLES = 4000, PLANE_ROUNDS = 6 };

typedef struct {
    const facets_t *facets;
    soup_t soup;
    const nearest_tree_t *tree;
} study_t;

static vec3 middle_of(const facets_t *facets, int facet)
{
    const int *corners = facets->facets.items[facet].corners;
    const vec3 *points = facets->points.items;
    return v3_scale(v3_add(v3_add(points[corners[0]], points[corners[1]]), points[corners[2]]), 1.0f / 3);
}

static vec3 area_of(const facets_t *facets, int facet)
{
    const int *corners = facets->facets.items[facet].corners;
    const vec3 *points = facets->points.items;
    return v3_scale(facing_of(points[corners[0]], points[corners[1]], points[corners[2]]), 0.5f);
}

static vec3 place_of(const soup_t *soup, nearest_t nearest)
{
    vec3 place = v3(0, 0, 0);
    for (int k = 0; k < 3; k++)
        place = v3_step(place, soup->points[soup->corners[3 * nearest.triangle + k]], nearest.shares[k]);
    return place;
}

// Moves the plane to lie midway between points and what is nearest to their images.
static void settle_plane(const study_t *study, mirror_t *mirror)
{
    vec3 across = v3(0, 0, 0), middle = across;
    const int step = 1 + study->soup.triangle_count / PLANE_SAMPLES;
    float count = 0;
    for (int t = 0; t < study->soup.triangle_count; t += step) {
        const vec3 own = middle_of(study->facets, t);
        const nearest_t found = nearest_find(study->tree, mirror_image(mirror, own));
        if (found.distance > 2 * MOST_MISS)
            continue;
        const vec3 twin = place_of(&study->soup, found);
        across = v3_step(across, v3_sub(own, twin), mirror_height(mirror, own));
        middle = v3_add(middle, v3_lerp(own, twin, 0.5f));
        count++;
    }
    if (v3_length(across) == 0)
        return;
    mirror->normal = v3_unit(across);
    mirror->offset = v3_dot(middle, mirror->normal) / count;
}

typedef struct {
    float area, in_plane, sampled, miss, worst;
    int seen;
} match_t;

static const bool *find_halved(arena_t *arena, const study_t *study, const mirror_t *mirror, int object_count)
{
    const facet_t *facets = study->facets->facets.items;
    bool *halved = NEW(arena, bool, object_count);
    match_t *matches = NEW(arena, match_t, object_count);
    const int step = 1 + study->soup.triangle_count / OBJECT_SAMPLES;
    for (int t = 0; t < study->soup.triangle_count; t++) {
        match_t *match = &matches[facets[t].object];
        const float area = v3_length(area_of(study->facets, t));
        float height = 0;
        for (int k = 0; k < 3; k++)
            height = greater(height, fabsf(mirror_height(mirror, study->soup.points[facets[t].corners[k]])));
        match->area += area;
        match->in_plane += height < 10 * ON_PLANE ? area : 0;
        if (match->seen++ % step || match->worst > MOST_MISS)
            continue;
        const nearest_t found = nearest_find(study->tree, mirror_image(mirror, middle_of(study->facets, t)));
        const float miss = facets[found.triangle].object == facets[t].object ? found.distance : 1;
        match->sampled += area;
        match->miss += area * miss;
        match->worst = greater(match->worst, miss);
    }
    for (int o = 0; o < object_count; o++)
        halved[o] = matches[o].worst <= MOST_MISS && matches[o].miss < MOST_MEAN_MISS * matches[o].sampled &&
                    matches[o].in_plane < MOST_IN_PLANE * matches[o].area;
    return halved;
}

// The file's own plane is taken if the one found is all but the same.
static void snap_to_axis(mirror_t *mirror)
{
    for (int axis = 0; axis < 3; axis++)
        if (fabsf(mirror->normal.at[axis]) > 0.99999f) {
            mirror->offset *= mirror->normal.at[axis] < 0 ? -1 : 1;
            mirror->offset = fabsf(mirror->offset) < 10 * ON_PLANE ? 0 : mirror->offset;
            mirror->normal = v3(0, 0, 0);
            mirror->normal.at[axis] = 1;
        }
}

mirror_t mirror_find(arena_t *arena, const facets_t *facets, int object_count, vec3 up)
{
    arena_t *scratch = arena_open(arena);
    int *corners = NEW(scratch, int, 3 * facets->facets.count);
    for (int c = 0; c < 3 * facets->facets.count; c++)
        corners[c] = facets->facets.items[c / 3].corners[c % 3];
    study_t study = {facets, .soup = {facets->points.items, corners, facets->points.count, facets->facets.count}};
    study.tree = nearest_tree_build(scratch, &study.soup);
    const surface_t surface = {facets->points.items, corners,  facets->points.count, facets->facets.count,
                               facets->points.count, .size = 1};
    symmetry_t symmetry;
    find_symmetries(scratch, &surface, &up, 1, &symmetry);
    mirror_t mirror = {symmetry.normal, .offset = v3_dot(symmetry.normal, symmetry.point)};
    for (int round = 0; round < PLANE_ROUNDS && symmetry.match > SYMMETRIC_MATCH; round++)
        settle_plane(&study, &mirror);
    snap_to_axis(&mirror);
    mirror.halved = find_halved(arena, &study, &mirror, object_count);
    arena_close(scratch);
    return mirror;
}

typedef struct {
    arena_t *arena;
    facets_t half;
    float *heights;
    key_table_t cuts; // of edges, each of which adds a point
    int first_cut;
} halving_t;

static int cut_edge(halving_t *halving, int above, int below)
{
    const int point = halving->first_cut + key_table_number(&halving->cuts, (uint64_t)above << 32U | (uint64_t)below);
    const float share = halving->heights[above] / (halving->heights[above] - halving->heights[below]);
    assert(halving->half.points.items);
    if (point == halving->half.points.count)
        PUSH(halving->arena, halving->half.points,
             v3_lerp(halving->half.points.items[above], halving->half.points.items[below], share));
    return point;
}

static void clip_facet(halving_t *halving, facet_t facet)
{
    int outline[4], count = 0;
    bool above = false;
    for (int k = 0; k < 3; k++) {
        const int a = facet.corners[k], b = facet.corners[(k + 1) % 3];
        above = above || halving->heights[a] > 0;
        if (halving->heights[a] >= 0)
            outline[count++] = a;
        if (halving->heights[a] * halving->heights[b] < 0)
            outline[count++] = halving->heights[a] > 0 ? cut_edge(halving, a, b) : cut_edge(halving, b, a);
    }
    for (int k = 2; k < count && above; k++)
        PUSH(halving->arena, halving->half.facets,
             {{outline[0], outline[k - 1], outline[k]}, facet.object, facet.material});
}

facets_t mirror_halve(arena_t *arena, const facets_t *facets, const mirror_t *mirror)
{
    arena_t *scratch = arena_open(arena);
    halving_t halving = {arena, .heights = NEW(scratch, float, facets->points.count),
                         key_table_create(scratch, 2 * facets->facets.count), facets->points.count};
    for (int p = 0; p < facets->points.count; p++) {
        const float height = mirror_height(mirror, facets->points.items[p]);
        halving.heights[p] = fabsf(height) < ON_PLANE ? 0 : height;
        PUSH(arena, halving.half.points, facets->points.items[p]);
    }
    for (int f = 0; f < facets->facets.count; f++) {
        if (mirror->halved[facets->facets.items[f].object])
            clip_facet(&halving, facets->facets.items[f]);
        else
            PUSH(arena, halving.half.facets, facets->facets.items[f]);
    }
    arena_close(scratch);
    return halving.half;
}

void mirror_mark(net_t *net, const mirror_t *mirror)
{
    for (int s = 0; s < net->sides.count; s++)
        if (net->sides.items[s].crease == CREASE_BORDER && mirror->halved[side_tail(net, s)->object] &&
            mirror_height(mirror, side_tail(net, s)->at) < 2 * ON_PLANE &&
            mirror_height(mirror, side_head(net, s)->at) < 2 * ON_PLANE)
            net_set_crease(net, s, CREASE_MIRROR);
}
