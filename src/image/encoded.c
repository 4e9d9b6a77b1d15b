#include "image/encoded.h"

#include <limits.h>
#include <spng.h>
#include <stb_image.h>
#include <stdlib.h>

const char *image_media_type(bytes_t bytes)
{
    static const struct {
        const char *media_type, *mark;
        size_t offset, least_size;
    } KINDS[] = {
        {"image/png", "\x89PNG\r\n\x1A\n", 0, 57}, {"image/jpeg", "\xFF\xD8\xFF", 0, 107},
        {"image/webp", "WEBPVP8", 8, 26},          {"image/ktx2", "\xABKTX 20", 0, 80},
        {"image/avif", "ftypavif", 4, 32},         {"image/vnd-ms.dds", "DDS |", 0, 128},
    };
    for (int i = 0; i < COUNT_OF(KINDS); i++)
        if (bytes.size >= KINDS[i].least_size && bytes_match(bytes, KINDS[i].offset, KINDS[i].mark))
            return KINDS[i].media_type;
    return NULL;
}

static void release_encoder(void *encoder)
{
    spng_ctx_free(encoder);
}

bytes_t image_encode_png(arena_t *arena, const uint8_t *pixels, int width, int height, int channels)
{
    static const uint8_t COLOR_TYPES[] = {SPNG_COLOR_TYPE_GRAYSCALE, SPNG_COLOR_TYPE_GRAYSCALE_ALPHA,
                                          SPNG_COLOR_TYPE_TRUECOLOR, SPNG_COLOR_TYPE_TRUECOLOR_ALPHA};
    struct spng_ihdr header = {
        .width = (uint32_t)width, .height = (uint32_t)height, .bit_depth = 8, .color_type = COLOR_TYPES[channels - 1]};
    arena_t *scratch = arena_open(arena);
    spng_ctx *encoder = spng_ctx_new(SPNG_CTX_ENCODER);
    arena_adopt(scratch, encoder, release_encoder);
    spng_set_option(encoder, SPNG_ENCODE_TO_BUFFER, 1);
    spng_set_option(encoder, SPNG_IMG_COMPRESSION_LEVEL, 3);
    spng_set_ihdr(encoder, &header);
    int error = spng_encode_image(encoder, pixels, (size_t)width * (size_t)height * (size_t)channels, SPNG_FMT_PNG,
                                  SPNG_ENCODE_FINALIZE);
    size_t size = 0;
    uint8_t *data = error ? NULL : spng_get_png_buffer(encoder, &size, &error);
    if (!data)
        fail(arena_context(arena), FAILURE_MEMORY, "an image of %d by %d could not be saved as PNG (%s); shrink it",
             width, height, spng_strerror(error));
    arena_adopt(arena, data, free);
    arena_close(scratch);
    return (bytes_t){data, size};
}

// stb has further decoders, for formats that no model uses. A TGA has no mark, but its second byte is 0 or 1.
static bool is_convertible(bytes_t bytes)
{
    return bytes_match(bytes, 0, "BM") || bytes_match(bytes, 0, "GIF8") || bytes_match(bytes, 0, "8BPS") ||
           (bytes.size > 1 && bytes.data[1] <= 1);
}

size_t image_unpacked_size(bytes_t bytes)
{
    int width, height, channels;
    if (!is_convertible(bytes) || bytes.size > INT_MAX ||
        !stbi_info_from_memory(bytes.data, (int)bytes.size, &width, &height, &channels))
        return 0;
    return (size_t)llabs(width) * (size_t)llabs(height) * (size_t)channels; // a top-down BMP's height is negative
}

bytes_t image_convert_to_png(arena_t *arena, bytes_t bytes)
{
    enum {
        BEST_RATIO = 1 << 14
    }; // above GIF's; stb would make up the pixels of a file that is too short for its header
    if (image_unpacked_size(bytes) / BEST_RATIO > bytes.size)
        return (bytes_t){0};
    int width, height, channels;
    arena_t *scratch = arena_open(arena);
    uint8_t *pixels = stbi_load_from_memory(bytes.data, (int)bytes.size, &width, &height, &channels, 0);
    arena_adopt(scratch, pixels, stbi_image_free);
    const bytes_t png = pixels ? image_encode_png(arena, pixels, width, height, channels) : (bytes_t){0};
    arena_close(scratch);
    return png;
}
