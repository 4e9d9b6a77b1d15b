// Images as files hold them.
#pragma once

#include "base/arena.h"
#include "base/bytes.h"

// "image/png" and so on, for an encoding that a model may carry as it is; else NULL.
const char *image_media_type(bytes_t bytes);

// `channels` bytes a pixel (grey, grey and alpha, RGB or RGBA), top row first.
bytes_t image_encode_png(arena_t *arena, const uint8_t *pixels, int width, int height, int channels);

// The bytes that the pixels of a TGA, BMP, GIF or PSD take, from its header; 0 if it is none of those.
size_t image_unpacked_size(bytes_t bytes);

// Empty if it cannot be decoded.
bytes_t image_convert_to_png(arena_t *arena, bytes_t bytes);
