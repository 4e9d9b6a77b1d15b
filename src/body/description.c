#include "body/description.h"

#include <assert.h>

#define NEAR_REACH 0.05f // of the near circle, in model sizes beyond the two balls' mean radius
enum { FIXED_TRAITS = 17 };

typedef struct node_traits {
    float fixed[FIXED_TRAITS];
    vec3 tip;     // the farthest place beyond the node
    vec3 outward; // from the nodes just behind it to those just beyond
    vec3 base;    // where the way to the root first becomes much thicker
} node_traits_t;

static void normalise_rows(float *matrix, int count)
{
    for (int a = 0; a < count; a++) {
        float sum = 0;
        for (int b = 0; b < count; b++)
            sum += matrix[a * count + b];
        for (int b = 0; b < count; b++)
            matrix[a * count + b] /= sum;
    }
}

static void draw_circles(arena_t *arena, outline_t *outline)
{
    const limb_graph_t *graph = &outline->shape->graph;
    const int count = graph->count;
    for (int c = 0; c < CIRCLE_COUNT; c++)
        outline->circles[c] = NEW(arena, float, count *count);
    for (int a = 0; a < count; a++) {
        for (int b = 0; b < count; b++) {
            const float reach = NEAR_REACH + (graph->nodes[a].radius + graph->nodes[b].radius) / 2;
            const float near = greater(1 - square(graph_distance(graph, a, b) / (1.3f * reach)), 0);
            outline->circles[CIRCLE_NEAR][a * count + b] = near + (graph_linked(graph, a, b) ? 0.3f : 0);
            outline->circles[CIRCLE_BEYOND][a * count + b] = graph_beyond(graph, a, b);
            outline->circles[CIRCLE_BEHIND][a * count + b] = graph_beyond(graph, b, a);
        }
    }
}

static int base_of(const limb_graph_t *graph, int node)
{
    float thickest = graph->nodes[node].radius;
    float mean = thickest;
    int at = node;
    for (int steps = 1; graph->nodes[at].parent >= 0 && (thickest < 1.7f * mean || steps < 3); steps++) {
        at = graph->nodes[at].parent;
        thickest = greater(thickest, graph->nodes[at].radius);
        mean += (graph->nodes[at].radius - mean) / (float)(steps + 1);
    }
    return at;
}

// Sums over the whole graph, and over what lies beyond one node.
typedef struct {
    float volume, area, thickest, remoteness;
    float volume_beyond, area_beyond, thickest_beyond, length_beyond;
    float links, widest_throat, narrowest_behind;
} survey_t;

static survey_t survey(const outline_t *outline, int n, node_traits_t *traits)
{
    const limb_graph_t *graph = &outline->shape->graph;
    const ball_t *node = &graph->nodes[n];
    survey_t sums = {.narrowest_behind = node->radius};
    traits->tip = node->far_end;
    for (int m = 0; m < graph->count; m++) {
        const ball_t *other = &graph->nodes[m];
        const int pair = n * graph->count + m;
        const float beyond = outline->circles[CIRCLE_BEYOND][pair];
        const float length = graph->distance[pair] + v3_distance(other->centre, other->far_end);
        sums.volume += other->volume;
        sums.area += other->area;
        sums.thickest = greater(sums.thickest, other->radius);
        sums.remoteness += other->area * graph->distance[pair];
        sums.volume_beyond += beyond * other->volume;
        sums.area_beyond += beyond * other->area;
        sums.thickest_beyond = greater(sums.thickest_beyond, beyond * other->radius);
        sums.links += graph->throat[pair] > 0 ? 1.0f : 0.0f;
        sums.widest_throat = greater(sums.widest_throat, graph->throat[pair]);
        if (beyond > 0.5f && length > sums.length_beyond) {
            sums.length_beyond = length;
            traits->tip = other->far_end;
        }
        const float ahead = outline->circles[CIRCLE_NEAR][pair] * (beyond - outline->circles[CIRCLE_BEHIND][pair]);
        traits->outward = v3_step(traits->outward, v3_sub(other->centre, node->centre), ahead);
    }
    for (int at = n; graph->nodes[at].parent >= 0; at = graph->nodes[at].parent)
        sums.narrowest_behind =
            lesser(sums.narrowest_behind, graph->throat[at * graph->count + graph->nodes[at].parent]);
    return sums;
}

