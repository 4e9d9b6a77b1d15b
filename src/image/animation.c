#include "image/animation.h"

#include "base/buffer.h"
#include "image/palette.h"
#include "math/vec3.h"

#include <cgif.h>
#include <webp/encode.h>
#include <webp/mux.h>

enum { LEAST_GIF_DELAY = 2 }; // hundredths of a second; browsers slow down anything quicker
enum { WEBP_EFFORT = 2 };     // of 6

static _Noreturn void fail_encoding(arena_t *arena, const char *format)
{
    fail(arena_context(arena), FAILURE_MEMORY, "the animation could not be saved as %s; make it smaller or shorter",
         format);
}

// When a frame begins, in ticks, so that rounding does not add up.
static int tick_of(const animation_t *animation, int frame, int ticks_a_second)
{
    return (int)lesser(roundf((float)frame * animation->period * (float)ticks_a_second), 1e9f);
}

// The encoder calls back, and must not be jumped out of, so room is made before each call to it.
typedef struct {
    CGIF *encoder;
    buffer_t file;
    uint8_t *pending;
    size_t pending_size, room;
} gif_t;

static int take_gif_bytes(void *context, const uint8_t *data, size_t size)
{
    gif_t *gif = context;
    if (size > gif->room - gif->pending_size)
        return -1;
    memcpy(gif->pending + gif->pending_size, data, size);
    gif->pending_size += size;
    return 0;
}

static void keep_pending(gif_t *gif, bool succeeded)
{
    if (!succeeded)
        fail_encoding(gif->file.arena, "GIF");
    buffer_add(&gif->file, gif->pending, gif->pending_size);
    gif->pending_size = 0;
}

static void abandon_gif(void *resource)
{
    gif_t *gif = resource;
    gif->room = gif->pending_size;
    if (gif->encoder)
        cgif_close(gif->encoder);
}

bytes_t animation_to_gif(arena_t *arena, const animation_t *animation)
{
    enum { HELD_FRAMES = 3, HEADER_ROOM = 4096 }; // closing writes the frames held back, at under two bytes a pixel
    const size_t area = (size_t)animation->frames->width * (size_t)animation->frames->height;
    const size_t room = 2 * area * HELD_FRAMES + HEADER_ROOM;
    arena_t *scratch = arena_open(arena);
    palette_t *palette = palette_for(scratch, animation->frames, animation->count);
    uint8_t *indices = NEW(scratch, uint8_t, area);
    gif_t *gif = NEW(scratch, gif_t, 1);
    *gif = (gif_t){.file = {.arena = arena}, .pending = NEW(scratch, uint8_t, room), .room = room};
    arena_adopt(scratch, gif, abandon_gif);
    gif->encoder = cgif_newgif(&(CGIF_Config){.pGlobalPalette = palette->colors[0],
                                              .attrFlags = (animation->count > 1 ? CGIF_ATTR_IS_ANIMATED : 0) |
                                                           (palette->transparent ? CGIF_ATTR_HAS_TRANSPARENCY : 0),
                                              .width = (uint16_t)animation->frames->width,
                                              .height = (uint16_t)animation->frames->height,
                                              .numGlobalPaletteEntries = (uint16_t)palette->count,
                                              .pWriteFn = take_gif_bytes,
                                              .pContext = gif});
    keep_pending(gif, gif->encoder);
    for (int f = 0; f < animation->count; f++) {
        checkpoint(arena_context(arena), "encoding", (double)f / animation->count);
        palette_apply(palette, &animation->frames[f], indices);
        const int delay = tick_of(animation, f + 1, 100) - tick_of(animation, f, 100);
        CGIF_FrameConfig frame = {.pImageData = indices,
                                  .genFlags = CGIF_FRAME_GEN_USE_TRANSPARENCY | CGIF_FRAME_GEN_USE_DIFF_WINDOW,
                                  .delay = (uint16_t)clamp_int(delay, LEAST_GIF_DELAY, UINT16_MAX)};
        keep_pending(gif, cgif_addframe(gif->encoder, &frame) == CGIF_OK);
    }
    const bool closed = cgif_close(gif->encoder) == CGIF_OK;
    gif->encoder = NULL;
    keep_pending(gif, closed);
    const bytes_t file = buffer_bytes(&gif->file);
    arena_close(scratch);
    return file;
}

static void release_webp(void *encoder)
{
    WebPAnimEncoderDelete(encoder);
}

static bool add_webp_frame(WebPAnimEncoder *encoder, const pixels_t *frame, int milliseconds, int quality)
{
    WebPConfig config;
    WebPPicture picture;
    if (!WebPConfigPreset(&config, WEBP_PRESET_DEFAULT, (float)quality) || !WebPPictureInit(&picture))
        return false;
    config.method = WEBP_EFFORT;
    picture.use_argb = 1;
    picture.width = frame->width;
    picture.height = frame->height;
    const bool added = WebPPictureImportRGBA(&picture, frame->rgba, 4 * frame->width) &&
                       WebPAnimEncoderAdd(encoder, &picture, milliseconds, &config);
    WebPPictureFree(&picture);
    return added;
}

bytes_t animation_to_webp(arena_t *arena, const animation_t *animation, int quality)
{
    if (animation->count == 1)
        return pixels_to_webp(arena, animation->frames, quality);
    arena_t *scratch = arena_open(arena);
    WebPAnimEncoderOptions options;
    if (!WebPAnimEncoderOptionsInit(&options))
        fail_encoding(arena, "WebP");
    options.kmax = 1; // every frame whole: lossy differences leave trails of faint shadows
    WebPAnimEncoder *encoder = WebPAnimEncoderNew(animation->frames->width, animation->frames->height, &options);
    arena_adopt(scratch, encoder, release_webp);
    for (int f = 0; f < animation->count; f++) {
        checkpoint(arena_context(arena), "encoding", (double)f / animation->count);
        if (!encoder || !add_webp_frame(encoder, &animation->frames[f], tick_of(animation, f, 1000), quality))
            fail_encoding(arena, "WebP");
    }
    WebPData file = {0};
    if (!WebPAnimEncoderAdd(encoder, NULL, tick_of(animation, animation->count, 1000), NULL) ||
        !WebPAnimEncoderAssemble(encoder, &file))
        fail_encoding(arena, "WebP");
    arena_adopt(arena, (void *)file.bytes, WebPFree);
    arena_close(scratch);
    return (bytes_t){file.bytes, file.size};
}
