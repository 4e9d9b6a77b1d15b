// What a level of detail costs, and how far it strays.
#pragma once

#include "surface/lod/bends.h"

typedef struct {
    int64_t triangles, vertices;
    int64_t bytes;    // of its vertices, indices and morph targets, as a GPU holds them
    int64_t skinning; // weights that are not zero: the matrix products that one frame takes
    int joints;
} level_cost_t;

level_cost_t level_cost(arena_t *arena, const document_t *level);

// From the source's surface to the level's, in metres.
typedef struct {
    float mean, worst;
} stray_t;

typedef struct {
    stray_t rest, bent;
} level_error_t;

// Places on the source, spread by area, at rest and in the trial pose.
typedef struct {
    const bends_t *bends;
    vec3 *rest, *bent;
    int count;
    float size; // the longest side of their box at rest
} gauge_t;

gauge_t gauge_of(arena_t *arena, const document_t *document, const gathered_t *gathered, const bends_t *bends);

// The level has the source's nodes.
level_error_t level_error(arena_t *arena, const gauge_t *gauge, const document_t *level);
