// A growing run of bytes or text. Start one as `buffer_t buffer = {.arena = arena}`, and do not copy it.
//
// Numbers are the shortest text that reads back as the same value, in every locale.
#pragma once

#include "base/arena.h"
#include "base/bytes.h"

typedef struct {
    arena_t *arena;
    arena_t *storage; // holds `data` alone, so that growing frees what it outgrew
    uint8_t *data;    // moves as it grows; a zero that `size` does not count follows it
    size_t size, capacity;
} buffer_t;

// Appends `size` zeros, and returns them to be filled before the next call.
uint8_t *buffer_extend(buffer_t *buffer, size_t size) __attribute__((returns_nonnull));

void buffer_add(buffer_t *buffer, const void *data, size_t size);
void buffer_char(buffer_t *buffer, char letter);
void buffer_text(buffer_t *buffer, const char *text);

// For text and integers only: %f and %g follow the locale.
void buffer_format(buffer_t *buffer, const char *format, ...) PRINTF_LIKE(2, 3);

void buffer_int(buffer_t *buffer, int64_t value);
void buffer_float(buffer_t *buffer, float value); // -0 is written as 0
void buffer_double(buffer_t *buffer, double value);
void buffer_floats(buffer_t *buffer, const float *values, int count, const char *separator);
void buffer_base64(buffer_t *buffer, bytes_t bytes);

// What it holds so far, in its arena. Both are good until the next addition.
bytes_t buffer_bytes(const buffer_t *buffer);
const char *buffer_string(const buffer_t *buffer);
