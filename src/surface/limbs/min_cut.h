// The cheapest way to part triangles in two, by the push-relabel method (Goldberg and Tarjan 1988).
#pragma once

#include "base/arena.h"

typedef struct {
    float leaning;  // the cost of leaving it out of the chosen set; negative for a cost of taking it in
    int twins[3];   // 3 * a neighbour + its slot that leads back here, or -1
    float costs[3]; // of parting it from each
} cut_node_t;

// Returns whether each node is chosen. The nodes are used up.
bool *min_cut(arena_t *arena, cut_node_t *nodes, int count);
