#include "io/fbx/read_textures.h"

#include "base/path.h"
#include "base/text.h"

enum { GLTF_REPEAT = 10497, GLTF_CLAMP = 33071 };

// A layered texture, or one of 3ds Max's wrappers such as Normal Bump, stands for the first texture in it.
const fbx_object_t *fbx_texture_on(const fbx_reader_t *reader, const fbx_object_t *material, const char *property)
{
    for (int i = 0; i < material->inputs.count; i++) {
        const fbx_link_t link = material->inputs.items[i];
        const bool layered = fbx_is(link.object, "LayeredTexture", NULL);
        if (!text_equal(link.property, property) || !(layered || fbx_is(link.object, "Texture", NULL)))
            continue;
        if (layered && link.object->inputs.count > 1)
            fbx_drops(reader, "all but the first layer of the texture \"%s\"", link.object->name);
        const fbx_object_t *inner = fbx_input(link.object, "Texture", NULL);
        return inner || layered ? inner : link.object;
    }
    return NULL;
}

// Raw in a binary file; in text, one or more strings of base 64.
static bytes_t content_of(const fbx_reader_t *reader, const fbx_object_t *video)
{
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const fbx_record_t *content = video ? fbx_child(video->record, "Content") : NULL;
    size_t most = 0, size = 0;
    for (int i = 0; content && i < content->value_count; i++)
        most += fbx_bytes(content, i).size;
    if (!most)
        return (bytes_t){0};
    if (content->values[0].type == FBX_RAW)
        return content->values[0].bytes;
    reading_unpack(reader->reading, most);
    uint8_t *data = NEW(reader->arena, uint8_t, most);
    uint32_t bits = 0, held = 0;
    for (int i = 0; i < content->value_count; i++) {
        const bytes_t text = fbx_bytes(content, i);
        for (size_t at = 0; at < text.size; at++) {
            const char *digit = memchr(DIGITS, text.data[at], sizeof DIGITS - 1);
            held = text.data[at] == '=' ? 0 : held;
            if (!digit)
                continue;
            bits = (bits & 0xFFU) << 6U | (uint32_t)(digit - DIGITS);
            held += 6;
            if (held >= 8)
                data[size++] = (uint8_t)(bits >> (held -= 8));
        }
    }
    return (bytes_t){data, size};
}

static const char *file_of(const fbx_reader_t *reader, const fbx_object_t *object, bool relative)
{
    const fbx_record_t *record = object ? object->record : NULL;
    const fbx_record_t *name = fbx_child(record, relative ? "RelativeFilename" : "FileName");
    return fbx_text(reader->scratch, name ? name : fbx_child(record, "Filename"), 0);
}

// Of the videos that name one file, only one holds it.
static bytes_t embedded_file(const fbx_reader_t *reader, const fbx_object_t *video, const char *file)
{
    bytes_t bytes = content_of(reader, video);
    for (int i = 0; !bytes.size && *file && i < reader->objects.count; i++) {
        const fbx_object_t *other = &reader->objects.items[i];
        if (fbx_is(other, "Video", NULL) && fbx_says(fbx_child(other->record, "RelativeFilename"), 0, file))
            bytes = content_of(reader, other);
    }
    return bytes;
}

// Autodesk's programs keep textures in a folder named after the model.
static bytes_t external_file(const fbx_reader_t *reader, const char *file, const char *absolute, const char *name)
{
    reading_t *reading = reader->reading;
    const char *const places[] = {
        file, absolute, arena_format(reader->scratch, "%s.fbm/%s", path_stem(reader->scratch, reading->path), name),
        arena_format(reader->scratch, "textures/%s", name)};
    for (int i = 0; *name && i < COUNT_OF(places); i++) {
        const char *found = *places[i] ? reading_find(reading, reading->path, places[i]) : NULL;
        if (found)
            return reading_load(reading, found);
    }
    return (bytes_t){0};
}

