// A document's textures, made to suit an engine.
#pragma once

#include "base/findings.h"
#include "doc/document.h"

// Shrinks each image whose longer side is over `side` pixels, keeping its shape. Returns how many were.
int shrink_textures(arena_t *arena, document_t *document, int side, findings_t *findings);

typedef enum { PACKING_GLTF, PACKING_UNITY, PACKING_UNREAL, PACKING_SEPARATE } packing_t;

typedef struct {
    const char *ending; // "_Body_ORM.png"
    bytes_t png;
} packed_map_t;
typedef LIST(packed_map_t) packed_maps_t;

// Each material's metal, roughness and occlusion maps, with its factors multiplied in, in an engine's channels.
packed_maps_t pack_textures(arena_t *arena, const document_t *document, packing_t packing, findings_t *findings);

// Turns normal maps from glTF's convention, in which green is up, to DirectX's.
void flip_normal_maps(arena_t *arena, document_t *document, findings_t *findings);
