// Which triangles pass through each other.
#pragma once

#include "geom/box_tree.h"

typedef struct {
    int a, b;   // triangles; a is the lesser
    vec3 place; // on both
} crossing_t;
typedef LIST(crossing_t) crossings_t;

// Triangles that share a point, only touch, or lie in one plane do not cross, so the tree's soup should be welded.
// The order is the same on any number of threads. Of a heap of triangles that all cross, only some pairs are listed.
crossings_t crossings_find(arena_t *arena, const box_tree_t *tree);
