// Animated images, which loop for ever. One frame makes a still.
#pragma once

#include "image/pixels.h"

typedef struct {
    const pixels_t *frames; // all of one size
    int count;
    float period; // seconds a frame
} animation_t;

// All frames share one palette, so nothing flickers. A pixel is wholly opaque or wholly transparent.
bytes_t animation_to_gif(arena_t *arena, const animation_t *animation);
bytes_t animation_to_webp(arena_t *arena, const animation_t *animation, int quality);
