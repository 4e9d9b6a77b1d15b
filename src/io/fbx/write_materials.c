// Materials as Phong ones, with metalness and roughness where Blender keeps them, and their images embedded.
#include "base/path.h"
#include "image/encoded.h"
#include "image/pixels.h"
#include "io/fbx/writer.h"

enum { GLTF_CLAMP_TO_EDGE = 33071 };

// What an image is embedded as. FBX has no way to name one channel, so roughness and metalness get an image each.
typedef enum { PART_WHOLE, PART_ROUGHNESS, PART_METALNESS, PART_COUNT } image_part_t; // as glTF's channels

typedef struct {
    fbx_id_t id; // 0 if the image could not be had
    const char *file;
} video_t;

struct fbx_video {
    video_t parts[PART_COUNT];
};

static plain_image_t one_channel(fbx_writer_t *writer, const image_t *image, int channel)
{
    const plain_image_t whole = writing_plain_image(writer->writing, image);
    if (!whole.bytes.size)
        return whole;
    arena_t *scratch = arena_open(writer->arena);
    const pixels_t pixels = pixels_decode(scratch, whole.bytes);
    plain_image_t grey = {.extension = ".png"};
    if (pixels.rgba) {
        for (size_t i = 0; i < (size_t)pixels.width * (size_t)pixels.height; i++)
            pixels.rgba[i] = pixels.rgba[4 * i + (size_t)channel];
        grey.bytes = image_encode_png(writer->arena, pixels.rgba, pixels.width, pixels.height, 1);
    } else {
        writing_drops(writer->writing, "a roughness and metalness texture that cannot be decoded");
    }
    arena_close(scratch);
    return grey;
}

// Importers unpack images into one folder and tell them apart by name, so each has its number.
static video_t write_video(fbx_writer_t *writer, int index, image_part_t part)
{
    static const char *const ENDINGS[PART_COUNT] = {"", "_roughness", "_metalness"};
    arena_t *arena = writer->arena;
    const image_t *image = &writer->document->images.items[index];
    const plain_image_t plain =
        part == PART_WHOLE ? writing_plain_image(writer->writing, image) : one_channel(writer, image, (int)part);
    if (!plain.bytes.size)
        return (video_t){0, ""};
    const char *stem = image->name && *image->name ? path_stem(arena, image->name) : "image";
    char *file = arena_format(arena, "%s_%d%s%s", stem, index, ENDINGS[part], plain.extension);
    path_make_safe(file);
    const fbx_written_t video =
        fbx_add_object(writer, "Video", image->name && !part ? image->name : file, "Video", "Clip");
    PUT(video.draft, "Type", as_text("Clip"));
    PUT_PROPERTY(PUT_GROUP(video.draft, "Properties70"), "Path", "KString", "", as_text(file));
    PUT(video.draft, "UseMipMap", as_int(0));
    PUT(video.draft, "Filename", as_text(file));
    PUT(video.draft, "RelativeFilename", as_text(file));
    PUT(video.draft, "Content", {FBX_RAW, .bytes = plain.bytes});
    return (video_t){video.id, file};
}

static video_t video_of(fbx_writer_t *writer, int image, image_part_t part)
{
    if (!writer->videos)
        writer->videos = NEW(writer->arena, struct fbx_video, writer->document->images.count);
    video_t *video = &writer->videos[image].parts[part];
    if (!video->file)
        *video = write_video(writer, image, part);
    return *video;
}

static void put_placement(fbx_writer_t *writer, fbx_draft_t *properties, const map_t *map)
{
    const json_t *transform = json_get(json_get(map->source, "extensions"), "KHR_texture_transform");
    const json_t *offset = json_get(transform, "offset"), *scale = json_get(transform, "scale");
    const double index = json_number(json_get(writer->document->textures.items[map->texture].source, "sampler"), -1);
    const json_t *samplers = json_get(writer->document->source, "samplers");
    const json_t *sampler = index >= 0 && index < json_count(samplers) ? json_at(samplers, (int)index) : NULL;
    const double scale_v = json_number(json_at(scale, 1), 1);
    PUT_PROPERTY(properties, "UVSet", "KString", "", as_text(fbx_uv_set_name(writer->arena, map->uv_set)));
    PUT_PROPERTY(properties, "UseMaterial", "bool", "", as_int(1));
    PUT_PROPERTY(properties, "WrapModeU", "enum", "",
                 as_int(json_number(json_get(sampler, "wrapS"), 0) == GLTF_CLAMP_TO_EDGE));
    PUT_PROPERTY(properties, "WrapModeV", "enum", "",
                 as_int(json_number(json_get(sampler, "wrapT"), 0) == GLTF_CLAMP_TO_EDGE));
    PUT_PROPERTY(properties, "Translation", "Vector", "A", as_real(json_number(json_at(offset, 0), 0)),
                 as_real(1 - scale_v - json_number(json_at(offset, 1), 0)), as_real(0));
    PUT_PROPERTY(properties, "Scaling", "Vector", "A", as_real(json_number(json_at(scale, 0), 1)), as_real(scale_v),
                 as_real(1));
    if (json_number(json_get(transform, "rotation"), 0) != 0)
        writing_drops(writer->writing, "the rotation of a glTF texture");
}

