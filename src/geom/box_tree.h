// A tree of boxes over triangles that is quick to build, for finding crossings and for casting a few rays on the way.
// For many rays, geom/rays.h repays its longer set-up.
#pragma once

#include "geom/rays.h"

enum { LEAF_TRIANGLES = 8 };

typedef struct {
    vec3 low, high;
    int first; // a leaf's place in `order`; else its second child, the first being the next node
    int count; // a leaf's triangles; else 0
} box_node_t;

typedef struct {
    soup_t soup;
    const int *order; // triangles, leaf by leaf
    const box_node_t *nodes;
    int node_count; // 0 with no triangles
} box_tree_t;

// Leaves out each triangle that has a corner twice. The soup's arrays must outlive the tree.
box_tree_t box_tree_build(arena_t *arena, const soup_t *soup);

// The first triangle, other than `skipped`, within `end` lengths of the direction. May be called from any thread.
hit_t box_tree_cast(const box_tree_t *tree, vec3 from, vec3 direction, float end, int skipped);
