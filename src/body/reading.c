#include "body/reading.h"

#include "body/graph_net.h"

#include <assert.h>

static const stored_layer_t stored_layers[] = {
#include "fitted/anatomy.inc"
};

// The body is looked at from a few slightly different angles, each also in a mirror, and the answers are pooled.
static const vec3 tilts[] = {{{0, 0, 0}}, {{0.05f, 0.12f, 0.04f}}, {{-0.05f, -0.12f, 0.04f}}};
enum { GLANCES = 2 * COUNT_OF(tilts) };

// A node's outputs: its tissue; then a row for each of X, Y, Z and the vote's say, with a column a landmark.
enum { NODE_OUTPUTS = TISSUE_COUNT + 4 * MARK_COUNT };
#define OFFSET_UNIT 0.25f // in spreads
#define VOTE_REACH 0.3f   // votes farther apart than this, in spreads, are for different things

typedef struct {
    vec3 place;
    float say;
} vote_t;

int mark_opposite(int mark)
{
    if (mark < MARK_LIMBS)
        return mark;
    const pair_t pair = (pair_t)((mark - MARK_LIMBS) / (2 * LIMB_MARKS));
    return mark < limb_mark(pair, SIDE_RIGHT, 0) ? mark + pair_mark_count(pair) : mark - pair_mark_count(pair);
}

static int collect_votes(const outline_t *outline, const glance_t *glances, int mark, vote_t *votes)
{
    const limb_graph_t *graph = &outline->shape->graph;
    int count = 0;
    for (int g = 0; g < GLANCES; g++) {
        const float *column = &glances[g].nodes[TISSUE_COUNT + (g % 2 ? mark_opposite(mark) : mark)];
        float says[MOST_NODES];
        for (int n = 0; n < graph->count; n++)
            says[n] = 2 * column[n * NODE_OUTPUTS + 3 * MARK_COUNT];
        softmax(says, graph->count);
        for (int n = 0; n < graph->count; n++, column += NODE_OUTPUTS) {
            const vec3 offset = direction_out_of(&glances[g].description.basis,
                                                 v3(column[0], column[MARK_COUNT], column[2 * MARK_COUNT]));
            if (says[n] > 0.002f)
                votes[count++] =
                    (vote_t){v3_step(graph->nodes[n].centre, offset, OFFSET_UNIT * outline->spread), says[n] / GLANCES};
        }
    }
    return count;
}

// The mean of the votes around a place, with their total say.
static vote_t votes_around(const vote_t *votes, int count, vec3 place, float reach)
{
    vote_t mean = {place, 1e-9f};
    for (int v = 0; v < count; v++) {
        const float say = votes[v].say / square(1 + v3_distance_squared(votes[v].place, place) / square(reach));
        mean.say += say;
        mean.place = v3_lerp(mean.place, votes[v].place, say / mean.say);
    }
    return mean;
}

// Takes the densest cluster of votes, since the mean of two rival answers is neither.
static void elect_mark(reading_t *reading, const outline_t *outline, const glance_t *glances, int mark)
{
    vote_t votes[GLANCES * MOST_NODES];
    const int count = collect_votes(outline, glances, mark, votes);
    const float reach = VOTE_REACH * outline->spread;
    vote_t best = {outline->centre, 0};
    for (int v = 0; v < count; v++) {
        if (v > 0 && votes[v].say < 0.08f / GLANCES)
            continue;
        const vote_t cluster = votes_around(votes, count, votes[v].place, reach);
        best = cluster.say > best.say ? cluster : best;
    }
    reading->marks[mark] = votes_around(votes, count, best.place, 1.5f * reach).place;
    for (int v = 0; v < count; v++)
        reading->doubts[mark] += votes[v].say * v3_distance(votes[v].place, reading->marks[mark]) / outline->spread;
}

static float chance(float odds)
{
    return 1 / (1 + expf(-odds));
}

static void pool_classes(reading_t *reading, const glance_t *glance, int node_count)
{
    for (int p = 0; p < PLAN_COUNT; p++)
        reading->plans[p] += glance->whole[p] / GLANCES;
    for (int p = 0; p < PAIR_COUNT; p++)
        reading->has_pair[p] += chance(glance->whole[PLAN_COUNT + p]) / GLANCES;
    reading->has_tail += chance(glance->whole[PLAN_COUNT + PAIR_COUNT]) / GLANCES;
    for (int n = 0; n < node_count; n++) {
        float *tissues = &glance->nodes[n * NODE_OUTPUTS];
        softmax(tissues, TISSUE_COUNT);
        for (int t = 0; t < TISSUE_COUNT; t++)
            reading->tissues[n][t] += tissues[t] / GLANCES;
    }
}

reading_t *read_body(arena_t *arena, const outline_t *outline, vec3 up, vec3 forward)
{
    reading_t *reading = NEW(arena, reading_t, 1);
    arena_t *scratch = arena_open(arena);
    const graph_net_t net = graph_net_unpack(scratch, stored_layers, COUNT_OF(stored_layers));
    assert(graph_net_node_layer(&net)->outputs == NODE_OUTPUTS);
    glance_t *glances = glances_create(scratch, &net, outline, GLANCES);
    for (int g = 0; g < GLANCES; g++) {
        const float hand = g % 2 ? -1.0f : 1.0f;
        const basis_t straight = {{v3_scale(v3_cross(up, forward), hand), up, forward}, v3(0, 0, 0)};
        const vec3 tilt = tilts[g / 2];
        vec3 *axes = glances[g].axes;
        axes[1] = v3_unit(direction_out_of(&straight, v3(tilt.z, 1, tilt.x)));
        axes[2] = v3_unit(v3_reject(direction_out_of(&straight, v3(tilt.y, 0, 1)), axes[1]));
        axes[0] = v3_scale(v3_cross(axes[1], axes[2]), hand);
    }
    graph_net_run(scratch, &net, outline, glances, GLANCES);
    reading->spread = outline->spread;
    reading->basis = glances[0].description.basis;
    for (int g = 0; g < GLANCES; g++)
        pool_classes(reading, &glances[g], outline->shape->graph.count);
    softmax(reading->plans, PLAN_COUNT);
    for (int mark = 0; mark < MARK_COUNT; mark++)
        elect_mark(reading, outline, glances, mark);
    arena_close(scratch);
    return reading;
}
