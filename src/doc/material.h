// Surfaces' looks, in the metallic-roughness model. Colours are linear.
#pragma once

#include "base/json.h"

typedef struct {
    const char *name;
    const char *media_type; // "image/png"
    bytes_t bytes;          // encoded, as they came
    bool missing;           // its file was not found, and one white pixel holds its place
    const json_t *source;
} image_t;

typedef struct {
    const char *name;
    int image;            // or -1 where only an extension names one
    const json_t *source; // has the sampler
} texture_t;

typedef enum { MAP_COLOR, MAP_METALLIC_ROUGHNESS, MAP_NORMAL, MAP_OCCLUSION, MAP_EMISSIVE, MAP_COUNT } map_kind_t;

typedef struct {
    int texture; // or -1
    int uv_set;
    const json_t *source; // has the strength and the UV transform
} map_t;

typedef enum { ALPHA_OPAQUE, ALPHA_MASK, ALPHA_BLEND } alpha_t;

typedef struct {
    const char *name;
    float color[4], emissive[3];
    float metallic, roughness;
    alpha_t alpha;
    float alpha_cutoff;
    bool double_sided;
    map_t maps[MAP_COUNT];
    const json_t *source;
} material_t;

// White, matt, not metal, with no maps.
material_t material_plain(const char *name);
