#include "io/gltf/reader.h"

enum { MOST_ATTRIBUTES = 256 };

static attributes_t read_attributes(gltf_reader_t *reader, element_t holder, int vertex_count)
{
    LIST(attribute_t) attributes = {0};
    for (json_member_t member = json_first(holder.json); member.key; member = json_next(member)) {
        const int index = element_index(holder, member.key, "accessors", -1);
        if (index < 0)
            continue;
        const array_t *values = gltf_accessor(reader, index);
        if (values->count != vertex_count)
            element_fail(holder, "%s has %d rows for %d vertices", member.key, values->count, vertex_count);
        if (attributes.count == MOST_ATTRIBUTES)
            element_fail(holder, "it has over %d attributes; delete those that are not needed", MOST_ATTRIBUTES);
        PUSH(reader->arena, attributes, {member.key, values});
    }
    return (attributes_t){attributes.items, attributes.count};
}

static const int *widen_indices(arena_t *arena, const array_t *indices)
{
    if (indices->scalar == SCALAR_U32)
        return indices->data;
    int *corners = NEW(arena, int, indices->count);
    for (int i = 0; i < indices->count; i++)
        corners[i] = scalar_size(indices->scalar) == 1 ? ((const uint8_t *)indices->data)[i]
                                                       : ((const uint16_t *)indices->data)[i];
    return corners;
}

static void read_corners(gltf_reader_t *reader, element_t element, primitive_t *primitive, int mode)
{
    const int index = element_index(element, "indices", "accessors", -1);
    const array_t *indices = index >= 0 ? gltf_accessor(reader, index) : NULL;
    const int count = primitive->corner_count = indices ? indices->count : primitive->vertex_count;
    if (mode < SHAPE_TRIANGLES)
        reading_unpack(reader->reading, (size_t)count * sizeof(int));
    else
        reading_count_triangles(reader->reading, mode == SHAPE_TRIANGLES || count < 3 ? count / 3 : count - 2);
    if (!indices) {
        int *corners = NEW(reader->arena, int, count);
        for (int i = 0; i < count; i++)
            corners[i] = i;
        primitive->corners = corners;
        return;
    }
    if (indices->width != 1 || indices->scalar == SCALAR_F32)
        element_fail(element, "its indices are not single whole numbers");
    primitive->corners = widen_indices(reader->arena, indices);
    for (int i = 0; i < count; i++)
        if ((unsigned)primitive->corners[i] >= (unsigned)primitive->vertex_count)
            element_fail(element, "index %d is %u, out of range of its %d vertices", i, (unsigned)primitive->corners[i],
                         primitive->vertex_count);
}

static void unroll_triangles(arena_t *arena, primitive_t *primitive, int mode)
{
    const int count = primitive->corner_count < 3 ? 0 : primitive->corner_count - 2, *from = primitive->corners;
    int *corners = NEW(arena, int, 3 * count);
    for (int t = 0; t < count; t++) {
        const int swapped = mode == MODE_STRIP && t % 2;
        corners[3 * t] = from[mode == MODE_FAN ? 0 : t];
        corners[3 * t + 1] = from[t + 1 + swapped];
        corners[3 * t + 2] = from[t + 2 - swapped];
    }
    primitive->corners = corners;
    primitive->corner_count = 3 * count;
}

static void drop_spare_corners(gltf_reader_t *reader, primitive_t *primitive)
{
    int spare = primitive->shape != SHAPE_POINTS && primitive->corner_count == 1;
    if (primitive->shape == SHAPE_TRIANGLES || primitive->shape == SHAPE_LINES)
        spare = primitive->corner_count % (primitive->shape == SHAPE_LINES ? 2 : 3);
    if (spare)
        reading_mended(reader->reading, "indices that made no whole triangle or line were dropped");
    primitive->corner_count -= spare;
}

// Saved as runs: a size, then how many faces have it.
static bool expand_face_sizes(arena_t *arena, const json_t *runs, primitive_t *primitive)
{
    const int most = primitive_triangle_count(primitive);
    int *sizes = NEW(arena, int, most);
    for (int i = 0; i < json_count(runs); i += 2) {
        const double size = json_number(json_at(runs, i), 0), count = json_number(json_at(runs, i + 1), 0);
        if (!(size >= 3 && size <= MOST_FACE_CORNERS && count >= 1 && count <= most - primitive->face_count))
            return false;
        for (int k = 0; k < (int)count; k++)
            sizes[primitive->face_count++] = (int)size;
    }
    primitive->face_sizes = sizes;
    arena_t *scratch = arena_open(arena);
    const bool fits = primitive_outlines(scratch, primitive) != NULL;
    arena_close(scratch);
    return fits;
}

