// Where textures are drawn out on a surface.
#pragma once

#include "doc/gather.h"

enum { MOST_STRETCH = 4 }; // times as far one way as the other

typedef struct {
    LIST(int) triangles; // of the gathered soup, stretched by more than that
    float share;         // theirs, of the textured area
    bool textured;       // whether any triangle has both a map and UVs for it
} uv_stretch_t;

// A triangle whose UVs are one point picks a colour from a palette, and is not stretched.
uv_stretch_t measure_uv_stretch(arena_t *arena, const document_t *document, const gathered_t *gathered);

// The first of the material's maps that has a texture, or NULL. `material` may be -1.
const map_t *material_first_map(const document_t *document, int material);
