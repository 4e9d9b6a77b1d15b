// A coarser stand-in for the surface, on which weights are solved.
//
// Weights vary over about the distance to the nearest bone, so points are gathered into sites of a fraction of that:
// fine on fingers, coarse on the belly. A site is always connected, so parts that merely touch stay apart.
#pragma once

#include "math/sparse.h"
#include "skin/bones.h"

typedef struct {
    vec3 place;
    vec3 normal; // outward, and shorter where the surface folds
    float area;
    float spacing; // the mean distance to its neighbours
    int piece;     // which connected part of the surface
    int point_count;
} site_t;

typedef struct {
    site_t *sites;
    int count, piece_count;
    sparse_t links; // the Laplacian's weights
    int *site_of;   // for each point of the surface
} proxy_t;

proxy_t proxy_build(arena_t *arena, const surface_t *surface, const bones_t *bones);