static void read_face_sizes(gltf_reader_t *reader, element_t element, primitive_t *primitive)
{
    const json_t *runs = json_get(gltf_own_extras(element), "faces");
    if (!runs || expand_face_sizes(reader->arena, runs, primitive))
        return;
    primitive->face_sizes = NULL;
    primitive->face_count = 0;
    findings_add(reader->reading->findings, SEVERITY_WARNING, "polygons_lost", NULL,
                 "another program changed the triangles of meshes[%d], so its polygons are now triangles",
                 element.index);
}

// Has no corners if it draws nothing.
static primitive_t read_primitive(gltf_reader_t *reader, element_t element, int target_count)
{
    primitive_t primitive = {.material = element_index(element, "material", "materials", -1), .source = element.json};
    const element_t attributes = element_field(element, "attributes");
    const int position_index = element_index(attributes, "POSITION", "accessors", -1);
    if (position_index < 0)
        return primitive;
    gltf_unpack_draco(reader, element);
    const array_t *positions = gltf_accessor(reader, position_index);
    if (positions->width != 3)
        element_fail(element, "its POSITION is not VEC3");
    gltf_require_finite(element, positions, "the position of vertex");
    primitive.vertex_count = positions->count;
    primitive.attributes = read_attributes(reader, attributes, positions->count);
    reading_unpack(reader->reading, (size_t)target_count * sizeof(attributes_t));
    attributes_t *targets = NEW(reader->arena, attributes_t, target_count);
    for (int t = 0; t < target_count; t++) {
        element_t target = element;
        target.json = json_at(json_get(element.json, "targets"), t);
        targets[t] = read_attributes(reader, target, positions->count);
    }
    primitive.targets = targets;

    const int mode = (int)element_whole(element, "mode", MODE_FAN, SHAPE_TRIANGLES);
    primitive.shape = mode > SHAPE_TRIANGLES ? SHAPE_TRIANGLES : (primitive_shape_t)mode;
    read_corners(reader, element, &primitive, mode);
    if (mode > SHAPE_TRIANGLES && !element_extension(element, "KHR_draco_mesh_compression").json)
        unroll_triangles(reader->arena, &primitive, mode);
    drop_spare_corners(reader, &primitive);
    read_face_sizes(reader, element, &primitive);
    return primitive;
}

const float *gltf_morph_weights(gltf_reader_t *reader, element_t element, int target_count)
{
    const int given = json_count(json_get(element.json, "weights"));
    if (!given || !target_count)
        return NULL;
    float *weights = NEW(reader->arena, float, target_count);
    element_floats(element, "weights", weights, given < target_count ? given : target_count);
    return weights;
}

static mesh_t read_mesh(gltf_reader_t *reader, element_t element)
{
    const int count = json_count(json_get(element.json, "primitives"));
    primitive_t *primitives = NEW(reader->arena, primitive_t, count);
    mesh_t mesh = {.name = element_name(element), .primitives = primitives, .source = element.json};
    for (int p = 0; p < count; p++) {
        const int targets = json_count(json_get(element_item(element, "primitives", p).json, "targets"));
        mesh.target_count = targets > mesh.target_count ? targets : mesh.target_count;
    }
    for (int p = 0; p < count; p++) {
        const primitive_t primitive = read_primitive(reader, element_item(element, "primitives", p), mesh.target_count);
        if (primitive.corner_count)
            primitives[mesh.primitive_count++] = primitive;
    }
    if (mesh.primitive_count < count || count == 0)
        reading_mended(reader->reading, "a primitive or a mesh that drew nothing was dropped");
    mesh.morph_weights = gltf_morph_weights(reader, element, mesh.target_count);
    return mesh;
}

void gltf_read_meshes(gltf_reader_t *reader)
{
    const int count = element_list_count(reader->top, "meshes");
    reader->mesh_of = NEW(reader->arena, int, count);
    for (int m = 0; m < count; m++) {
        checkpoint(reader->top.context, "read", (double)m / count);
        const mesh_t mesh = read_mesh(reader, element_in(reader->top, "meshes", m));
        reader->mesh_of[m] = mesh.primitive_count ? reader->document->meshes.count : -1;
        if (mesh.primitive_count)
            PUSH(reader->arena, reader->document->meshes, mesh);
    }
}
