#include "io/gltf/writer.h"

#include "base/text.h"

static bool needs_quantization(attribute_t attribute)
{
    const array_t *array = attribute.values;
    if (array->scalar == SCALAR_F32)
        return false;
    if (text_starts_with(attribute.name, "TEXCOORD_"))
        return !array->normalized || array->scalar == SCALAR_I8 || array->scalar == SCALAR_I16;
    return !strchr(attribute.name, '_');
}

static void put_attributes(const gltf_writer_t *writer, json_t *object, attributes_t attributes)
{
    for (int i = 0; i < attributes.count; i++) {
        const attribute_t attribute = attributes.items[i];
        const pack_use_t use = text_equal(attribute.name, "POSITION") ? PACK_POSITIONS : PACK_VERTICES;
        json_put_int(writer->arena, object, attribute.name, packer_add_array(writer->packer, attribute.values, use));
        if (needs_quantization(attribute))
            json_put_bool(writer->arena, writer->required, "KHR_mesh_quantization", true);
    }
}

// The source's own accessor, where it is being kept and still holds these corners; else NULL.
static const array_t *kept_indices(const foreign_t *foreign, const primitive_t *primitive)
{
    const double index = json_number(json_get(primitive->source, "indices"), -1);
    const array_t *kept = index >= 0 && index < foreign->accessor_count ? foreign->accessors[(int)index] : NULL;
    if (!kept || kept->count != primitive->corner_count || kept->normalized || kept->scalar == SCALAR_I8 ||
        kept->scalar == SCALAR_I16)
        return NULL;
    const size_t size = array_row_size(kept);
    for (int i = 0; i < kept->count; i++) {
        uint32_t corner = 0;
        memcpy(&corner, (const uint8_t *)kept->data + (size_t)i * size, size);
        if (corner != (uint32_t)primitive->corners[i] || corner == UINT32_MAX >> (32 - 8 * size))
            return NULL;
    }
    return kept;
}

// An index type's largest value is not allowed, since it restarts a strip.
static const array_t *indices_of(const gltf_writer_t *writer, const primitive_t *primitive)
{
    const array_t *kept = kept_indices(&writer->document->foreign, primitive);
    if (kept)
        return kept;
    if (primitive->vertex_count > UINT16_MAX)
        return array_of(writer->arena, SCALAR_U32, primitive->corners, primitive->corner_count, 1);
    uint16_t *narrow = NEW(writer->arena, uint16_t, primitive->corner_count);
    for (int i = 0; i < primitive->corner_count; i++)
        narrow[i] = (uint16_t)primitive->corners[i];
    return array_of(writer->arena, SCALAR_U16, narrow, primitive->corner_count, 1);
}

static void put_face_sizes(arena_t *arena, json_t *json, const primitive_t *primitive)
{
    json_t *runs = json_put_array(arena, own_extras(arena, json), "faces");
    for (int first = 0, end = 0; first < primitive->face_count; first = end) {
        while (end < primitive->face_count && primitive->face_sizes[end] == primitive->face_sizes[first])
            end++;
        json_put_int(arena, runs, NULL, primitive->face_sizes[first]);
        json_put_int(arena, runs, NULL, end - first);
    }
}

static void put_primitive(const gltf_writer_t *writer, json_t *mesh, const primitive_t *primitive, int target_count)
{
    arena_t *arena = writer->arena;
    json_t *json =
        carry_element(arena, mesh, "primitives", NULL, primitive->source, "attributes indices material mode targets");
    put_attributes(writer, json_put_object(arena, json, "attributes"), primitive->attributes);
    const pack_use_t use =
        primitive->shape == SHAPE_TRIANGLES && !primitive->face_sizes ? PACK_TRIANGLES : PACK_INDICES;
    json_put_int(arena, json, "indices", packer_add_array(writer->packer, indices_of(writer, primitive), use));
    if (primitive->material >= 0)
        json_put_int(arena, json, "material", primitive->material);
    if (primitive->shape != SHAPE_TRIANGLES)
        json_put_int(arena, json, "mode", primitive->shape);
    for (int t = 0; t < target_count; t++)
        put_attributes(writer, json_put_object(arena, json_open_array(arena, json, "targets"), NULL),
                       primitive->targets[t]);
    if (primitive->face_sizes)
        put_face_sizes(arena, json, primitive);
}

void gltf_write_meshes(const gltf_writer_t *writer)
{
    for (int m = 0; m < writer->document->meshes.count; m++) {
        const mesh_t *mesh = &writer->document->meshes.items[m];
        json_t *json =
            carry_element(writer->arena, writer->root, "meshes", mesh->name, mesh->source, "name primitives weights");
        for (int p = 0; p < mesh->primitive_count; p++)
            put_primitive(writer, json, &mesh->primitives[p], mesh->target_count);
        if (mesh->morph_weights)
            json_put_floats(writer->arena, json, "weights", mesh->morph_weights, mesh->target_count);
    }
}