image_t fbx_image_of(fbx_reader_t *reader, const fbx_object_t *texture)
{
    if (!texture)
        return (image_t){0};
    const fbx_object_t *video = fbx_input(texture, "Video", NULL);
    const char *const names[] = {file_of(reader, texture, true), file_of(reader, video, true),
                                 file_of(reader, texture, false), file_of(reader, video, false)};
    const char *file = "", *name;
    for (int i = 0; !*file && i < COUNT_OF(names); i++)
        file = names[i];
    for (name = file + strlen(file); name > file && name[-1] != '/' && name[-1] != '\\';)
        name--;
    const bool holds = video && fbx_bytes(fbx_child(video->record, "Content"), 0).size;
    const char *key = holds ? arena_format(reader->scratch, "video %lld", (long long)video->id) : file;
    const int known = (int)json_number(json_get(reader->image_numbers, key), -1);
    if (known >= 0)
        return reader->images.items[known];
    bytes_t bytes = embedded_file(reader, video, file);
    image_t image = {.name = *name ? path_stem(reader->arena, name) : texture->name};
    reading_set_image(reader->reading, &image, bytes.size ? bytes : external_file(reader, file, names[2], name),
                      *file ? file : texture->name);
    image = image.missing ? (image_t){0} : image;
    json_put_int(reader->scratch, reader->image_numbers, key, reader->images.count);
    PUSH(reader->scratch, reader->images, image);
    return image;
}

static int uv_set_of(const fbx_reader_t *reader, const fbx_object_t *texture, const fbx_object_t *geometry)
{
    const char *name = fbx_text(reader->scratch, fbx_property(texture, "UVSet"), FBX_PROPERTY_VALUE);
    int set = 0;
    for (const fbx_record_t *element = fbx_first(geometry->record); element; element = element->next) {
        if (!text_equal(element->name, "LayerElementUV") || !fbx_array(element, "UV").count)
            continue;
        if (fbx_says(fbx_child(element, "Name"), 0, name))
            return set;
        set++;
    }
    return 0;
}

// The transform is given for UVs that start at the bottom, and glTF's start at the top.
static const json_t *uv_transform_of(arena_t *arena, const fbx_object_t *texture)
{
    const vec3 move = fbx_property_vector(texture, "Translation", 0),
               scale = fbx_property_vector(texture, "Scaling", 1);
    const float angle = fbx_property_vector(texture, "Rotation", 0).z * PI / 180;
    if (move.x == 0 && move.y == 0 && scale.x == 1 && scale.y == 1 && angle == 0)
        return NULL;
    json_t *source = json_new_object(arena);
    json_t *transform = json_put_object(arena, json_put_object(arena, source, "extensions"), "KHR_texture_transform");
    const float offset[2] = {move.x - scale.y * sinf(angle), 1 - move.y - scale.y * cosf(angle)};
    json_put_floats(arena, transform, "offset", offset, 2);
    json_put_floats(arena, transform, "scale", scale.at, 2);
    if (angle != 0)
        json_put_float(arena, transform, "rotation", angle);
    return source;
}

// NULL for a texture that repeats both ways.
static const json_t *wrapping_of(const fbx_reader_t *reader, const fbx_object_t *texture)
{
    arena_t *arena = reader->arena;
    const bool u = fbx_property_integer(texture, "WrapModeU", 0), v = fbx_property_integer(texture, "WrapModeV", 0);
    if (!u && !v)
        return NULL;
    json_t *root = json_copy_object(arena, reader->document->source), *source = json_new_object(arena);
    json_t *samplers = json_open_array(arena, root, "samplers");
    json_put_int(arena, source, "sampler", json_count(samplers));
    json_t *sampler = json_put_object(arena, samplers, NULL);
    json_put_int(arena, sampler, "wrapS", u ? GLTF_CLAMP : GLTF_REPEAT);
    json_put_int(arena, sampler, "wrapT", v ? GLTF_CLAMP : GLTF_REPEAT);
    reader->document->source = root;
    return source;
}

map_t fbx_map(fbx_reader_t *reader, image_t image, const fbx_object_t *texture, const fbx_object_t *geometry)
{
    document_t *document = reader->document;
    if (!image.bytes.size)
        return (map_t){.texture = -1};
    int index = 0;
    while (index < document->images.count && document->images.items[index].bytes.data != image.bytes.data)
        index++;
    if (index == document->images.count)
        PUSH(reader->arena, document->images, image);
    PUSH(reader->arena, document->textures, {texture->name, index, wrapping_of(reader, texture)});
    return (map_t){document->textures.count - 1, uv_set_of(reader, texture, geometry),
                   uv_transform_of(reader->arena, texture)};
}
