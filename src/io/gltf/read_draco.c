#include "io/gltf/reader.h"

#include "io/gltf/draco.h"

#include <limits.h>

static void *make_accessor(gltf_reader_t *reader, int index, array_t shape, size_t count)
{
    reading_unpack(reader->reading, count * array_row_size(&shape));
    void *rows = arena_alloc(reader->arena, count, array_row_size(&shape));
    shape.data = rows;
    shape.count = (int)count;
    shape.sparse = false;
    reader->accessors[index] = COPY(reader->arena, array_t, &shape, 1);
    return rows;
}

void gltf_unpack_draco(gltf_reader_t *reader, element_t primitive)
{
    const element_t packed = element_extension(primitive, "KHR_draco_mesh_compression");
    if (!packed.json)
        return;
    arena_t *scratch = arena_open(reader->arena);
    const bytes_t bytes = gltf_view(reader, element_index(packed, "bufferView", "bufferViews", REQUIRED));
    uint32_t vertices, triangles;
    if (!draco_stated_size(bytes.data, bytes.size, &vertices, &triangles))
        element_fail(primitive, "its Draco data is damaged, or older than version 2.2");
    reading_foresee(reader->reading, vertices * sizeof(vec3), triangles);
    draco_mesh_t *mesh = draco_decode(bytes.data, bytes.size);
    arena_adopt(scratch, mesh, draco_release);
    if (!mesh || draco_vertex_count(mesh) > INT_MAX / 4 || draco_triangle_count(mesh) > INT_MAX / 12)
        element_fail(primitive, "its Draco data is damaged");

    const int indices = element_index(primitive, "indices", "accessors", REQUIRED);
    const array_t corners = {.width = 1, .scalar = SCALAR_U32};
    draco_copy_corners(mesh, make_accessor(reader, indices, corners, 3 * draco_triangle_count(mesh)));
    const element_t ids = element_field(packed, "attributes"), attributes = element_field(primitive, "attributes");
    for (json_member_t member = json_first(ids.json); member.key; member = json_next(member)) {
        const int index = element_index(attributes, member.key, "accessors", -1);
        if (index < 0)
            continue;
        const array_t shape = gltf_accessor_shape(reader, index);
        void *rows = make_accessor(reader, index, shape, draco_vertex_count(mesh));
        const int id = (int)element_whole(ids, member.key, INT_MAX, REQUIRED);
        if (!draco_copy_attribute(mesh, id, GLTF_SCALARS[shape.scalar], shape.width, rows))
            element_fail(primitive, "its Draco data does not hold the %s that its accessor describes", member.key);
    }
    arena_close(scratch);
}
