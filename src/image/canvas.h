// Flat drawing on pixels, anti-aliased and clipped to them. Colours are 0xRRGGBB.
#pragma once

#include "image/pixels.h"

typedef struct {
    float x, y, radius; // pixels, from the top left corner
} disc_t;

void canvas_fill(pixels_t *canvas, uint32_t color);
void canvas_paste(pixels_t *canvas, const pixels_t *piece, int x, int y); // which must fit

// A line that tapers from one disc to the other.
void canvas_stroke(pixels_t *canvas, disc_t from, disc_t to, uint32_t color);
void canvas_ring(pixels_t *canvas, disc_t disc, float thickness, uint32_t color);

// Writes on a line counted from the top, or from -1 at the bottom, after a dot of colour unless `key` is NULL. The
// letters grow with the canvas and contrast with it. Any that is not ASCII shows as a question mark.
void canvas_label(arena_t *arena, pixels_t *canvas, int line, const char *text, const uint32_t *key);
