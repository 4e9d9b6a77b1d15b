// A few colours that stand for all those in some images.
#pragma once

#include "image/pixels.h"

enum { PALETTE_SIZE = 255 }; // which leaves a GIF one index to mean "as in the frame before"

typedef struct {
    uint8_t colors[PALETTE_SIZE][3];
    int count;
    bool transparent; // the first colour stands for pixels that are less than half opaque
    uint8_t *nearest; // the colour for each cell of the RGB cube that the images reach
} palette_t;

palette_t *palette_for(arena_t *arena, const pixels_t *images, int count);

// Fills an index a pixel, for one of those images.
void palette_apply(const palette_t *palette, const pixels_t *image, uint8_t *indices);
