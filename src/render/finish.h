// Materials made ready to draw: images decoded, samplers and extensions read.
#pragma once

#include "doc/document.h"
#include "image/mipmap.h"

typedef struct {
    const mipmap_t *image; // or NULL
    sampler_t sampler;
    int uv_set;
    float transform[2][3]; // the rows that give u and v from (u, v, 1)
    float strength;        // of a normal or occlusion map
} finish_map_t;

typedef struct {
    rgba_t color;
    vec3 emissive;
    float metallic, roughness, alpha_cutoff;
    alpha_t alpha;
    bool double_sided, unlit, is_clay;
    finish_map_t maps[MAP_COUNT];
} finish_t;

finish_t finish_plain(vec3 color);

// First the finish of faces with no material, then one a material. Without `textured`, all are clay.
// Counts the images that could not be decoded, and are left out.
const finish_t *finishes_of(arena_t *arena, const document_t *document, const gamma_t *gamma, bool textured,
                            int *undecoded);
