// Accessors become arrays with no gaps. One that is already so is left where it lies in the file.
#include "io/gltf/reader.h"

#include "base/text.h"

#include <limits.h>

static scalar_t read_scalar(element_t element)
{
    const int64_t code = element_whole(element, "componentType", INT_MAX, REQUIRED);
    for (int i = 0; i < COUNT_OF(GLTF_SCALARS); i++)
        if (GLTF_SCALARS[i] == code)
            return (scalar_t)i;
    element_fail(element, "componentType %d is not one of glTF's", (int)code);
}

static gltf_row_t read_row(element_t accessor)
{
    const char *type = json_string(json_get(accessor.json, "type"), "");
    for (int i = 0; i < COUNT_OF(GLTF_ROWS); i++)
        if (text_equal(GLTF_ROWS[i].name, type))
            return GLTF_ROWS[i];
    element_fail(accessor, "type \"%s\" is not one of glTF's", type);
}

array_t gltf_accessor_shape(gltf_reader_t *reader, int index)
{
    const element_t accessor = element_in(reader->top, "accessors", index);
    const gltf_row_t row = read_row(accessor);
    const scalar_t scalar = read_scalar(accessor);
    if (row.square && (int)sqrtf((float)row.width) * scalar_size(scalar) % 4)
        element_fail(accessor, "matrices with padded columns are not read; export them as floats");
    return (array_t){.count = (int)element_whole(accessor, "count", INT_MAX / 4, REQUIRED),
                     .width = row.width,
                     .scalar = scalar,
                     .normalized = scalar < SCALAR_U32 && json_boolean(json_get(accessor.json, "normalized"), false),
                     .square = row.square,
                     .sparse = json_get(accessor.json, "sparse") || !json_get(accessor.json, "bufferView"),
                     .source = accessor.json};
}

// The rows that `holder` points to with its bufferView and byteOffset.
static const void *read_rows(gltf_reader_t *reader, element_t holder, const array_t *shape)
{
    const int index = element_index(holder, "bufferView", "bufferViews", REQUIRED);
    const bytes_t view = gltf_view(reader, index);
    const size_t row = array_row_size(shape), count = (size_t)shape->count;
    const size_t offset = (size_t)element_whole(holder, "byteOffset", (int64_t)view.size, 0);
    size_t stride = (size_t)element_whole(element_in(holder, "bufferViews", index), "byteStride", UINT16_MAX, 0);
    stride = stride ? stride : row;
    if (stride < row)
        element_fail(holder, "its rows of %zu bytes overlap at the stride of bufferViews[%d]", row, index);
    if (count && offset + (count - 1) * stride + row > view.size)
        element_fail(holder, "its %zu rows run past the end of bufferViews[%d]", count, index);
    const uint8_t *from = view.data + offset;
    if (stride == row && (uintptr_t)from % (size_t)scalar_size(shape->scalar) == 0)
        return from;
    uint8_t *rows = arena_alloc(reader->arena, count, row);
    for (size_t i = 0; i < count; i++)
        memcpy(rows + i * row, from + i * stride, row);
    return rows;
}

static void apply_sparse(gltf_reader_t *reader, element_t sparse, const array_t *shape, uint8_t *rows)
{
    const element_t where = element_field(sparse, "indices");
    array_t patch = *shape;
    patch.count = (int)element_whole(sparse, "count", shape->count, REQUIRED);
    const array_t places = {.count = patch.count, .width = 1, .scalar = read_scalar(where)};
    const uint8_t *indices = read_rows(reader, where, &places);
    const uint8_t *values = read_rows(reader, element_field(sparse, "values"), &patch);
    const size_t row = array_row_size(shape), index_size = array_row_size(&places);
    for (size_t i = 0; i < (size_t)patch.count; i++) {
        uint32_t at = 0;
        memcpy(&at, indices + i * index_size, index_size);
        if (at >= (uint32_t)shape->count)
            element_fail(sparse, "the sparse index %u is out of range of its %d rows", at, shape->count);
        memcpy(rows + at * row, values + i * row, row);
    }
}

const array_t *gltf_accessor(gltf_reader_t *reader, int index)
{
    if (reader->accessors[index])
        return reader->accessors[index];
    const element_t accessor = element_in(reader->top, "accessors", index);
    const element_t sparse = element_field(accessor, "sparse");
    array_t array = gltf_accessor_shape(reader, index);
    const size_t size = (size_t)array.count * array_row_size(&array);
    reading_unpack(reader->reading, size);
    if (element_index(accessor, "bufferView", "bufferViews", -1) >= 0)
        array.data = read_rows(reader, accessor, &array);
    if (sparse.json || !array.data) {
        uint8_t *rows = array.data ? COPY(reader->arena, uint8_t, array.data, size) : NEW(reader->arena, uint8_t, size);
        if (sparse.json)
            apply_sparse(reader, sparse, &array, rows);
        array.data = rows;
    }
    return reader->accessors[index] = COPY(reader->arena, array_t, &array, 1);
}

void gltf_require_finite(element_t user, const array_t *array, const char *what)
{
    const float *values = array->data;
    for (size_t i = 0; array->scalar == SCALAR_F32 && i < (size_t)array->count * (size_t)array->width; i++)
        if (!isfinite(values[i]))
            element_fail(user, "%s %zu is %s; correct or delete it, and export the model again", what,
                         i / (size_t)array->width, isnan(values[i]) ? "NaN" : "infinite");
}
