#include "image/pixels.h"

#include "base/text.h"
#include "image/encoded.h"

#include <math.h>
#include <spng.h>
#include <stb_image_resize.h>
#include <turbojpeg.h>
#include <webp/decode.h>
#include <webp/encode.h>

enum { LARGEST_CHUNK = 16 << 20 }; // of a PNG's text and profiles, which are compressed

pixels_t pixels_create(arena_t *arena, int width, int height)
{
    return (pixels_t){NEW(arena, uint8_t, 4 * (size_t)width * (size_t)height), width, height};
}

static void release_jpeg(void *codec)
{
    if (codec)
        tjDestroy(codec);
}

// Each of these three fills in the size and, if there is room for them, the pixels.
static bool read_png(bytes_t bytes, pixels_t *pixels)
{
    struct spng_ihdr header = {0};
    spng_ctx *decoder = spng_ctx_new(0);
    spng_set_chunk_limits(decoder, LARGEST_CHUNK, 4 * (size_t)LARGEST_CHUNK);
    bool read = !spng_set_png_buffer(decoder, bytes.data, bytes.size) && !spng_get_ihdr(decoder, &header);
    if (read && pixels->rgba)
        read = !spng_decode_image(decoder, pixels->rgba, 4 * (size_t)header.width * header.height, SPNG_FMT_RGBA8,
                                  SPNG_DECODE_TRNS);
    spng_ctx_free(decoder);
    *pixels = (pixels_t){pixels->rgba, (int)header.width, (int)header.height};
    return read;
}

static bool read_jpeg(bytes_t bytes, pixels_t *pixels)
{
    int sampling, colors;
    tjhandle decoder = tjInitDecompress();
    bool read = decoder && !tjDecompressHeader3(decoder, bytes.data, bytes.size, &pixels->width, &pixels->height,
                                                &sampling, &colors);
    if (read && pixels->rgba)
        read = !tjDecompress2(decoder, bytes.data, bytes.size, pixels->rgba, 0, 0, 0, TJPF_RGBA, TJFLAG_LIMITSCANS) ||
               tjGetErrorCode(decoder) == TJERR_WARNING;
    release_jpeg(decoder);
    return read;
}

static bool read_webp(bytes_t bytes, pixels_t *pixels)
{
    return WebPGetInfo(bytes.data, bytes.size, &pixels->width, &pixels->height) &&
           (!pixels->rgba || WebPDecodeRGBAInto(bytes.data, bytes.size, pixels->rgba,
                                                4 * (size_t)pixels->width * (size_t)pixels->height, 4 * pixels->width));
}

static bool read_image(bytes_t bytes, pixels_t *pixels)
{
    static const char *const TYPES[] = {"image/png", "image/jpeg", "image/webp"};
    static bool (*const READERS[])(bytes_t, pixels_t *) = {read_png, read_jpeg, read_webp};
    const int type = text_index(image_media_type(bytes), TYPES, COUNT_OF(TYPES));
    return type >= 0 && READERS[type](bytes, pixels) && pixels->width > 0 && pixels->height > 0;
}

bool image_measure(bytes_t bytes, int *width, int *height)
{
    pixels_t pixels = {0};
    const bool known = read_image(bytes, &pixels);
    *width = pixels.width;
    *height = pixels.height;
    return known;
}

pixels_t pixels_decode(arena_t *arena, bytes_t bytes)
{
    int width, height;
    if (!image_measure(bytes, &width, &height))
        return (pixels_t){0};
    if ((int64_t)width * height > MOST_PIXELS)
        fail(arena_context(arena), FAILURE_LIMIT,
             "an image of %d by %d is over the limit of %d million pixels; shrink it", width, height,
             MOST_PIXELS / 1000000);
    pixels_t pixels = pixels_create(arena, width, height);
    return read_image(bytes, &pixels) ? pixels : (pixels_t){0};
}

