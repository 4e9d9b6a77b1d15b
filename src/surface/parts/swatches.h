// Groups the triangles of one primitive that might be made of one stuff.
#pragma once

#include "doc/document.h"
#include "image/pixels.h"

enum { MOST_SWATCHES = 8 }; // each costs an engine a draw call

typedef struct {
    int *group_of;                     // for each triangle
    const char *labels[MOST_SWATCHES]; // static text
    int count;
    bool crowded; // much of the surface is in pieces that got no group of their own, and joined group 0
} swatches_t;

// Group 0 has the largest piece.
swatches_t swatches_by_piece(arena_t *arena, const primitive_t *primitive);

// By base colour texture and vertex colours. `images` has an entry an image, zero at first, and keeps those decoded.
swatches_t swatches_by_color(arena_t *arena, const document_t *document, const primitive_t *primitive,
                             pixels_t *images);
