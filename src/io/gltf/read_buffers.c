// Bytes: data URIs, buffers, and views, packed by meshopt or not.
#include "io/gltf/reader.h"

#include "base/text.h"
#include "io/gltf/meshopt.h"

#include <limits.h>

static const int64_t MOST_BYTES = (int64_t)1 << 48U;

static int hex_digit(char letter)
{
    static const char DIGITS[] = "0123456789abcdef0123456789ABCDEF";
    const char *found = letter ? strchr(DIGITS, letter) : NULL;
    return found ? (int)(found - DIGITS) % 16 : -1;
}

static bytes_t decode_percents(arena_t *arena, const char *text)
{
    uint8_t *data = NEW(arena, uint8_t, strlen(text) + 1);
    size_t size = 0;
    while (*text) {
        const bool escaped = text[0] == '%' && hex_digit(text[1]) >= 0 && hex_digit(text[2]) >= 0;
        data[size++] = (uint8_t)(escaped ? 16 * hex_digit(text[1]) + hex_digit(text[2]) : text[0]);
        text += escaped ? 3 : 1;
    }
    return (bytes_t){data, size};
}

static bytes_t decode_base64(arena_t *arena, element_t holder, const char *text)
{
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint8_t values[256] = {['-'] = 63, ['_'] = 64}; // plus 1
    for (int i = 0; i < 64; i++)
        values[(uint8_t)DIGITS[i]] = (uint8_t)(i + 1);
    uint8_t *data = NEW(arena, uint8_t, strlen(text) / 4 * 3 + 3);
    size_t size = 0;
    unsigned bits = 0, bit_count = 0;
    for (const uint8_t *at = (const uint8_t *)text; *at && *at != '='; at++) {
        if (*at <= ' ')
            continue;
        if (!values[*at])
            element_fail(holder, "its data URI is not base64");
        bits = bits << 6U | (values[*at] - 1U);
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            data[size++] = (uint8_t)(bits >> bit_count);
        }
    }
    return (bytes_t){data, size};
}

bytes_t gltf_uri(gltf_reader_t *reader, element_t holder, const char *uri)
{
    if (text_starts_with(uri, "data:")) {
        const char *comma = strchr(uri, ',');
        if (!comma)
            element_fail(holder, "its data URI has no data");
        return comma - uri >= 7 && text_starts_with(comma - 7, ";base64")
                   ? decode_base64(reader->arena, holder, comma + 1)
                   : decode_percents(reader->arena, comma + 1);
    }
    const char *decoded = (const char *)decode_percents(reader->arena, uri).data;
    const char *found = reading_find(reader->reading, reader->reading->path, decoded);
    if (!found && !text_equal(decoded, uri)) // exporters often leave a name's own % signs as they are
        found = reading_find(reader->reading, reader->reading->path, uri);
    return found ? reading_load(reader->reading, found) : (bytes_t){0};
}

static bytes_t load_buffer(gltf_reader_t *reader, int index)
{
    if (reader->buffers[index].data)
        return reader->buffers[index];
    const element_t buffer = element_in(reader->top, "buffers", index);
    const char *uri = json_string(json_get(buffer.json, "uri"), NULL);
    if (!uri && (index > 0 || !reader->binary.data))
        element_fail(buffer, "it has no uri, and the file holds no data for it");
    const bytes_t bytes = uri ? gltf_uri(reader, buffer, uri) : reader->binary;
    if (!bytes.data)
        element_fail(buffer, "%s was not found in the model's folder; put it there, or name its folder with --assets",
                     uri);
    return reader->buffers[index] = bytes;
}

static bytes_t slice_buffer(gltf_reader_t *reader, element_t view)
{
    const int index = element_index(view, "buffer", "buffers", REQUIRED);
    const bytes_t buffer = load_buffer(reader, index);
    const size_t offset = (size_t)element_whole(view, "byteOffset", MOST_BYTES, 0);
    const size_t size = (size_t)element_whole(view, "byteLength", MOST_BYTES, REQUIRED);
    if (offset + size > buffer.size)
        element_fail(view, "it ends at byte %zu of buffers[%d], which is cut short at %zu; copy or export it again",
                     offset + size, index, buffer.size);
    return (bytes_t){buffer.data + offset, size};
}

static bytes_t unpack_view(gltf_reader_t *reader, element_t packed)
{
    const bytes_t stream = slice_buffer(reader, packed);
    const size_t count = (size_t)element_whole(packed, "count", INT_MAX, REQUIRED);
    const size_t stride = (size_t)element_whole(packed, "byteStride", 256, REQUIRED);
    reading_unpack(reader->reading, count * stride);
    uint8_t *data = NEW(reader->arena, uint8_t, count * stride);
    stream_decode(packed, stream, data, count, stride);
    return (bytes_t){data, count * stride};
}

bytes_t gltf_view(gltf_reader_t *reader, int index)
{
    if (reader->views[index].data)
        return reader->views[index];
    const element_t view = element_in(reader->top, "bufferViews", index);
    element_t packed = element_extension(view, "EXT_meshopt_compression");
    if (!packed.json)
        packed = element_extension(view, "KHR_meshopt_compression");
    return reader->views[index] = packed.json ? unpack_view(reader, packed) : slice_buffer(reader, view);
}
