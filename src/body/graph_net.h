// A small network over the limb graph. In each round every node speaks to its circles, its mirror image and the whole
// graph, and updates itself from what it hears. tools/fit/graph_net.py is the same network, for training.
#pragma once

#include "body/description.h"
#include "math/layer.h"

typedef struct {
    const layer_t *layers; // take; speak, think and update for each round; node, gather and whole
    int layer_count;
} graph_net_t;

// One run's view of the graph, working space and results. Runs may go on side by side.
typedef struct {
    vec3 axes[3]; // left, up and forward, to be set by the caller
    description_t description;
    float *nodes; // a row of outputs a node
    float *whole;
    float *state, *own, *said, *heard, *thought;
} glance_t;

graph_net_t graph_net_unpack(arena_t *arena, const stored_layer_t *stored, int count);
glance_t *glances_create(arena_t *arena, const graph_net_t *net, const outline_t *outline, int count);
void graph_net_run(arena_t *arena, const graph_net_t *net, const outline_t *outline, glance_t *glances, int count);

static inline const layer_t *graph_net_node_layer(const graph_net_t *net)
{
    return &net->layers[net->layer_count - 3];
}