static void write_texture(fbx_writer_t *writer, const map_t *map, image_part_t part, fbx_id_t material,
                          const char *property)
{
    if (map->texture < 0)
        return;
    const int image = writer->document->textures.items[map->texture].image;
    if (image < 0) {
        writing_drops(writer->writing, "a texture that only a glTF extension names");
        return;
    }
    const video_t video = video_of(writer, image, part);
    if (!video.id)
        return;
    const fbx_written_t texture =
        fbx_add_object(writer, "Texture", path_stem(writer->arena, video.file), "Texture", "");
    PUT(texture.draft, "Type", as_text("TextureVideoClip"));
    PUT(texture.draft, "Version", as_int(202));
    PUT(texture.draft, "TextureName", texture.draft->record.values[1]);
    put_placement(writer, PUT_GROUP(texture.draft, "Properties70"), map);
    PUT(texture.draft, "FileName", as_text(video.file));
    PUT(texture.draft, "RelativeFilename", as_text(video.file));
    fbx_link(writer, video.id, texture.id, NULL);
    fbx_link(writer, texture.id, material, property);
}

static void put_color(fbx_draft_t *properties, const char *name, const float *color)
{
    PUT_PROPERTY(properties, name, "Color", "A", as_real(color[0]), as_real(color[1]), as_real(color[2]));
}

static void put_factors(fbx_draft_t *properties, const material_t *material)
{
    const float opacity = material->alpha == ALPHA_OPAQUE ? 1 : material->color[3];
    const float shininess = square(10 * (1 - material->roughness));
    const json_t *strength = json_get(json_get(material->source, "extensions"), "KHR_materials_emissive_strength");
    put_color(properties, "DiffuseColor", material->color);
    PUT_PROPERTY(properties, "DiffuseFactor", "Number", "A", as_real(1));
    put_color(properties, "AmbientColor", v3(0, 0, 0).at);
    put_color(properties, "EmissiveColor", material->emissive);
    PUT_PROPERTY(properties, "EmissiveFactor", "Number", "A",
                 as_real(json_number(json_get(strength, "emissiveStrength"), 1)));
    put_color(properties, "TransparentColor", (opacity < 1 ? v3(1, 1, 1) : v3(0, 0, 0)).at);
    PUT_PROPERTY(properties, "TransparencyFactor", "Number", "A", as_real(1 - opacity));
    PUT_PROPERTY(properties, "Opacity", "double", "", as_real(opacity));
    put_color(properties, "SpecularColor", v3(1, 1, 1).at);
    PUT_PROPERTY(properties, "SpecularFactor", "Number", "A", as_real(0.25));
    PUT_PROPERTY(properties, "Shininess", "double", "", as_real(shininess));
    PUT_PROPERTY(properties, "ShininessExponent", "Number", "A", as_real(shininess));
    put_color(properties, "ReflectionColor", material->color);
    PUT_PROPERTY(properties, "ReflectionFactor", "Number", "A", as_real(material->metallic));
    PUT_PROPERTY(properties, "BumpFactor", "double", "",
                 as_real(json_number(json_get(material->maps[MAP_NORMAL].source, "scale"), 1)));
}

static void report_losses(fbx_writer_t *writer, const material_t *material, const char *name)
{
    if (material->alpha == ALPHA_MASK)
        writing_drops(writer->writing, "the alpha cut-off of '%s', which is blended instead", name);
    for (json_member_t each = json_first(json_get(material->source, "extensions")); each.key; each = json_next(each))
        if (strcmp(each.key, "KHR_materials_emissive_strength") != 0)
            writing_drops(writer->writing, "the glTF extension %s", each.key);
}

fbx_id_t fbx_material_id(fbx_writer_t *writer, int material)
{
    if (writer->materials[material])
        return writer->materials[material];
    const material_t own = material < 0 ? material_plain("default") : writer->document->materials.items[material];
    const char *name = own.name && *own.name ? own.name : arena_format(writer->arena, "material_%d", material);
    const fbx_written_t written = fbx_add_object(writer, "Material", name, "Material", "");
    writer->materials[material] = written.id;
    PUT(written.draft, "Version", as_int(102));
    PUT(written.draft, "ShadingModel", as_text("phong"));
    PUT(written.draft, "MultiLayer", as_int(0));
    put_factors(PUT_GROUP(written.draft, "Properties70"), &own);
    write_texture(writer, &own.maps[MAP_COLOR], PART_WHOLE, written.id, "DiffuseColor");
    if (own.alpha != ALPHA_OPAQUE)
        write_texture(writer, &own.maps[MAP_COLOR], PART_WHOLE, written.id, "TransparentColor");
    write_texture(writer, &own.maps[MAP_NORMAL], PART_WHOLE, written.id, "NormalMap");
    write_texture(writer, &own.maps[MAP_EMISSIVE], PART_WHOLE, written.id, "EmissiveColor");
    write_texture(writer, &own.maps[MAP_OCCLUSION], PART_WHOLE, written.id, "AmbientColor");
    write_texture(writer, &own.maps[MAP_METALLIC_ROUGHNESS], PART_ROUGHNESS, written.id, "ShininessExponent");
    if (own.metallic > 0)
        write_texture(writer, &own.maps[MAP_METALLIC_ROUGHNESS], PART_METALNESS, written.id, "ReflectionFactor");
    report_losses(writer, &own, name);
    return written.id;
}
