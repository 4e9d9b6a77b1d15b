#include "io/gltf/reader.h"

#include "base/text.h"
#include "image/encoded.h"

static image_t read_image(gltf_reader_t *reader, element_t element)
{
    image_t image = {.name = element_name(element), .source = element.json};
    const char *uri = json_string(json_get(element.json, "uri"), NULL);
    const char *declared = json_string(json_get(element.json, "mimeType"), "image/png");
    const int view = element_index(element, "bufferView", "bufferViews", -1);
    bytes_t bytes = {0};
    if (view >= 0)
        bytes = gltf_view(reader, view);
    else if (uri)
        bytes = gltf_uri(reader, element, uri);
    reading_unpack(reader->reading, bytes.size);
    const bool embedded = view >= 0 || !uri || text_starts_with(uri, "data:");
    const bool core = text_equal(declared, "image/png") || text_equal(declared, "image/jpeg");
    if (embedded && !core && reader->document->foreign.extension && bytes.size && !image_media_type(bytes)) {
        image.bytes = bytes; // in an encoding that the unknown extension may define
        image.media_type = declared;
        return image;
    }
    const char *label = embedded ? arena_format(reader->arena, "images[%d]", element.index) : uri;
    reading_set_image(reader->reading, &image, bytes, label);
    if (image.missing && !image.name && !embedded)
        image.name = uri;
    return image;
}

// Takes the core image, unless only an extension's is there.
static texture_t read_texture(const document_t *document, element_t element)
{
    element_index(element, "sampler", "samplers", -1);
    int image = element_index(element, "source", "images", -1);
    for (int i = 0; i < COUNT_OF(GLTF_IMAGE_KINDS); i++) {
        const int other =
            element_index(element_extension(element, GLTF_IMAGE_KINDS[i].extension), "source", "images", -1);
        if (other >= 0 && (image < 0 || document->images.items[image].missing))
            image = other;
    }
    return (texture_t){.name = element_name(element), .image = image, .source = element.json};
}

static material_t read_material(element_t element)
{
    enum { LAST_UV_SET = 15 };
    material_t material = material_plain(element_name(element));
    const element_t surface = element_field(element, "pbrMetallicRoughness");
    material.source = element.json;
    material.metallic = 1;
    element_floats(surface, "baseColorFactor", material.color,
                   json_count(json_get(surface.json, "baseColorFactor")) == 3 ? 3 : 4);
    element_float(surface, "metallicFactor", &material.metallic);
    element_float(surface, "roughnessFactor", &material.roughness);
    element_floats(element, "emissiveFactor", material.emissive, 3);
    element_float(element, "alphaCutoff", &material.alpha_cutoff);
    const int alpha = text_index(json_string(json_get(element.json, "alphaMode"), NULL), GLTF_ALPHAS, ALPHA_BLEND + 1);
    material.alpha = alpha < 0 ? ALPHA_OPAQUE : (alpha_t)alpha;
    material.double_sided = json_boolean(json_get(element.json, "doubleSided"), false);
    for (map_kind_t kind = 0; kind < MAP_COUNT; kind++) {
        const element_t map = element_field(kind <= MAP_METALLIC_ROUGHNESS ? surface : element, GLTF_MAPS[kind]);
        material.maps[kind] = (map_t){.texture = element_index(map, "index", "textures", -1),
                                      .uv_set = (int)element_whole(map, "texCoord", LAST_UV_SET, 0),
                                      .source = map.json};
    }
    return material;
}

void gltf_read_materials(gltf_reader_t *reader)
{
    document_t *document = reader->document;
    const element_t top = reader->top;
    for (int i = 0; i < element_list_count(top, "images"); i++)
        PUSH(reader->arena, document->images, read_image(reader, element_in(top, "images", i)));
    for (int i = 0; i < element_list_count(top, "textures"); i++)
        PUSH(reader->arena, document->textures, read_texture(document, element_in(top, "textures", i)));
    for (int i = 0; i < element_list_count(top, "materials"); i++)
        PUSH(reader->arena, document->materials, read_material(element_in(top, "materials", i)));
}
