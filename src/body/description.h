// The limb graph in numbers, as the fitted networks read it. tools/fit trains on the output of these same functions.
#pragma once

#include "body/shape.h"

enum { NODE_FEATURES = 72 };

// Whom a node hears from, besides its mirror image and the whole graph.
typedef enum { CIRCLE_NEAR, CIRCLE_BEYOND, CIRCLE_BEHIND, CIRCLE_COUNT } circle_t;

// What does not depend on the way that the body is taken to stand.
typedef struct {
    const shape_t *shape;
    vec3 centre;
    float spread;                 // the unit of length: the surface's root mean square distance from the centre
    float *circles[CIRCLE_COUNT]; // node x node; each row sums to 1
    struct node_traits *traits;
} outline_t;

// The graph as seen in one basis.
typedef struct {
    basis_t basis;
    float *features; // node x NODE_FEATURES
    int *mirror;     // for each node, the one nearest to its mirror image
} description_t;

outline_t outline_shape(arena_t *arena, const shape_t *shape);
description_t description_create(arena_t *arena, const outline_t *outline);

// Fills the description for a body that stands along these axes: left, up and forward.
void describe(description_t *description, const outline_t *outline, const vec3 axes[3]);
