// Holds the sizes that the file states to the limits. Accessors may overlap, be sparse or be compressed, so a small
// file can unpack to any size. What is malformed counts as nothing here, and is reported when it is read.
#include "io/gltf/reader.h"

#include "base/text.h"

static const double BEYOND_ANY_LIMIT = 0x1p50;

static double stated(const json_t *object, const char *key)
{
    return fmax(json_number(json_get(object, key), 0), 0);
}

static double accessor_size(const json_t *accessor)
{
    double size = 0;
    for (int r = 0; r < COUNT_OF(GLTF_ROWS); r++)
        for (scalar_t s = 0; s <= SCALAR_F32; s++)
            if (text_equal(GLTF_ROWS[r].name, json_string(json_get(accessor, "type"), "")) &&
                GLTF_SCALARS[s] == stated(accessor, "componentType"))
                size = GLTF_ROWS[r].width * scalar_size(s) * stated(accessor, "count");
    return size;
}

static double packed_size(const json_t *view)
{
    double size = 0;
    for (json_member_t packed = json_first(json_get(view, "extensions")); packed.key; packed = json_next(packed))
        size +=
            extension_is_unpacked(packed.key) ? stated(packed.value, "count") * stated(packed.value, "byteStride") : 0;
    return size;
}

static double triangle_count(const json_t *accessors, const json_t *primitive)
{
    const json_t *indices = json_get(primitive, "indices");
    const double index = json_number(indices ? indices : json_get(json_get(primitive, "attributes"), "POSITION"), -1);
    const double corners =
        index >= 0 && index < json_count(accessors) ? stated(json_at(accessors, (int)index), "count") : 0;
    const double mode = json_number(json_get(primitive, "mode"), SHAPE_TRIANGLES);
    return mode == SHAPE_TRIANGLES ? floor(corners / 3) : mode > SHAPE_TRIANGLES ? fmax(corners - 2, 0) : 0;
}

void gltf_foresee(const gltf_reader_t *reader)
{
    const json_t *root = reader->top.json, *accessors = json_get(root, "accessors");
    const json_t *views = json_get(root, "bufferViews"), *meshes = json_get(root, "meshes");
    double size = 0, triangles = 0;
    for (int a = 0; a < json_count(accessors); a++)
        size += accessor_size(json_at(accessors, a));
    for (int v = 0; v < json_count(views); v++)
        size += packed_size(json_at(views, v));
    for (int m = 0; m < json_count(meshes); m++) {
        const json_t *primitives = json_get(json_at(meshes, m), "primitives");
        for (int p = 0; p < json_count(primitives); p++)
            triangles += triangle_count(accessors, json_at(primitives, p));
    }
    reading_foresee(reader->reading, (size_t)fmin(size, BEYOND_ANY_LIMIT), (int64_t)fmin(triangles, BEYOND_ANY_LIMIT));
}
