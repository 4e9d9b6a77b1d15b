// Fills the textures of an atlas from a source.
#pragma once

#include "surface/bake/cage.h"
#include "surface/bake/texels.h"

typedef enum { PLATE_COLOR, PLATE_SURFACE, PLATE_NORMAL, PLATE_EMISSION, PLATE_COUNT } plate_t;

typedef struct {
    const framed_t *model;
    const source_t *source;
    const texels_t *texels;
    const cage_t *cage;      // NULL if the model has the source's own triangles
    const rays_t *occluders; // the source's rays, or NULL for no ambient occlusion
} painting_t;

typedef struct {
    pixels_t plates[PLATE_COUNT]; // that of the surface has occlusion, roughness and metal, as glTF packs them
    int *spans;                   // of the source, for each texel that has an owner
} painted_t;

// Texels that belong to no triangle take after the nearest that does.
painted_t paint_atlas(arena_t *arena, const painting_t *painting);

// occlusion.c. Each texel casts one ray, in a direction that depends on its place in a small block. Those of a block
// together cover the sky, so averaging over blocks gives the occlusion.
bool sees_sky(const painting_t *painting, const hit_t *place, int x, int y);
void apply_occlusion(arena_t *arena, const texels_t *texels, const bool *open, pixels_t *surface);
