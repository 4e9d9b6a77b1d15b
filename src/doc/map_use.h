// How a material uses one of its textures, some of which the document keeps only as glTF's JSON.
#pragma once

#include "doc/document.h"
#include "image/mipmap.h"

// For UVs that start at the bottom left, as they do outside glTF: they are scaled, turned and then moved.
typedef struct {
    int image; // or -1, if the material has no such map
    int uv_set;
    float scale[2], offset[2];
    float rotation; // radians, anticlockwise
    bool transformed;
    uv_wrap_t wrap[2];
    bool blocky;    // magnified without blending
    float strength; // of a normal or occlusion map
} map_use_t;

map_use_t map_use(const document_t *document, const material_t *material, map_kind_t kind);