static node_traits_t traits_of(const outline_t *outline, int n)
{
    const limb_graph_t *graph = &outline->shape->graph;
    const ball_t *node = &graph->nodes[n];
    const float unit = outline->spread;
    const float cell = outline->shape->solid.cell;
    const int base = base_of(graph, n);
    node_traits_t traits = {.base = graph->nodes[base].centre};
    const survey_t sums = survey(outline, n, &traits);
    const float from_root = graph_distance(graph, graph->root, n);
    const float from_base = graph_distance(graph, base, n);
    const float fixed[FIXED_TRAITS] = {
        node->radius / unit,
        logf(node->radius / unit),
        node->radius / sums.thickest,
        cbrtf(node->volume) / unit,
        sqrtf(node->area) / unit,
        logf(node->volume / (square(node->radius + cell) * unit)),
        sums.remoteness / (sums.area + square(cell)) / unit,
        from_root / unit,
        sums.length_beyond / unit,
        from_root / (from_root + sums.length_beyond + cell),
        from_base / (from_base + sums.length_beyond + cell),
        cbrtf(sums.volume_beyond / sums.volume),
        sqrtf(sums.area_beyond / (sums.area + square(cell))),
        logf(sums.thickest_beyond / node->radius),
        logf(sums.narrowest_behind / node->radius),
        sqrtf(sums.links),
        logf((sums.widest_throat + cell) / (node->radius + cell)),
    };
    for (int f = 0; f < FIXED_TRAITS; f++)
        traits.fixed[f] = fixed[f];
    traits.outward = v3_unit(traits.outward);
    return traits;
}

outline_t outline_shape(arena_t *arena, const shape_t *shape)
{
    const limb_graph_t *graph = &shape->graph;
    outline_t outline = {.shape = shape, .traits = NEW(arena, node_traits_t, graph->count)};
    float total = 0;
    for (int n = 0; n < graph->count; n++) {
        const float share = cbrtf(square(graph->nodes[n].volume));
        outline.centre = v3_step(outline.centre, graph->nodes[n].centroid, share);
        total += share;
    }
    outline.centre = v3_scale(outline.centre, 1 / total);
    for (int n = 0; n < graph->count; n++) {
        const ball_t *node = &graph->nodes[n];
        outline.spread +=
            cbrtf(square(node->volume)) * (v3_distance_squared(node->centre, outline.centre) + square(node->radius));
    }
    outline.spread = sqrtf(outline.spread / total);
    draw_circles(arena, &outline);
    for (int n = 0; n < graph->count; n++)
        outline.traits[n] = traits_of(&outline, n);
    for (int c = 0; c < CIRCLE_COUNT; c++)
        normalise_rows(outline.circles[c], graph->count);
    return outline;
}

description_t description_create(arena_t *arena, const outline_t *outline)
{
    const int count = outline->shape->graph.count;
    return (description_t){.features = NEW(arena, float, count *NODE_FEATURES), .mirror = NEW(arena, int, count)};
}

// The centre, moved onto the plane of symmetry where that lies between left and right.
static vec3 origin_for(const outline_t *outline, vec3 left)
{
    const shape_t *shape = outline->shape;
    symmetry_t plane = {.point = outline->centre, .match = SYMMETRIC_MATCH / 2};
    for (int u = 0; u < shape->up_count; u++)
        if (fabsf(v3_dot(shape->symmetries[u].normal, left)) > 0.95f && shape->symmetries[u].match > plane.match)
            plane = shape->symmetries[u];
    return v3_step(outline->centre, plane.normal, v3_dot(v3_sub(plane.point, outline->centre), plane.normal));
}

static float *put(float *features, vec3 value, float scale)
{
    for (int axis = 0; axis < 3; axis++)
        *features++ = value.at[axis] * scale;
    return features;
}

// How far the solid reaches along each axis and each diagonal of a cube.
static float *put_runs(float *features, const outline_t *outline, const basis_t *basis, vec3 from)
{
    for (int ray = 0; ray < 14; ray++) {
        vec3 local = v3(0, 0, 0);
        if (ray < 6)
            local.at[ray / 2] = ray % 2 ? -1.0f : 1.0f;
        else
            local =
                v3_unit(v3((ray - 6) % 2 ? -1.0f : 1.0f, (ray - 6) / 2 % 2 ? -1.0f : 1.0f, ray >= 10 ? -1.0f : 1.0f));
        const float run = solid_run(&outline->shape->solid, from, direction_out_of(basis, local), 2 * outline->spread);
        *features++ = sqrtf(run / outline->spread);
    }
    return features;
}