bytes_t pixels_to_png(arena_t *arena, const pixels_t *pixels)
{
    const size_t count = (size_t)pixels->width * (size_t)pixels->height;
    size_t opaque = 0;
    while (opaque < count && pixels->rgba[4 * opaque + 3] == UINT8_MAX)
        opaque++;
    if (opaque < count)
        return image_encode_png(arena, pixels->rgba, pixels->width, pixels->height, 4);
    arena_t *scratch = arena_open(arena);
    uint8_t *rgb = NEW(scratch, uint8_t, 3 * count);
    for (size_t i = 0; i < count; i++)
        memcpy(rgb + 3 * i, pixels->rgba + 4 * i, 3);
    const bytes_t png = image_encode_png(arena, rgb, pixels->width, pixels->height, 3);
    arena_close(scratch);
    return png;
}

bytes_t pixels_to_jpeg(arena_t *arena, const pixels_t *pixels, int quality)
{
    arena_t *scratch = arena_open(arena);
    tjhandle encoder = tjInitCompress();
    arena_adopt(scratch, encoder, release_jpeg);
    unsigned long size = tjBufSize(pixels->width, pixels->height, TJSAMP_444);
    uint8_t *data = NEW(scratch, uint8_t, size);
    if (!encoder || tjCompress2(encoder, pixels->rgba, pixels->width, 0, pixels->height, TJPF_RGBA, &data, &size,
                                TJSAMP_444, quality, TJFLAG_NOREALLOC))
        fail(arena_context(arena), FAILURE_MEMORY, "an image of %d by %d could not be saved as JPEG; shrink it",
             pixels->width, pixels->height);
    const bytes_t jpeg = {COPY(arena, uint8_t, data, size), size};
    arena_close(scratch);
    return jpeg;
}

bytes_t pixels_to_webp(arena_t *arena, const pixels_t *pixels, int quality)
{
    uint8_t *data = NULL;
    const size_t size =
        WebPEncodeRGBA(pixels->rgba, pixels->width, pixels->height, 4 * pixels->width, (float)quality, &data);
    arena_adopt(arena, data, WebPFree);
    if (!size)
        fail(arena_context(arena), FAILURE_MEMORY, "an image of %d by %d could not be saved as WebP; shrink it",
             pixels->width, pixels->height);
    return (bytes_t){data, size};
}

pixels_t pixels_resize(arena_t *arena, const pixels_t *pixels, int width, int height, bool is_color)
{
    const pixels_t resized = pixels_create(arena, width, height);
    if (!stbir_resize_uint8_generic(pixels->rgba, pixels->width, pixels->height, 0, resized.rgba, width, height, 0, 4,
                                    is_color ? 3 : STBIR_ALPHA_CHANNEL_NONE, 0, STBIR_EDGE_CLAMP, STBIR_FILTER_DEFAULT,
                                    is_color ? STBIR_COLORSPACE_SRGB : STBIR_COLORSPACE_LINEAR, NULL))
        fail(arena_context(arena), FAILURE_MEMORY, "there is no memory to resize an image of %d by %d; shrink it",
             pixels->width, pixels->height);
    return resized;
}

// The two pixels on either side of a coordinate, and the share of the second.
static float straddle(float coordinate, int size, int sides[2])
{
    const float within = coordinate - floorf(coordinate);
    const float place = (within >= 0 ? within : 0) * (float)size - 0.5f, low = floorf(place);
    sides[0] = low < 0 ? size - 1 : (int)low;
    sides[1] = sides[0] + 1 < size ? sides[0] + 1 : 0;
    return place - low;
}

void pixels_sample(const pixels_t *pixels, float u, float v, float rgba[4])
{
    int columns[2], rows[2];
    const float right = straddle(u, pixels->width, columns), down = straddle(v, pixels->height, rows);
    memset(rgba, 0, 4 * sizeof *rgba);
    for (int i = 0; i < 4; i++) {
        const uint8_t *pixel =
            pixels->rgba + 4 * ((size_t)rows[i / 2] * (size_t)pixels->width + (size_t)columns[i % 2]);
        const float share = (i % 2 ? right : 1 - right) * (i / 2 ? down : 1 - down) / UINT8_MAX;
        for (int c = 0; c < 4; c++)
            rgba[c] += share * (float)pixel[c];
    }
}

float srgb_to_linear(float value)
{
    return value <= 0.04045f ? value / 12.92f : powf((value + 0.055f) / 1.055f, 2.4f);
}

float linear_to_srgb(float value)
{
    return value <= 0.0031308f ? value * 12.92f : 1.055f * powf(value, 1 / 2.4f) - 0.055f;
}
