// Images as pixels.
#pragma once

#include "base/arena.h"
#include "base/bytes.h"

typedef struct {
    uint8_t *rgba; // four bytes a pixel, top row first; NULL for an image that could not be decoded
    int width, height;
} pixels_t;

pixels_t pixels_create(arena_t *arena, int width, int height); // transparent black

// From the header of a PNG, JPEG or WebP. Returns false for anything else.
bool image_measure(bytes_t bytes, int *width, int *height);

// PNG, JPEG or WebP. Fails if the image has more than MOST_PIXELS.
enum { MOST_PIXELS = 1 << 28 };
pixels_t pixels_decode(arena_t *arena, bytes_t bytes);

// Without an alpha channel if every pixel is opaque.
bytes_t pixels_to_png(arena_t *arena, const pixels_t *pixels);
bytes_t pixels_to_jpeg(arena_t *arena, const pixels_t *pixels, int quality);
bytes_t pixels_to_webp(arena_t *arena, const pixels_t *pixels, int quality);

// `is_color` averages in linear light, weighted by alpha.
pixels_t pixels_resize(arena_t *arena, const pixels_t *pixels, int width, int height, bool is_color);

// Bilinear and repeating, with glTF's UVs: (0, 0) is the top left corner. Values are as stored, from 0 to 1.
void pixels_sample(const pixels_t *pixels, float u, float v, float rgba[4]);

// Both from 0 to 1.
float srgb_to_linear(float value);
float linear_to_srgb(float value);
