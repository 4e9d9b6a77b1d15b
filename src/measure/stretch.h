// Where textures are drawn out on a surface.
#pragma once

#include "doc/gather.h"

enum { MOST_STRETCH = 4 }; // times as far one way as the other

typedef struct {
    LIST(int) triangles; // of the gathered soup, stretched by more than that
    float share;         // theirs, of the textured area
} uv_stretch_t;

// Stretch that cannot be seen is left out: on a palette of flat colours or gradients, and on cards of hair.
uv_stretch_t measure_uv_stretch(arena_t *arena, const document_t *document, const gathered_t *gathered);
