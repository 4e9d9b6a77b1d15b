// Lines through the limb graph: between two places, or out to the ends of whatever sticks out.
#pragma once

#include "body/limb_graph.h"
#include "geom/curve.h"

// Along the middle of the solid, from one point to the other.
curve_t trace_route(const limb_graph_t *graph, const solid_t *solid, vec3 from, vec3 to);

typedef struct {
    curve_t curve; // from where it leaves the rest of the body to its very end
    int base, tip; // nodes; the base is the last that is not part of it
    float worth;   // its length where no earlier branch runs, each step counted by its share
    bool forked;   // it leaves an earlier branch, not the body
} branch_t;

typedef struct {
    const float *shares; // for each node, how surely it is of the kind sought
    int root;            // branches lead away from this node
    float least_worth;
    float breadth; // a branch accounts for what lies this far, along the graph, beyond its balls
} branch_search_t;

// Finds up to `most`, the worthiest first, and returns how many.
int find_branches(const limb_graph_t *graph, const branch_search_t *search, branch_t *branches, int most);
