// What writers need to know of a material's textures, some of which the document keeps only as glTF's JSON.
#pragma once

#include "doc/document.h"

// What follows the model's stem in the name of an image's file: "_skin.png". It is ASCII, with no spaces.
const char *image_file_ending(arena_t *arena, const document_t *document, int image, const char *extension);

typedef enum { WRAP_REPEAT, WRAP_CLAMP, WRAP_MIRROR } wrap_t;

// For UVs that start at the bottom left, as they do outside glTF: they are scaled, turned and then moved.
typedef struct {
    int image; // or -1, if the material has no such map
    int uv_set;
    float scale[2], offset[2];
    float rotation; // radians, anticlockwise
    bool transformed;
    wrap_t wrap[2];
    float strength; // of a normal or occlusion map
} map_use_t;

map_use_t map_use(const document_t *document, const material_t *material, map_kind_t kind);
