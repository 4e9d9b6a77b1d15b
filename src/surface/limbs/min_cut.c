#include "surface/limbs/min_cut.h"

// A node's leaning is its excess of flow, and its costs are what its links can still carry.
typedef struct {
    cut_node_t *nodes;
    int count;
    int *heights; // no more than the steps to a node that lacks flow; `count` if there is no way
    int *queue;   // a ring of count + 1
} flow_t;

static void measure_heights(const flow_t *flow)
{
    int end = 0;
    for (int n = 0; n < flow->count; n++) {
        flow->heights[n] = flow->nodes[n].leaning < 0 ? 0 : flow->count;
        if (flow->nodes[n].leaning < 0)
            flow->queue[end++] = n;
    }
    for (int i = 0; i < end; i++) {
        for (int k = 0; k < 3; k++) {
            const int twin = flow->nodes[flow->queue[i]].twins[k];
            if (twin >= 0 && flow->heights[twin / 3] == flow->count && flow->nodes[twin / 3].costs[twin % 3] > 0) {
                flow->heights[twin / 3] = flow->heights[flow->queue[i]] + 1;
                flow->queue[end++] = twin / 3;
            }
        }
    }
}

// Passes on all of a node's excess that can go anywhere, and queues the neighbours that thereby come to have some.
static void discharge(const flow_t *flow, int n, int *end)
{
    cut_node_t *node = &flow->nodes[n];
    while (node->leaning > 0 && flow->heights[n] < flow->count) {
        int way = -1, lowest = flow->count - 1;
        for (int k = 0; k < 3; k++) {
            if (node->twins[k] >= 0 && node->costs[k] > 0 && flow->heights[node->twins[k] / 3] < lowest) {
                lowest = flow->heights[node->twins[k] / 3];
                way = k;
            }
        }
        flow->heights[n] = lowest + 1;
        if (way < 0)
            return;
        cut_node_t *next = &flow->nodes[node->twins[way] / 3];
        const float amount = node->leaning < node->costs[way] ? node->leaning : node->costs[way];
        if (next->leaning <= 0 && next->leaning + amount > 0) {
            flow->queue[*end] = node->twins[way] / 3;
            *end = (*end + 1) % (flow->count + 1);
        }
        node->leaning -= amount;
        node->costs[way] -= amount;
        next->leaning += amount;
        next->costs[node->twins[way] % 3] += amount;
    }
}

// Stops before the heights grow too stale. Returns false if no flow could move.
static bool push_round(const flow_t *flow)
{
    int end = 0, done = 0;
    for (int n = 0; n < flow->count; n++)
        if (flow->nodes[n].leaning > 0 && flow->heights[n] < flow->count)
            flow->queue[end++] = n;
    for (int at = 0; at != end && done < flow->count; at = (at + 1) % (flow->count + 1), done++)
        discharge(flow, flow->queue[at], &end);
    return done > 0;
}

bool *min_cut(arena_t *arena, cut_node_t *nodes, int count)
{
    bool *chosen = NEW(arena, bool, count);
    arena_t *scratch = arena_open(arena);
    const flow_t flow = {nodes, count, NEW(scratch, int, count), NEW(scratch, int, count + 1)};
    do
        measure_heights(&flow);
    while (push_round(&flow));
    for (int n = 0; n < count; n++)
        chosen[n] = flow.heights[n] == count;
    arena_close(scratch);
    return chosen;
}
