// Brings each program's shaders to the metallic-roughness model.
#include "io/fbx/read_textures.h"

#include "base/text.h"
#include "image/pixels.h"

typedef enum { COLOR, METALLIC, ROUGHNESS, NORMAL, OCCLUSION, EMISSIVE, OPACITY, SLOT_COUNT } slot_t;

// The names of properties, any of which may be NULL.
typedef struct {
    const char *value, *factor;
    const char *maps[2];
} slot_names_t;

// A shader is known by its colour's property. The last is Phong and Lambert, which every material has.
static const slot_names_t SHADERS[][SLOT_COUNT] = {
    {
        // Maya's Stingray PBS
        [COLOR] = {"Maya|base_color", .maps = {"Maya|TEX_color_map"}},
        [METALLIC] = {"Maya|metallic", .maps = {"Maya|TEX_metallic_map"}},
        [ROUGHNESS] = {"Maya|roughness", .maps = {"Maya|TEX_roughness_map"}},
        [NORMAL] = {.maps = {"Maya|TEX_normal_map"}},
        [OCCLUSION] = {.maps = {"Maya|TEX_ao_map"}},
        [EMISSIVE] = {"Maya|emissive", "Maya|emissive_intensity", {"Maya|TEX_emissive_map"}},
        [OPACITY] = {.value = "Maya|opacity"},
    },
    {
        // Standard Surface
        [COLOR] = {"Maya|baseColor", "Maya|base", {"Maya|baseColor"}},
        [METALLIC] = {"Maya|metalness", .maps = {"Maya|metalness"}},
        [ROUGHNESS] = {"Maya|specularRoughness", .maps = {"Maya|specularRoughness"}},
        [NORMAL] = {.maps = {"Maya|normalCamera"}},
        [EMISSIVE] = {"Maya|emissionColor", "Maya|emission", {"Maya|emissionColor"}},
        [OPACITY] = {"Maya|opacity", .maps = {"Maya|opacity"}},
    },
    {
        // 3ds Max's Physical Material
        [COLOR] = {"3dsMax|Parameters|base_color",
                   "3dsMax|Parameters|base_weight",
                   {"3dsMax|Parameters|base_color_map"}},
        [METALLIC] = {"3dsMax|Parameters|metalness", .maps = {"3dsMax|Parameters|metalness_map"}},
        [ROUGHNESS] = {"3dsMax|Parameters|roughness", .maps = {"3dsMax|Parameters|roughness_map"}},
        [NORMAL] = {.maps = {"3dsMax|Parameters|bump_map"}},
        [EMISSIVE] = {"3dsMax|Parameters|emit_color",
                      "3dsMax|Parameters|emission",
                      {"3dsMax|Parameters|emit_color_map"}},
        [OPACITY] = {.maps = {"3dsMax|Parameters|cutout_map"}},
    },
    {
        // 3ds Max's PBR Material
        [COLOR] = {"3dsMax|main|basecolor", .maps = {"3dsMax|main|base_color_map"}},
        [METALLIC] = {"3dsMax|main|metalness", .maps = {"3dsMax|main|metalness_map"}},
        [ROUGHNESS] = {"3dsMax|main|roughness", .maps = {"3dsMax|main|roughness_map"}},
        [NORMAL] = {.maps = {"3dsMax|main|norm_map"}},
        [OCCLUSION] = {.maps = {"3dsMax|main|ao_map"}},
        [EMISSIVE] = {"3dsMax|main|emit_color", .maps = {"3dsMax|main|emit_color_map"}},
        [OPACITY] = {.maps = {"3dsMax|main|opacity_map"}},
    },
    {
        [COLOR] = {"DiffuseColor", "DiffuseFactor", {"DiffuseColor"}},
        [METALLIC] = {"ReflectionFactor", .maps = {"ReflectionFactor"}},
        [ROUGHNESS] = {.maps = {"ShininessExponent", "Shininess"}},
        [NORMAL] = {.maps = {"NormalMap", "Bump"}},
        [EMISSIVE] = {"EmissiveColor", "EmissiveFactor", {"EmissiveColor", "EmissiveFactor"}},
        [OPACITY] = {.maps = {"TransparentColor", "TransparencyFactor"}},
    },
};
enum { PHONG = COUNT_OF(SHADERS) - 1 };

typedef struct {
    fbx_reader_t *reader;
    const fbx_object_t *object;
    slot_names_t names[SLOT_COUNT];
    const fbx_object_t *textures[SLOT_COUNT];
    image_t images[SLOT_COUNT];
    bool ours;          // Sinew wrote it, so its values multiply its textures
    bool phong, glossy; // glossy: its roughness runs the other way
} shading_t;

