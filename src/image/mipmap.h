// An image with its halvings, to be sampled at any scale without sparkle.
#pragma once

#include "image/pixels.h"
#include "math/vec3.h"

typedef float rgba_t __attribute__((vector_size(16)));

enum { GAMMA_STEPS = 8192, MOST_MIP_LEVELS = 30 };

// sRGB, both ways, as tables.
typedef struct {
    float to_linear[UINT8_MAX + 1];
    uint8_t from_linear[GAMMA_STEPS + 1];
} gamma_t;

const gamma_t *gamma_create(arena_t *arena);

static inline uint8_t gamma_encode(const gamma_t *gamma, float linear)
{
    return gamma->from_linear[(int)(clamp(linear, 0, 1) * GAMMA_STEPS + 0.5f)];
}

typedef struct {
    pixels_t levels[MOST_MIP_LEVELS];
    int level_count;
    const gamma_t *gamma; // NULL for an image that holds data, not colours
} mipmap_t;

typedef enum { WRAP_REPEAT, WRAP_CLAMP, WRAP_MIRROR } uv_wrap_t;

typedef struct {
    uv_wrap_t wrap[2];
    bool blocky; // magnified without blending
} sampler_t;

// Keeps the pixels and the tables.
const mipmap_t *mipmap_create(arena_t *arena, pixels_t pixels, const gamma_t *gamma);

// Trilinear, giving linear values. `footprint` is how many of the full image's texels one sample spans.
rgba_t mipmap_sample(const mipmap_t *mipmap, const sampler_t *sampler, float u, float v, float footprint);
