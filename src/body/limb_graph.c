#include "body/limb_graph.h"

#include "base/tasks.h"
#include "body/packing.h"
#include "geom/sets.h"

#define BEYOND_SLACK 0.03f // the detour, in model sizes, that still counts as being on the way

static void widen_throat(limb_graph_t *graph, int a, int b, float radius)
{
    float *throat = &graph->throat[a * graph->count + b];
    graph->throat[b * graph->count + a] = *throat = greater(*throat, radius);
}

typedef struct {
    limb_graph_t *graph;
    const solid_t *solid;
} regions_t;

static void measure_volumes(arena_t *arena, void *argument)
{
    const regions_t *regions = argument;
    const solid_t *solid = regions->solid;
    const limb_graph_t *graph = regions->graph;
    struct tally {
        int cells, exposed, sums[3];
    } *tallies = NEW(arena, struct tally, graph->count);
    for (int row = 0, cell = 0; row < solid->size[1] * solid->size[2]; row++) {
        const int y = row % solid->size[1], z = row / solid->size[1];
        for (int x = 0; x < solid->size[0]; x++, cell++) {
            if (!graph->owner[cell])
                continue;
            struct tally *tally = &tallies[graph->owner[cell] - 1];
            *tally = (struct tally){tally->cells + 1,
                                    tally->exposed + (solid->depth[cell] == 1),
                                    {tally->sums[0] + x, tally->sums[1] + y, tally->sums[2] + z}};
        }
    }
    for (int n = 0; n < graph->count; n++) {
        const struct tally *tally = &tallies[n];
        const vec3 mean =
            v3_scale(v3((float)tally->sums[0], (float)tally->sums[1], (float)tally->sums[2]), 1 / (float)tally->cells);
        graph->nodes[n].centroid =
            point_out_of(&solid->basis, v3_scale(v3_add(mean, v3(0.5f, 0.5f, 0.5f)), solid->cell));
        graph->nodes[n].volume = (float)tally->cells * solid->cell * square(solid->cell);
        graph->nodes[n].area = (float)tally->exposed * square(solid->cell);
    }
}

static void measure_throats(arena_t *arena, void *argument)
{
    (void)arena;
    const regions_t *regions = argument;
    const solid_t *solid = regions->solid;
    const uint8_t *owners = regions->graph->owner;
    const int strides[3] = {1, solid->size[0], solid->size[0] * solid->size[1]};
    const int cells = solid_cell_count(solid);
    for (int cell = 0; cell < cells; cell++) {
        for (int axis = 0; axis < 3 && owners[cell]; axis++) {
            const int beside = cell + strides[axis];
            if (owners[beside] && owners[beside] != owners[cell])
                widen_throat(regions->graph, owners[cell] - 1, owners[beside] - 1,
                             (sqrtf(lesser(solid->depth[cell], solid->depth[beside])) - 0.5f) * solid->cell);
        }
    }
}

static float gap_between(const ball_t *a, const ball_t *b)
{
    return v3_distance(a->centre, b->centre) - a->radius - b->radius;
}

// Joins the pieces by their narrowest gaps.
static void bridge_pieces(arena_t *arena, limb_graph_t *graph, float throat)
{
    const int count = graph->count;
    int *pieces = sets_create(arena, count);
    int piece_count = count;
    for (int pair = 0; pair < count * count; pair++)
        if (graph->throat[pair] > 0)
            piece_count -= sets_join(pieces, pair / count, pair % count);
    for (; piece_count > 1; piece_count--) {
        int from = 0, to = 0;
        float narrowest = INFINITY;
        for (int a = 0; a < count; a++) {
            for (int b = 0; b < a; b++) {
                const float gap = gap_between(&graph->nodes[a], &graph->nodes[b]);
                if (gap < narrowest && sets_find(pieces, a) != sets_find(pieces, b)) {
                    narrowest = gap;
                    from = a;
                    to = b;
                }
            }
        }
        sets_join(pieces, from, to);
        widen_throat(graph, from, to, throat);
    }
}

// A step is dear where it is thin, and dearer where the passage is narrower than the parts that it joins.
static float step_cost(const limb_graph_t *graph, int a, int b, float cell)
{
    const ball_t *from = &graph->nodes[a];
    const ball_t *to = &graph->nodes[b];
    const float throat = graph->throat[a * graph->count + b];
    const float pinch = greater(lesser(from->radius, to->radius) / throat, 1);
    return v3_distance(from->centre, to->centre) * square(pinch) / sqrtf(throat + cell);
}

