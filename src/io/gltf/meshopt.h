// The streams of EXT_meshopt_compression, over meshoptimizer.
#pragma once

#include "io/gltf/element.h"

// STREAM_TRIANGLES may start a triangle at another of its corners. The others give back the same bytes.
typedef enum { STREAM_NONE, STREAM_ATTRIBUTES, STREAM_TRIANGLES, STREAM_INDICES } stream_mode_t;
extern const char *const STREAM_MODES[4];

// Fills `count` rows of `stride` bytes, by the mode and filter that `packed` names.
void stream_decode(element_t packed, bytes_t stream, void *data, size_t count, size_t stride);

// Empty if the mode cannot take rows of `stride` bytes.
bytes_t stream_encode(arena_t *arena, bytes_t rows, size_t stride, stream_mode_t mode);
