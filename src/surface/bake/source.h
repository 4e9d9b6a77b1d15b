// The model that a look is taken from, made ready to be read at any place and from any thread.
#pragma once

#include "base/findings.h"
#include "doc/map_use.h"
#include "geom/rays.h"
#include "surface/bake/frames.h"

typedef struct {
    const mipmap_t *image; // or NULL
    map_use_t use;
    float cosine, sine; // of its rotation
    const float *uvs;
} layer_t;

// What one span of the source is painted with.
typedef struct {
    material_t material;
    layer_t layers[MAP_COUNT];
    const float *colors; // of its vertices, or NULL
    int color_width;
    float glow; // what its emission is multiplied by
} paintwork_t;

typedef struct {
    framed_t framed;
    const paintwork_t *paintworks; // one a span
    const gamma_t *gamma;
    float glow;     // the greatest
    bool has_alpha; // on any material
} source_t;

source_t bake_source_of(arena_t *arena, const document_t *document, findings_t *findings);

// Colours are linear, and emission is a share of the source's greatest.
typedef struct {
    rgba_t color;
    rgba_t surface; // occlusion, roughness and metal
    rgba_t emission;
    vec3 normal; // in world space, with the normal map
} swatch_t;

// `width` is that of the place to be read, in metres.
swatch_t swatch_at(const source_t *source, const hit_t *place, float width);
bool is_see_through(const source_t *source, const hit_t *place);