// The shares of the body that lie below the node, behind it, and nearer to the middle.
static vec3 rank_of(const limb_graph_t *graph, const vec3 *places, int n)
{
    vec3 rank = v3(0, 0, 0);
    float total = 0;
    for (int m = 0; m < graph->count; m++) {
        const float volume = graph->nodes[m].volume;
        const vec3 lead =
            v3(fabsf(places[n].x) - fabsf(places[m].x), places[n].y - places[m].y, places[n].z - places[m].z);
        const float blur = 0.5f / (graph->nodes[m].radius + 0.01f);
        for (int axis = 0; axis < 3; axis++)
            rank.at[axis] += volume * clamp(0.5f + lead.at[axis] * blur, 0, 1);
        total += volume;
    }
    return v3_scale(rank, 1 / total);
}

static int mirror_of(const limb_graph_t *graph, const vec3 *places, int n, float *miss)
{
    const vec3 image = v3(-places[n].x, places[n].y, places[n].z);
    int best = n;
    float least = INFINITY;
    for (int m = 0; m < graph->count; m++) {
        const float apart =
            v3_distance_squared(image, places[m]) + square(graph->nodes[n].radius - graph->nodes[m].radius);
        if (apart < least) {
            least = apart;
            best = m;
        }
    }
    *miss = sqrtf(least);
    return best;
}

void describe(description_t *description, const outline_t *outline, const vec3 axes[3])
{
    const limb_graph_t *graph = &outline->shape->graph;
    const float scale = 1 / outline->spread;
    description->basis = (basis_t){{axes[0], axes[1], axes[2]}, origin_for(outline, axes[0])};
    const basis_t *basis = &description->basis;
    vec3 places[MOST_NODES];
    vec3 low = v3(0, 0, 0);
    vec3 high = low;
    for (int n = 0; n < graph->count; n++) {
        const float radius = graph->nodes[n].radius;
        places[n] = point_into(basis, graph->nodes[n].centre);
        low = v3_min(low, v3_sub(places[n], v3(radius, radius, radius)));
        high = v3_max(high, v3_add(places[n], v3(radius, radius, radius)));
    }
    const vec3 extent = v3_sub(high, low);
    for (int n = 0; n < graph->count; n++) {
        const ball_t *node = &graph->nodes[n];
        const node_traits_t *traits = &outline->traits[n];
        const vec3 tip = point_into(basis, traits->tip);
        const vec3 within = v3_sub(places[n], low);
        const vec3 outward = direction_into(basis, traits->outward);
        const float side = clamp(places[n].x * scale * 8, -1, 1);
        float miss = 0;
        const int mirror = description->mirror[n] = mirror_of(graph, places, n, &miss);

        float *features = &description->features[n * NODE_FEATURES];
        features = put(features, places[n], scale);
        features = put(features, v3(fabsf(places[n].x) * scale, within.y / extent.y, within.z / extent.z), 1);
        features = put(features, v3(side, sqrtf(greater(within.y - node->radius, 0) * scale), outward.x * side), 1);
        features = put(features, rank_of(graph, places, n), 1);
        features = put(features, extent, scale);
        features = put(features, outward, 1);
        features = put(features, v3_sub(tip, places[n]), scale);
        features = put(features, v3(fabsf(tip.x) * scale, (tip.y - low.y) / extent.y, (tip.z - low.z) / extent.z), 1);
        features = put(features, direction_into(basis, v3_sub(traits->base, node->centre)), scale);
        features = put(features, direction_into(basis, v3_sub(node->centroid, node->centre)), scale);
        features = put(features, direction_into(basis, v3_sub(node->far_end, node->centre)), scale);
        features = put(features, v3_sub(places[graph->root], places[n]), scale);
        features =
            put(features, v3(sqrtf(miss * scale), graph_distance(graph, n, mirror) * scale, within.y * scale), 1);
        features = put_runs(features, outline, basis, node->centre);
        *features++ = solid_contains(&outline->shape->solid, point_mirrored(basis, node->centre));
        *features++ = solid_contains(&outline->shape->solid, point_out_of(basis, v3(0, places[n].y, places[n].z)));
        for (int f = 0; f < FIXED_TRAITS; f++)
            *features++ = traits->fixed[f];
        assert(features == &description->features[(n + 1) * NODE_FEATURES]);
    }
}
