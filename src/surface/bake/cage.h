// Finds the place on the source that each place on the model stands for.
//
// A ray comes in along the model's smoothed normal and takes the outermost surface that faces its way. It starts no
// more than half way to any other part of the model, so it cannot meet what belongs to that part.
#pragma once

#include "geom/nearest.h"
#include "surface/bake/source.h"

typedef struct {
    const framed_t *model;
    const source_t *source;
    const rays_t *rays;
    const nearest_tree_t *tree;
    vec3 *directions;        // for each point of the model; equal where points coincide
    float *heights, *depths; // for each triangle, how far above and below it a ray runs
    float distance;          // to the source, on average
    float missed;            // the share of the model's area that is far from it
} cage_t;

// `rays` are of the source.
cage_t bake_cage_of(arena_t *arena, const framed_t *model, const source_t *source, const rays_t *rays);

// `from_behind` says that the source faces the other way there.
hit_t cage_find(const cage_t *cage, int triangle, const float shares[3]);