// A map may stay connected while its switch is off: Maya|use_ao_map for Maya|TEX_ao_map, and NAME_on in 3ds Max.
static bool is_switched_off(const fbx_reader_t *reader, const fbx_object_t *object, const char *map)
{
    static const char STINGRAY[] = "Maya|TEX_";
    const char *name = text_starts_with(map, STINGRAY)
                           ? arena_format(reader->scratch, "Maya|use_%s", map + strlen(STINGRAY))
                           : arena_format(reader->scratch, "%s_on", map);
    return fbx_property_number(object, name, 1) == 0;
}

// Blender keeps metalness and roughness in Phong's reflection and shininess. From other programs, those mean what they
// say.
static shading_t shading_of(fbx_reader_t *reader, const fbx_object_t *object)
{
    int shader = 0;
    while (shader < PHONG && !fbx_own_property(object, SHADERS[shader][COLOR].value))
        shader++;
    shading_t shading = {reader, object, .ours = text_equal(reader->creator, "Sinew"), .phong = shader == PHONG,
                         .glossy = fbx_property_integer(object, "3dsMax|Parameters|roughness_inv", 0) ||
                                   fbx_property_integer(object, "3dsMax|main|useGlossiness", 0) == 1};
    memcpy(shading.names, SHADERS[shader], sizeof shading.names);
    if (shading.phong && !strstr(reader->creator, "Blender") && !shading.ours) {
        shading.names[METALLIC] = (slot_names_t){0};
        shading.glossy = true;
    }
    if (shading.ours)
        shading.names[OCCLUSION].maps[0] = "AmbientColor";
    for (slot_t slot = 0; slot < SLOT_COUNT; slot++) {
        for (int i = 0; i < 2 && !shading.textures[slot]; i++)
            if (shading.names[slot].maps[i] && !is_switched_off(reader, object, shading.names[slot].maps[i]))
                shading.textures[slot] = fbx_texture_on(reader, object, shading.names[slot].maps[i]);
        shading.images[slot] = fbx_image_of(reader, shading.textures[slot]);
    }
    return shading;
}

static void report_unused(const shading_t *shading)
{
    for (int i = 0; i < shading->object->inputs.count; i++) {
        const fbx_link_t link = shading->object->inputs.items[i];
        const fbx_object_t *texture = fbx_texture_on(shading->reader, shading->object, link.property);
        bool used = !texture;
        for (slot_t slot = 0; slot < SLOT_COUNT; slot++)
            used |= texture == shading->textures[slot];
        if (!used)
            fbx_drops(shading->reader, "the %s texture of \"%s\"", link.property, shading->object->name);
    }
}

// A texture takes the place of its value, which exporters leave at grey or black.
static bool is_replaced(const shading_t *shading, slot_t slot)
{
    return shading->images[slot].bytes.size && !shading->ours;
}

static vec3 value_of(const shading_t *shading, slot_t slot, float fallback)
{
    if (is_replaced(shading, slot))
        return v3(1, 1, 1);
    return v3_scale(fbx_property_vector(shading->object, shading->names[slot].value, fallback),
                    (float)fbx_property_number(shading->object, shading->names[slot].factor, 1));
}

static float roughness_of(const shading_t *shading)
{
    if (is_replaced(shading, ROUGHNESS))
        return 1;
    if (!shading->phong)
        return fabsf((float)shading->glossy - value_of(shading, ROUGHNESS, 0.5f).x);
    const fbx_record_t *own = fbx_own_property(shading->object, "Shininess");
    const double shininess =
        fbx_number(own, FBX_PROPERTY_VALUE, fbx_property_number(shading->object, "ShininessExponent", 0));
    const bool matt = fbx_says(fbx_child(shading->object->record, "ShadingModel"), 0, "lambert");
    return matt ? 1 : 1 - sqrtf(clamp((float)shininess, 0, 100)) / 10;
}

// Exporters disagree on Phong's transparency, and one that comes out wholly invisible was meant to be opaque.
static float opacity_of(const shading_t *shading)
{
    const fbx_object_t *object = shading->object;
    if (!shading->phong || is_replaced(shading, OPACITY))
        return value_of(shading, OPACITY, 1).x *
               (1 - (float)fbx_property_number(object, "3dsMax|Parameters|transparency", 0));
    const vec3 tint = fbx_property_vector(object, "TransparentColor", 0);
    double clear = fbx_property_number(object, "TransparencyFactor", 0);
    clear *= shading->glossy ? (tint.x + tint.y + tint.z) / 3 : 1;
    return (float)fbx_number(fbx_own_property(object, "Opacity"), FBX_PROPERTY_VALUE, clear < 1 ? 1 - clear : 1);
}

