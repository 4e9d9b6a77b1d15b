// A run of bytes that something else owns.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "arrays are read and written in the processor's byte order");

typedef struct {
    const uint8_t *data;
    size_t size;
} bytes_t;

static inline bytes_t bytes_of_text(const char *text)
{
    return (bytes_t){(const uint8_t *)text, strlen(text)};
}

static inline bool bytes_match(bytes_t bytes, size_t offset, const char *text)
{
    const size_t length = strlen(text);
    return bytes.size >= offset + length && memcmp(bytes.data + offset, text, length) == 0;
}

static inline bytes_t bytes_after(bytes_t bytes, size_t count)
{
    return (bytes_t){bytes.data + count, bytes.size - count};
}

// Without UTF-8's byte-order mark.
static inline bytes_t bytes_unmarked(bytes_t bytes)
{
    return bytes_match(bytes, 0, "\xEF\xBB\xBF") ? bytes_after(bytes, 3) : bytes;
}
