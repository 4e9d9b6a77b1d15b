#include "image/mipmap.h"

#include "base/pool.h"

const gamma_t *gamma_create(arena_t *arena)
{
    gamma_t *gamma = NEW(arena, gamma_t, 1);
    for (int i = 0; i <= UINT8_MAX; i++)
        gamma->to_linear[i] = srgb_to_linear((float)i / UINT8_MAX);
    for (int i = 0; i <= GAMMA_STEPS; i++)
        gamma->from_linear[i] = (uint8_t)lrintf(UINT8_MAX * linear_to_srgb((float)i / GAMMA_STEPS));
    return gamma;
}

static inline rgba_t texel(const pixels_t *pixels, const gamma_t *gamma, int x, int y)
{
    const uint8_t *at = pixels->rgba + 4 * ((size_t)y * (size_t)pixels->width + (size_t)x);
    if (!gamma)
        return (rgba_t){at[0], at[1], at[2], at[3]} * (1.0f / UINT8_MAX);
    return (rgba_t){gamma->to_linear[at[0]], gamma->to_linear[at[1]], gamma->to_linear[at[2]],
                    (float)at[3] * (1.0f / UINT8_MAX)};
}

static void halve_rows(void *shared, int begin, int end, int worker)
{
    (void)worker;
    const mipmap_t *mipmap = shared;
    const gamma_t *gamma = mipmap->gamma;
    const pixels_t to = mipmap->levels[mipmap->level_count], from = mipmap->levels[mipmap->level_count - 1];
    uint8_t *out = to.rgba + 4 * (size_t)begin * (size_t)to.width;
    for (int y = begin; y < end; y++)
        for (int x = 0; x < to.width; x++) {
            const int right = 2 * x + (2 * x + 1 < from.width), below = 2 * y + (2 * y + 1 < from.height);
            const rgba_t mean = 0.25f * (texel(&from, gamma, 2 * x, 2 * y) + texel(&from, gamma, right, 2 * y) +
                                         texel(&from, gamma, 2 * x, below) + texel(&from, gamma, right, below));
            for (int c = 0; c < 4; c++)
                *out++ = gamma && c < 3 ? gamma_encode(gamma, mean[c]) : (uint8_t)(int)(mean[c] * UINT8_MAX + 0.49f);
        }
}

const mipmap_t *mipmap_create(arena_t *arena, pixels_t pixels, const gamma_t *gamma)
{
    enum { ROWS_A_CHUNK = 32 };
    mipmap_t *mipmap = NEW(arena, mipmap_t, 1);
    *mipmap = (mipmap_t){{pixels}, 1, gamma};
    for (; pixels.width > 1 || pixels.height > 1; mipmap->level_count++) {
        pixels = pixels_create(arena, (pixels.width + 1) / 2, (pixels.height + 1) / 2);
        mipmap->levels[mipmap->level_count] = pixels;
        parallel_for(arena, pixels.height, ROWS_A_CHUNK, halve_rows, mipmap);
    }
    return mipmap;
}

// Into the range from 0 to 1, whatever it is given.
static float wrapped(float coordinate, uv_wrap_t wrap)
{
    if (wrap == WRAP_REPEAT)
        coordinate -= floorf(coordinate);
    else if (wrap == WRAP_MIRROR)
        coordinate = 1 - fabsf(coordinate - 2 * floorf(coordinate / 2) - 1);
    return clamp(coordinate, 0, 1);
}

// The two texels on either side of a wrapped coordinate, and the share of the second.
static inline float neighbours(float coordinate, int size, uv_wrap_t wrap, int sides[2])
{
    const float place = coordinate * (float)size + 0.5f;
    const int high = (int)place, beyond = wrap == WRAP_REPEAT ? 0 : size - 1;
    sides[0] = high > 0 ? high - 1 : size - 1 - beyond;
    sides[1] = high < size ? high : beyond;
    return place - (float)high;
}

static rgba_t sample_level(const mipmap_t *mipmap, int level, const sampler_t *sampler, const float uv[2])
{
    const pixels_t *pixels = &mipmap->levels[level];
    const gamma_t *gamma = mipmap->gamma;
    int x[2], y[2];
    const float right = neighbours(uv[0], pixels->width, sampler->wrap[0], x);
    const float down = neighbours(uv[1], pixels->height, sampler->wrap[1], y);
    if (sampler->blocky && level == 0)
        return texel(pixels, gamma, x[right >= 0.5f], y[down >= 0.5f]);
    return (texel(pixels, gamma, x[0], y[0]) * (1 - right) + texel(pixels, gamma, x[1], y[0]) * right) * (1 - down) +
           (texel(pixels, gamma, x[0], y[1]) * (1 - right) + texel(pixels, gamma, x[1], y[1]) * right) * down;
}

rgba_t mipmap_sample(const mipmap_t *mipmap, const sampler_t *sampler, float u, float v, float footprint)
{
    const float uv[2] = {wrapped(u, sampler->wrap[0]), wrapped(v, sampler->wrap[1])};
    const float depth = footprint > 1 ? lesser(log2f(footprint), (float)mipmap->level_count - 1) : 0;
    const int level = (int)depth;
    const float share = depth - (float)level;
    const rgba_t finer = sample_level(mipmap, level, sampler, uv);
    return share > 0 ? finer * (1 - share) + sample_level(mipmap, level + 1, sampler, uv) * share : finer;
}
