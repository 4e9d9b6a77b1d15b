// The closest point on a set of triangles, through a tree of boxes.
#pragma once

#include "base/arena.h"
#include "geom/soup.h"

typedef struct nearest_tree nearest_tree_t;

typedef struct {
    int triangle;
    float shares[3]; // of its corners, summing to 1
    float distance;
} nearest_t;

// The soup has at least one triangle, and its arrays must outlive the tree.
const nearest_tree_t *nearest_tree_build(arena_t *arena, const soup_t *soup);

// May be called from any thread.
nearest_t nearest_find(const nearest_tree_t *tree, vec3 point);

nearest_t nearest_on_triangle(const soup_t *soup, int triangle, vec3 point);
