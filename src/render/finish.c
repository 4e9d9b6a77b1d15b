#include "render/finish.h"

enum { GL_NEAREST = 9728, GL_CLAMP_TO_EDGE = 33071, GL_MIRRORED_REPEAT = 33648 };
static const vec3 CLAY = {{0.42f, 0.39f, 0.36f}};
static const float CLAY_ROUGHNESS = 0.55f;
static const float GLASS_OPACITY = 0.25f; // what a material that transmits all light is drawn with

typedef struct {
    arena_t *arena;
    const document_t *document;
    const gamma_t *gamma;
    bool *tried;              // one an image
    pixels_t *decoded;        // likewise
    const mipmap_t **mipmaps; // two an image: as data, and as colours
} library_t;

finish_t finish_plain(vec3 color)
{
    return (finish_t){.color = {color.x, color.y, color.z, 1}, .roughness = CLAY_ROUGHNESS};
}

static const json_t *extension(const json_t *source, const char *name)
{
    return json_get(json_get(source, "extensions"), name);
}

static float number_or(const json_t *value, float fallback)
{
    const double number = json_number(value, fallback);
    return fabs(number) < 1e9 ? (float)number : fallback;
}

static const mipmap_t *mipmap_for(library_t *library, const texture_t *texture, bool is_color)
{
    const json_t *packed = json_get(extension(texture->source, "KHR_texture_basisu"), "source");
    const int fallback = texture->image >= 0 ? texture->image : (int)number_or(packed, -1);
    const int image =
        (int)number_or(json_get(extension(texture->source, "EXT_texture_webp"), "source"), (float)fallback);
    if (image < 0 || image >= library->document->images.count)
        return NULL;
    checkpoint(arena_context(library->arena), "decoding", (double)image / library->document->images.count);
    pixels_t *pixels = &library->decoded[image];
    const mipmap_t **mipmap = &library->mipmaps[2 * image + is_color];
    if (!library->tried[image])
        *pixels = pixels_decode(library->arena, library->document->images.items[image].bytes);
    library->tried[image] = true;
    if (pixels->rgba && !*mipmap && !library->document->images.items[image].missing)
        *mipmap = mipmap_create(library->arena, *pixels, is_color ? library->gamma : NULL);
    return *mipmap;
}

static sampler_t sampler_for(const document_t *document, const texture_t *texture)
{
    const int index = (int)number_or(json_get(texture->source, "sampler"), -1);
    const json_t *source = index < 0 ? NULL : json_at(json_get(document->source, "samplers"), index);
    sampler_t sampler = {.blocky = (int)number_or(json_get(source, "magFilter"), 0) == GL_NEAREST};
    for (int axis = 0; axis < 2; axis++) {
        const int wrap = (int)number_or(json_get(source, axis ? "wrapT" : "wrapS"), 0);
        if (wrap == GL_CLAMP_TO_EDGE || wrap == GL_MIRRORED_REPEAT)
            sampler.wrap[axis] = wrap == GL_CLAMP_TO_EDGE ? WRAP_CLAMP : WRAP_MIRROR;
    }
    return sampler;
}

static finish_map_t map_for(library_t *library, const map_t *map, map_kind_t kind)
{
    if (map->texture < 0 || map->texture >= library->document->textures.count)
        return (finish_map_t){0};
    const texture_t *texture = &library->document->textures.items[map->texture];
    const json_t *moved = extension(map->source, "KHR_texture_transform");
    const json_t *offset = json_get(moved, "offset"), *scale = json_get(moved, "scale");
    const float angle = number_or(json_get(moved, "rotation"), 0), cosine = cosf(angle), sine = sinf(angle);
    const float wide = number_or(json_at(scale, 0), 1), tall = number_or(json_at(scale, 1), 1);
    return (finish_map_t){.image = mipmap_for(library, texture, kind == MAP_COLOR || kind == MAP_EMISSIVE),
                          .sampler = sampler_for(library->document, texture),
                          .uv_set = (int)number_or(json_get(moved, "texCoord"), (float)map->uv_set),
                          .transform = {{cosine * wide, sine * tall, number_or(json_at(offset, 0), 0)},
                                        {-sine * wide, cosine * tall, number_or(json_at(offset, 1), 0)}},
                          .strength = number_or(json_get(map->source, kind == MAP_NORMAL ? "scale" : "strength"), 1)};
}

// Of the older model, only the diffuse colour is taken.
static void read_specular_glossiness(library_t *library, const json_t *source, finish_t *finish)
{
    const json_t *texture = json_get(source, "diffuseTexture");
    const map_t map = {(int)number_or(json_get(texture, "index"), -1), (int)number_or(json_get(texture, "texCoord"), 0),
                       texture};
    finish->maps[MAP_COLOR] = map_for(library, &map, MAP_COLOR);
    finish->metallic = 0;
    finish->roughness = CLAY_ROUGHNESS;
    for (int c = 0; c < 4; c++)
        finish->color[c] = number_or(json_at(json_get(source, "diffuseFactor"), c), 1);
}

static finish_t finish_for(library_t *library, const material_t *material)
{
    const json_t *source = material->source, *older = extension(source, "KHR_materials_pbrSpecularGlossiness");
    const float glow = number_or(json_get(extension(source, "KHR_materials_emissive_strength"), "emissiveStrength"), 1);
    const float clear = number_or(json_get(extension(source, "KHR_materials_transmission"), "transmissionFactor"), 0);
    finish_t finish = {.color = {material->color[0], material->color[1], material->color[2], material->color[3]},
                       .emissive =
                           v3_scale(v3(material->emissive[0], material->emissive[1], material->emissive[2]), glow),
                       .metallic = material->metallic,
                       .roughness = material->roughness,
                       .alpha_cutoff = material->alpha_cutoff,
                       .alpha = material->alpha,
                       .double_sided = material->double_sided,
                       .unlit = extension(source, "KHR_materials_unlit") != NULL};
    for (int m = 0; m < MAP_COUNT; m++)
        finish.maps[m] = map_for(library, &material->maps[m], (map_kind_t)m);
    if (older && !finish.maps[MAP_COLOR].image)
        read_specular_glossiness(library, older, &finish);
    if (clear > 0) {
        finish.alpha = ALPHA_BLEND;
        finish.color[3] *= lerp(1, GLASS_OPACITY, lesser(clear, 1));
    }
    return finish;
}

const finish_t *finishes_of(arena_t *arena, const document_t *document, const gamma_t *gamma, bool textured,
                            int *undecoded)
{
    library_t library = {arena,
                         document,
                         gamma,
                         NEW(arena, bool, document->images.count),
                         NEW(arena, pixels_t, document->images.count),
                         NEW(arena, const mipmap_t *, 2 * document->images.count)};
    finish_t *finishes = NEW(arena, finish_t, document->materials.count + 1);
    finishes[0] = finish_plain(CLAY);
    finishes[0].is_clay = true;
    for (int m = 0; m < document->materials.count; m++) {
        const material_t *material = &document->materials.items[m];
        finishes[m + 1] = textured ? finish_for(&library, material) : finishes[0];
        finishes[m + 1].double_sided = material->double_sided;
    }
    for (int i = 0; i < document->images.count; i++)
        *undecoded += library.tried[i] && !library.decoded[i].rgba;
    return finishes;
}