static pixels_t decode(arena_t *arena, const shading_t *shading, slot_t slot)
{
    int width, height;
    if (!shading->images[slot].bytes.size || !image_measure(shading->images[slot].bytes, &width, &height))
        return (pixels_t){0};
    reading_unpack(shading->reader->reading, (size_t)width * (size_t)height);
    return pixels_decode(arena, shading->images[slot].bytes);
}

static bool has_alpha(const pixels_t *pixels)
{
    for (size_t i = 0; pixels->rgba && i < (size_t)pixels->width * (size_t)pixels->height; i++)
        if (pixels->rgba[4 * i + 3] < UINT8_MAX)
            return true;
    return false;
}

static void copy_channel(arena_t *arena, pixels_t from, size_t channel, const pixels_t *to, size_t to_channel,
                         bool inverted)
{
    if (from.rgba && (from.width != to->width || from.height != to->height))
        from = pixels_resize(arena, &from, to->width, to->height, false);
    for (size_t i = 0; i < (size_t)to->width * (size_t)to->height; i++) {
        const uint8_t value = from.rgba ? from.rgba[4 * i + channel] : UINT8_MAX;
        to->rgba[4 * i + to_channel] = inverted && from.rgba ? UINT8_MAX - value : value;
    }
}

// glTF has colour and opacity in one image, and roughness and metalness in another.
static image_t merge_images(const shading_t *shading, slot_t first, slot_t second)
{
    arena_t *arena = shading->reader->arena, *scratch = arena_open(arena);
    const pixels_t a = decode(scratch, shading, first), b = decode(scratch, shading, second), none = {0};
    const pixels_t *larger = b.rgba && (!a.rgba || b.width > a.width) ? &b : &a;
    image_t image = shading->images[first];
    if (larger->rgba) {
        const pixels_t merged = pixels_create(scratch, larger->width, larger->height);
        if (first == COLOR) {
            for (size_t i = 0; i < 3; i++)
                copy_channel(scratch, a, i, &merged, i, false);
            copy_channel(scratch, b, has_alpha(&b) ? 3 : 0, &merged, 3, false);
        } else {
            copy_channel(scratch, none, 0, &merged, 0, false);
            copy_channel(scratch, a, 1, &merged, 1, shading->glossy);
            copy_channel(scratch, b, 2, &merged, 2, false);
            copy_channel(scratch, none, 0, &merged, 3, false);
        }
        image = (image_t){shading->images[larger == &a ? first : second].name, "image/png",
                          .bytes = pixels_to_png(arena, &merged)};
    }
    arena_close(scratch);
    return image;
}

static map_t paired_map(const shading_t *shading, slot_t first, slot_t second, const fbx_object_t *geometry)
{
    const bytes_t a = shading->images[first].bytes, b = shading->images[second].bytes;
    const bool ready = first == COLOR ? !b.size || a.data == b.data : a.data == b.data && !shading->glossy;
    return fbx_map(shading->reader, ready ? shading->images[first] : merge_images(shading, first, second),
                   shading->textures[a.size ? first : second], geometry);
}

int fbx_material(fbx_reader_t *reader, fbx_object_t *material, const fbx_object_t *geometry)
{
    if (material->made)
        return material->made - 1;
    const shading_t shading = shading_of(reader, material);
    material_t made = material_plain(material->name);
    memcpy(made.color, value_of(&shading, COLOR, 0.8f).at, sizeof(vec3));
    memcpy(made.emissive, value_of(&shading, EMISSIVE, 0).at, sizeof(vec3));
    made.color[3] = opacity_of(&shading);
    made.metallic = value_of(&shading, METALLIC, 0).x;
    made.roughness = roughness_of(&shading);
    made.alpha = made.color[3] < 1 || shading.images[OPACITY].bytes.size ? ALPHA_BLEND : ALPHA_OPAQUE;
    made.maps[MAP_COLOR] = paired_map(&shading, COLOR, OPACITY, geometry);
    made.maps[MAP_METALLIC_ROUGHNESS] = paired_map(&shading, ROUGHNESS, METALLIC, geometry);
    made.maps[MAP_NORMAL] = fbx_map(reader, shading.images[NORMAL], shading.textures[NORMAL], geometry);
    made.maps[MAP_OCCLUSION] = fbx_map(reader, shading.images[OCCLUSION], shading.textures[OCCLUSION], geometry);
    made.maps[MAP_EMISSIVE] = fbx_map(reader, shading.images[EMISSIVE], shading.textures[EMISSIVE], geometry);
    report_unused(&shading);
    PUSH(reader->arena, reader->document->materials, made);
    material->made = reader->document->materials.count;
    return material->made - 1;
}
