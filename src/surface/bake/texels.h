// Which triangle each texel of an atlas belongs to.
#pragma once

#include "surface/bake/frames.h"

enum { GUTTER = 2 }; // texels round each chart that belong to the nearest of its triangles

typedef struct {
    int side;
    const vec3 *corners; // three a triangle, in texels, with z 0
    int *owners;         // a triangle or -1, top row first
    bool *inside;        // whether its middle lies on that triangle
    float overlap;       // the share of the charts' area that lies on other charts
} texels_t;

texels_t texels_of(arena_t *arena, const framed_t *model, int side);

// The shares of the triangle's corners at its nearest point to (x, y). Returns how far away that is.
float texel_shares(const texels_t *texels, int triangle, float x, float y, float shares[3]);

// For each texel, a nearby one of those that are `known`.
int *nearest_known(arena_t *arena, const bool *known, int side);
