#include "io/gltf/writer.h"

#include "base/text.h"
#include "io/textures.h"

static void put_map(arena_t *arena, json_t *holder, const material_t *material, map_kind_t kind)
{
    const map_t *map = &material->maps[kind];
    if (map->texture < 0)
        return;
    json_t *json = carry_object(arena, holder, GLTF_MAPS[kind], map->source, "index texCoord");
    json_put_int(arena, json, "index", map->texture);
    if (map->uv_set)
        json_put_int(arena, json, "texCoord", map->uv_set);
}

static void put_material(const gltf_writer_t *writer, const material_t *material)
{
    static const float ONES[4] = {1, 1, 1, 1}, ZEROS[3] = {0}, HALF = 0.5f;
    arena_t *arena = writer->arena;
    json_t *json = carry_element(arena, writer->root, "materials", material->name, material->source,
                                 "name pbrMetallicRoughness normalTexture occlusionTexture emissiveTexture "
                                 "emissiveFactor alphaMode alphaCutoff doubleSided");
    json_t *surface =
        carry_object(arena, json, "pbrMetallicRoughness", json_get(material->source, "pbrMetallicRoughness"),
                     "baseColorFactor baseColorTexture metallicFactor roughnessFactor metallicRoughnessTexture");
    put_unless_default(arena, surface, "baseColorFactor", material->color, ONES, 4);
    put_unless_default(arena, surface, "metallicFactor", &material->metallic, ONES, 1);
    put_unless_default(arena, surface, "roughnessFactor", &material->roughness, ONES, 1);
    put_unless_default(arena, json, "emissiveFactor", material->emissive, ZEROS, 3);
    for (map_kind_t kind = 0; kind < MAP_COUNT; kind++)
        put_map(arena, kind <= MAP_METALLIC_ROUGHNESS ? surface : json, material, kind);
    if (material->alpha != ALPHA_OPAQUE)
        json_put_string(arena, json, "alphaMode", GLTF_ALPHAS[material->alpha]);
    if (material->alpha == ALPHA_MASK)
        put_unless_default(arena, json, "alphaCutoff", &material->alpha_cutoff, &HALF, 1);
    if (material->double_sided)
        json_put_bool(arena, json, "doubleSided", true);
}

// An image is named where its bytes say that it belongs, wherever the source named it.
static void put_texture(const gltf_writer_t *writer, const texture_t *texture)
{
    arena_t *arena = writer->arena;
    const image_t *images = writer->document->images.items;
    json_t *json = carry_element(arena, writer->root, "textures", texture->name, texture->source, "name source");
    if (json_number(json_get(json, "sampler"), 0) < 0)
        json_remove(json, "sampler");
    json_t *extensions = json_open_object(arena, json, "extensions"), *holder = json;
    for (int i = 0; i < COUNT_OF(GLTF_IMAGE_KINDS); i++) {
        const gltf_image_kind_t kind = GLTF_IMAGE_KINDS[i];
        const int other = (int)json_number(json_get(json_get(extensions, kind.extension), "source"), -1);
        if (other < 0 || !text_equal(images[other].media_type, kind.media_type))
            json_remove(extensions, kind.extension);
        if (texture->image >= 0 && text_equal(images[texture->image].media_type, kind.media_type)) {
            holder = json_open_object(arena, extensions, kind.extension);
            json_put_bool(arena, writer->required, kind.extension, true);
        }
    }
    if (texture->image >= 0)
        json_put_int(arena, holder, "source", texture->image);
    if (!json_first(extensions).key)
        json_remove(json, "extensions");
}

static const char *image_extension(const image_t *image)
{
    static const char *const TYPES[] = {"image/jpeg", "image/webp", "image/ktx2", "image/avif", "image/vnd-ms.dds"};
    static const char *const EXTENSIONS[] = {".png", ".jpg", ".webp", ".ktx2", ".avif", ".dds"};
    return EXTENSIONS[1 + text_index(image->media_type, TYPES, COUNT_OF(TYPES))];
}

void gltf_write_materials(const gltf_writer_t *writer)
{
    const document_t *document = writer->document;
    for (int m = 0; m < document->materials.count; m++)
        put_material(writer, &document->materials.items[m]);
    for (int t = 0; t < document->textures.count; t++)
        put_texture(writer, &document->textures.items[t]);
    for (int i = 0; i < document->images.count; i++) {
        const image_t *image = &document->images.items[i];
        json_t *json = carry_element(writer->arena, writer->root, "images", image->name, image->source,
                                     "name uri bufferView mimeType");
        json_put_string(writer->arena, json, "mimeType", image->media_type);
        if (writer->beside)
            gltf_write_beside(writer, json, image_file_ending(writer->arena, document, i, image_extension(image)),
                              pieces_of(writer->arena, image->bytes));
        else
            json_put_int(writer->arena, json, "bufferView", packer_add_bytes(writer->packer, image->bytes));
    }
}