// Floyd and Warshall's algorithm.
static void find_routes(limb_graph_t *graph, float cell)
{
    const int count = graph->count;
    for (int a = 0; a < count; a++) {
        for (int b = 0; b < count; b++) {
            graph->cost[a * count + b] = graph_linked(graph, a, b) ? step_cost(graph, a, b, cell) : INFINITY;
            graph->distance[a * count + b] = v3_distance(graph->nodes[a].centre, graph->nodes[b].centre);
            graph->next[a * count + b] = (uint8_t)b;
        }
        graph->cost[a * count + a] = 0;
    }
    for (int via = 0; via < count; via++) {
        for (int a = 0; a < count; a++) {
            const int first = a * count + via;
            for (int b = 0; b < count && graph->cost[first] < INFINITY; b++) {
                const float cost = graph->cost[first] + graph->cost[via * count + b];
                if (cost < graph->cost[a * count + b]) {
                    graph->cost[a * count + b] = cost;
                    graph->distance[a * count + b] = graph->distance[first] + graph->distance[via * count + b];
                    graph->next[a * count + b] = graph->next[first];
                }
            }
        }
    }
}

// The node nearest to the rest, which count by their girth so that neither a big head nor a long spear pulls it far.
static void choose_root(limb_graph_t *graph)
{
    float least = INFINITY;
    for (int a = 0; a < graph->count; a++) {
        float spread = 0;
        for (int b = 0; b < graph->count; b++)
            spread += cbrtf(graph->nodes[b].volume) * graph->cost[a * graph->count + b];
        if (spread < least) {
            least = spread;
            graph->root = a;
        }
    }
    for (int n = 0; n < graph->count; n++)
        graph->nodes[n].parent = n == graph->root ? -1 : graph->next[n * graph->count + graph->root];
}

static void find_far_ends(arena_t *arena, limb_graph_t *graph, const solid_t *solid)
{
    float *farthest = NEW(arena, float, graph->count);
    for (int n = 0; n < graph->count; n++)
        graph->nodes[n].far_end = graph->nodes[n].centre;
    const int cells = solid_cell_count(solid);
    for (int cell = 0; cell < cells; cell++) {
        if (solid->depth[cell] != 1 || !graph->owner[cell])
            continue;
        const int n = graph->owner[cell] - 1;
        ball_t *node = &graph->nodes[n];
        const vec3 place = solid_cell_centre(solid, cell);
        const vec3 behind = graph->nodes[node->parent < 0 ? n : node->parent].centre;
        const float out = v3_dot(v3_sub(place, behind), v3_sub(node->centre, behind));
        if (out > farthest[n]) {
            farthest[n] = out;
            node->far_end = place;
        }
    }
}

limb_graph_t limb_graph_build(arena_t *arena, const solid_t *solid)
{
    limb_graph_t graph = {0};
    pack_balls(arena, solid, &graph);
    const int pairs = graph.count * graph.count;
    graph.throat = NEW(arena, float, pairs);
    graph.distance = NEW(arena, float, pairs);
    graph.cost = NEW(arena, float, pairs);
    graph.next = NEW(arena, uint8_t, pairs);
    regions_t regions = {&graph, solid};
    run_tasks(arena, (const task_t[]){{measure_throats, &regions}, {measure_volumes, &regions}}, 2);
    bridge_pieces(arena, &graph, solid->cell / 2);
    find_routes(&graph, solid->cell);
    choose_root(&graph);
    find_far_ends(arena, &graph, solid);
    return graph;
}

int graph_node_at(const limb_graph_t *graph, const solid_t *solid, vec3 point)
{
    const int owner = graph->owner[solid_cell_at(solid, point)];
    if (owner)
        return owner - 1;
    const ball_t probe = {.centre = point};
    int nearest = 0;
    for (int n = 1; n < graph->count; n++)
        if (gap_between(&graph->nodes[n], &probe) < gap_between(&graph->nodes[nearest], &probe))
            nearest = n;
    return nearest;
}

int graph_flood(const limb_graph_t *graph, float *shares, int *nodes, int count, int *from)
{
    for (int k = 0; k < count; k++)
        shares[nodes[k]] = 0;
    for (int head = 0; head < count; head++) {
        for (int n = 0; n < graph->count; n++) {
            if (shares[n] <= 0.1f || !graph_linked(graph, nodes[head], n))
                continue;
            shares[n] = 0;
            if (from)
                from[count] = nodes[head];
            nodes[count++] = n;
        }
    }
    return count;
}

float graph_beyond(const limb_graph_t *graph, int inner, int outer)
{
    const float way = graph_distance(graph, inner, outer);
    const float detour = graph_distance(graph, graph->root, inner) + way - graph_distance(graph, graph->root, outer);
    return clamp(1.25f - fabsf(detour) / (BEYOND_SLACK + 0.15f * way), 0, 1);
}
