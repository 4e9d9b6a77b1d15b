#include "io/gltf/meshopt.h"

#include "base/text.h"

#include <meshoptimizer.h>

const char *const STREAM_MODES[] = {NULL, "ATTRIBUTES", "TRIANGLES", "INDICES"};

// The library asserts on sizes that its format does not allow, so they are checked here.
static int decode_stream(element_t packed, void *data, size_t count, size_t stride, bytes_t stream)
{
    const char *mode = json_string(json_get(packed.json, "mode"), "");
    const bool holds_indices = stride == 2 || stride == 4;
    if (text_equal(mode, "ATTRIBUTES") && stride % 4 == 0 && stride > 0)
        return meshopt_decodeVertexBuffer(data, count, stride, stream.data, stream.size);
    if (text_equal(mode, "TRIANGLES") && holds_indices && count % 3 == 0)
        return meshopt_decodeIndexBuffer(data, count, stride, stream.data, stream.size);
    if (text_equal(mode, "INDICES") && holds_indices)
        return meshopt_decodeIndexSequence(data, count, stride, stream.data, stream.size);
    element_fail(packed, "the meshopt mode \"%s\" does not go with %zu items of %zu bytes", mode, count, stride);
}

static void undo_filter(element_t packed, void *data, size_t count, size_t stride)
{
    const char *filter = json_string(json_get(packed.json, "filter"), "NONE");
    if (text_equal(filter, "OCTAHEDRAL") && (stride == 4 || stride == 8))
        meshopt_decodeFilterOct(data, count, stride);
    else if (text_equal(filter, "QUATERNION") && stride == 8)
        meshopt_decodeFilterQuat(data, count, stride);
    else if (text_equal(filter, "EXPONENTIAL") && stride % 4 == 0)
        meshopt_decodeFilterExp(data, count, stride);
#if MESHOPTIMIZER_VERSION >= 1000
    else if (text_equal(filter, "COLOR") && (stride == 4 || stride == 8))
        meshopt_decodeFilterColor(data, count, stride);
#endif
    else if (!text_equal(filter, "NONE"))
        element_fail(packed, "the meshopt filter \"%s\" cannot be undone on items of %zu bytes; export without it",
                     filter, stride);
}

void stream_decode(element_t packed, bytes_t stream, void *data, size_t count, size_t stride)
{
    enum { NEWER_VERTEX_STREAM = 0xA1 };
    if (decode_stream(packed, data, count, stride, stream) != 0) {
        if (MESHOPTIMIZER_VERSION < 230 && stream.size && stream.data[0] == NEWER_VERTEX_STREAM)
            element_fail(packed, "its meshopt data is newer than this build's meshoptimizer; export it with "
                                 "EXT_meshopt_compression or uncompressed, or build with meshoptimizer 1.0");
        element_fail(packed, "its meshopt data is damaged");
    }
    undo_filter(packed, data, count, stride);
}

static bytes_t encode_rows(arena_t *arena, bytes_t rows, size_t stride)
{
    const size_t count = rows.size / stride, room = meshopt_encodeVertexBufferBound(count, stride);
    uint8_t *stream = NEW(arena, uint8_t, room);
    return (bytes_t){stream, meshopt_encodeVertexBuffer(stream, room, rows.data, count, stride)};
}

static bytes_t encode_indices(arena_t *arena, bytes_t rows, size_t stride, stream_mode_t mode)
{
    const size_t count = rows.size / stride;
    unsigned *indices = NEW(arena, unsigned, count);
    size_t vertex_count = 0;
    for (size_t i = 0; i < count; i++) {
        memcpy(&indices[i], rows.data + i * stride, stride);
        vertex_count = indices[i] < vertex_count ? vertex_count : (size_t)indices[i] + 1;
    }
    const size_t room = mode == STREAM_TRIANGLES ? meshopt_encodeIndexBufferBound(count, vertex_count)
                                                 : meshopt_encodeIndexSequenceBound(count, vertex_count);
    uint8_t *stream = NEW(arena, uint8_t, room);
    return (bytes_t){stream, mode == STREAM_TRIANGLES ? meshopt_encodeIndexBuffer(stream, room, indices, count)
                                                      : meshopt_encodeIndexSequence(stream, room, indices, count)};
}

bytes_t stream_encode(arena_t *arena, bytes_t rows, size_t stride, stream_mode_t mode)
{
    if (mode == STREAM_NONE || (mode == STREAM_ATTRIBUTES ? stride % 4 != 0 : stride == 1))
        return (bytes_t){0};
    // The versions that the extension specifies; the library's defaults depend on its own version.
    meshopt_encodeVertexVersion(0);
    meshopt_encodeIndexVersion(1);
    arena_t *scratch = arena_open(arena);
    const bytes_t stream =
        mode == STREAM_ATTRIBUTES ? encode_rows(scratch, rows, stride) : encode_indices(scratch, rows, stride, mode);
    const bytes_t kept = {COPY(arena, uint8_t, stream.data, stream.size), stream.size};
    arena_close(scratch);
    return kept;
}
