#include "base/buffer.h"

#include "base/number.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>

enum { LEAST_CAPACITY = 64 };

static void grow(buffer_t *buffer, size_t needed)
{
    const size_t capacity = needed + needed / 2 + LEAST_CAPACITY;
    arena_t *storage = arena_open(buffer->arena);
    uint8_t *data = NEW(storage, uint8_t, capacity);
    if (buffer->data)
        memcpy(data, buffer->data, buffer->size);
    arena_close(buffer->storage);
    *buffer = (buffer_t){buffer->arena, storage, data, buffer->size, capacity};
}

uint8_t *buffer_extend(buffer_t *buffer, size_t size)
{
    if (!buffer->data || size >= buffer->capacity - buffer->size)
        grow(buffer, buffer->size + size);
    assert(buffer->data);
    buffer->size += size;
    return buffer->data + buffer->size - size;
}

void buffer_add(buffer_t *buffer, const void *data, size_t size)
{
    if (size)
        memcpy(buffer_extend(buffer, size), data, size);
}

void buffer_char(buffer_t *buffer, char letter)
{
    *buffer_extend(buffer, 1) = (uint8_t)letter;
}

void buffer_text(buffer_t *buffer, const char *text)
{
    buffer_add(buffer, text, strlen(text));
}

void buffer_format(buffer_t *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *text = (char *)buffer_extend(buffer, size);
    va_start(arguments, format);
    (void)vsnprintf(text, size + 1, format, arguments);
    va_end(arguments);
}

void buffer_int(buffer_t *buffer, int64_t value)
{
    char text[24], *const end = text + sizeof text, *first = end;
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    do
        *--first = (char)('0' + rest % 10);
    while (rest /= 10);
    if (value < 0)
        *--first = '-';
    buffer_add(buffer, first, (size_t)(end - first));
}

void buffer_float(buffer_t *buffer, float value)
{
    const number_text_t number = number_from_float(value == 0 ? 0 : value);
    buffer_text(buffer, number.text);
}

void buffer_double(buffer_t *buffer, double value)
{
    const number_text_t number = number_from_double(value == 0 ? 0 : value);
    buffer_text(buffer, number.text);
}

void buffer_floats(buffer_t *buffer, const float *values, int count, const char *separator)
{
    for (int i = 0; i < count; i++) {
        if (i)
            buffer_text(buffer, separator);
        buffer_float(buffer, values[i]);
    }
}

void buffer_base64(buffer_t *buffer, bytes_t bytes)
{
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint8_t *out = buffer_extend(buffer, (bytes.size + 2) / 3 * 4);
    for (size_t at = 0; at < bytes.size; at += 3) {
        unsigned bits = 0;
        for (size_t i = at; i < at + 3; i++)
            bits = bits << 8U | (i < bytes.size ? bytes.data[i] : 0U);
        for (unsigned i = 0; i < 4; i++)
            *out++ = at + i <= bytes.size ? DIGITS[bits >> (18 - 6 * i) & 63U] : '=';
    }
}

bytes_t buffer_bytes(const buffer_t *buffer)
{
    return (bytes_t){(const uint8_t *)buffer_string(buffer), buffer->size};
}

const char *buffer_string(const buffer_t *buffer)
{
    return buffer->data ? (const char *)buffer->data : "";
}
