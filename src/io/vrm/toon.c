// MToon materials. 0.x lists them apart, as the properties of a Unity shader, with colours in sRGB.
#include "io/vrm/avatar.h"

#include "image/pixels.h"

#define MTOON "VRMC_materials_mtoon"
enum { QUEUE_OPAQUE = 2000, QUEUE_MASK = 2450, QUEUE_DEPTH = 2501, QUEUE_BLEND = 3000, QUEUE_END = 5001 };

static const struct {
    const char *now, *old;
    float factor, fallback; // now = factor * old; the fallback is 1.0's
} NUMBERS[] = {
    {"rimLightingMixFactor", "_RimLightingMix", 1, 1},
    {"parametricRimFresnelPowerFactor", "_RimFresnelPower", 1, 5},
    {"parametricRimLiftFactor", "_RimLift", 1, 0},
    {"outlineWidthFactor", "_OutlineWidth", 0.01f, 0},
    {"outlineLightingMixFactor", "_OutlineLightingMix", 1, 1},
    {"uvAnimationScrollXSpeedFactor", "_UvAnimScrollX", 1, 0},
    {"uvAnimationScrollYSpeedFactor", "_UvAnimScrollY", -1, 0},
    {"uvAnimationRotationSpeedFactor", "_UvAnimRotation", 2 * (float)M_PI, 0},
};
static const word_t COLORS[] = {{"shadeColorFactor", "_ShadeColor"},
                                {"parametricRimColorFactor", "_RimColor"},
                                {"outlineColorFactor", "_OutlineColor"},
                                {0}};
static const word_t TEXTURES[] = {{"shadeMultiplyTexture", "_ShadeTexture"},
                                  {"matcapTexture", "_SphereAdd"},
                                  {"rimMultiplyTexture", "_RimTexture"},
                                  {"outlineWidthMultiplyTexture", "_OutlineWidthTexture"},
                                  {"uvAnimationMaskTexture", "_UvAnimMaskTexture"},
                                  {0}};
static const char *const MAPS[MAP_COUNT] = {
    [MAP_COLOR] = "_MainTex", [MAP_NORMAL] = "_BumpMap", [MAP_EMISSIVE] = "_EmissionMap"};
static const char *const OUTLINES[] = {"none", "worldCoordinates", "screenCoordinates"};

void toon_materials(arena_t *arena, document_t *document)
{
    static const float SHADE[3] = {0.62f, 0.55f, 0.62f}; // a little towards violet, as painters shade
    for (material_t *material = document->materials.items;
         material < document->materials.items + document->materials.count; material++) {
        if (extension_of(material->source, MTOON))
            continue;
        json_t *extensions = edit_extensions(arena, &material->source),
               *toon = json_put_object(arena, extensions, MTOON);
        json_put_object(arena, extensions, "KHR_materials_unlit"); // for viewers that have no MToon
        json_put_string(arena, toon, "specVersion", "1.0");
        const float *color = material->color;
        json_put_floats(arena, toon, "shadeColorFactor",
                        v3(color[0] * SHADE[0], color[1] * SHADE[1], color[2] * SHADE[2]).at, 3);
        json_put_float(arena, toon, "shadingToonyFactor", 0.9f);
        const map_t *map = &material->maps[MAP_COLOR];
        if (map->texture < 0)
            continue;
        json_t *shade = json_put_copy(arena, toon, "shadeMultiplyTexture", json_copy_object(arena, map->source));
        json_put_int(arena, shade, "index", map->texture);
        json_put_int(arena, shade, "texCoord", map->uv_set);
    }
}

static vec3 recoded(vec3 color, float (*recode)(float))
{
    return v3(recode(clamp(color.x, 0, 1)), recode(clamp(color.y, 0, 1)), recode(clamp(color.z, 0, 1)));
}

static int queue_of(const json_t *properties)
{
    return (int)clamp(float_in(properties, "renderQueue", QUEUE_BLEND), 0, QUEUE_END - 1);
}

// 1.0 has ten steps where 0.x has thousands, so only the order is kept.
static int queue_offset(const bool *used, int queue, bool writes_depth)
{
    int steps = 0;
    for (int q = 0; q < QUEUE_END; q++)
        steps += used[q] && (writes_depth ? q < queue : q > queue);
    return clamp_int(steps, 0, 9) * (writes_depth ? 1 : -1);
}

static json_t *upgrade_material(arena_t *arena, const document_t *document, material_t *material, const json_t *old)
{
    const json_t *numbers = json_get(old, "floatProperties"), *vectors = json_get(old, "vectorProperties");
    json_t *toon = json_put_object(arena, edit_extensions(arena, &material->source), MTOON);
    json_put_string(arena, toon, "specVersion", "1.0");
    for (int i = 0; i < COUNT_OF(NUMBERS); i++)
        json_put_float(arena, toon, NUMBERS[i].now, NUMBERS[i].factor * float_in(numbers, NUMBERS[i].old, 0));
    for (const word_t *word = COLORS; word->now; word++)
        json_put_floats(arena, toon, word->now, recoded(vector_in(vectors, word->old, v3(0, 0, 0)), srgb_to_linear).at,
                        3);
    for (const word_t *word = TEXTURES; word->now; word++) {
        const int texture =
            index_below(json_get(json_get(old, "textureProperties"), word->old), document->textures.count);
        if (texture >= 0)
            json_put_int(arena, json_put_object(arena, toon, word->now), "index", texture);
    }
    if (json_get(vectors, "_Color"))
        memcpy(material->color, recoded(vector_in(vectors, "_Color", v3(1, 1, 1)), srgb_to_linear).at, sizeof(vec3));
    const float shift = float_in(numbers, "_ShadeShift", 0);
    const float toony = clamp(lerp(float_in(numbers, "_ShadeToony", 0.9f), 1, (1 + shift) / 2), 0, 1);
    json_put_float(arena, toon, "shadingToonyFactor", toony);
    json_put_float(arena, toon, "shadingShiftFactor", toony - 1 - shift);
    json_put_float(arena, toon, "giEqualizationFactor",
                   clamp(1 - float_in(numbers, "_IndirectLightIntensity", 0.1f), 0, 1));
    json_put_string(arena, toon, "outlineWidthMode",
                    OUTLINES[(int)clamp(float_in(numbers, "_OutlineWidthMode", 0), 0, 2)]);
    if (float_in(numbers, "_OutlineColorMode", 0) == 0)
        json_put_float(arena, toon, "outlineLightingMixFactor", 0);
    return toon;
}

void toon_upgrade(reading_t *reading, document_t *document, const json_t *old)
{
    const json_t *list = json_get(old, "materialProperties");
    bool *used = NEW(reading->arena, bool, QUEUE_END);
    for (int m = 0; m < document->materials.count; m++)
        used[queue_of(json_at(list, m))] |= document->materials.items[m].alpha == ALPHA_BLEND;
    for (int m = 0; m < document->materials.count && m < json_count(list); m++) {
        material_t *material = &document->materials.items[m];
        const json_t *properties = json_at(list, m);
        if (text_starts_with(text_in(properties, "shader"), "VRM/Unlit"))
            json_put_object(reading->arena, edit_extensions(reading->arena, &material->source), "KHR_materials_unlit");
        if (!text_equal(text_in(properties, "shader"), "VRM/MToon"))
            continue;
        json_t *toon = upgrade_material(reading->arena, document, material, properties);
        const bool writes_depth = float_in(json_get(properties, "floatProperties"), "_ZWrite", 0) == 1;
        if (material->alpha == ALPHA_BLEND) {
            json_put_bool(reading->arena, toon, "transparentWithZWrite", writes_depth);
            json_put_int(reading->arena, toon, "renderQueueOffsetNumber",
                         queue_offset(used, queue_of(properties), writes_depth));
        }
    }
}

static void put_color(arena_t *arena, json_t *vectors, const char *key, vec3 linear, float alpha)
{
    const vec3 color = recoded(linear, linear_to_srgb);
    json_put_floats(arena, vectors, key, (float[]){color.x, color.y, color.z, alpha}, 4);
}

// Unity's render state, which MToon's inspector would set.
static void put_blending(arena_t *arena, const material_t *material, const json_t *toon, json_t *old)
{
    static const struct {
        const char *type, *keyword;
        int queue, source, destination;
    } MODES[] = {{"Opaque", NULL, QUEUE_OPAQUE, 1, 0},
                 {"TransparentCutout", "_ALPHATEST_ON", QUEUE_MASK, 1, 0},
                 {"Transparent", "_ALPHABLEND_ON", QUEUE_BLEND, 5, 10},
                 {"Transparent", "_ALPHABLEND_ON", QUEUE_DEPTH, 5, 10}};
    const int mode = (int)material->alpha +
                     (material->alpha == ALPHA_BLEND && json_boolean(json_get(toon, "transparentWithZWrite"), false));
    json_t *numbers = json_open_object(arena, old, "floatProperties"),
           *keywords = json_open_object(arena, old, "keywordMap");
    json_put_int(arena, old, "renderQueue",
                 MODES[mode].queue + (int)clamp(float_in(toon, "renderQueueOffsetNumber", 0), -9, 9));
    json_put_string(arena, json_open_object(arena, old, "tagMap"), "RenderType", MODES[mode].type);
    json_put_int(arena, numbers, "_BlendMode", mode);
    json_put_int(arena, numbers, "_SrcBlend", MODES[mode].source);
    json_put_int(arena, numbers, "_DstBlend", MODES[mode].destination);
    json_put_int(arena, numbers, "_ZWrite", mode != ALPHA_BLEND);
    json_put_float(arena, numbers, "_Cutoff", material->alpha_cutoff);
    json_put_int(arena, numbers, "_CullMode", material->double_sided ? 0 : 2);
    if (MODES[mode].keyword)
        json_put_bool(arena, keywords, MODES[mode].keyword, true);
    if (material->maps[MAP_NORMAL].texture >= 0)
        json_put_bool(arena, keywords, "_NORMALMAP", true);
    const int outline = clamp_int(text_index(text_in(toon, "outlineWidthMode"), OUTLINES, COUNT_OF(OUTLINES)), 0, 2);
    json_put_int(arena, numbers, "_OutlineWidthMode", outline);
    json_put_int(arena, numbers, "_OutlineColorMode", 1);
    json_put_int(arena, numbers, "_OutlineCullMode", 1);
    if (outline) {
        json_put_bool(arena, keywords, outline == 1 ? "MTOON_OUTLINE_WIDTH_WORLD" : "MTOON_OUTLINE_WIDTH_SCREEN", true);
        json_put_bool(arena, keywords, "MTOON_OUTLINE_COLOR_MIXED", true);
    }
}

static void downgrade_material(arena_t *arena, const material_t *material, const json_t *toon, json_t *old)
{
    json_t *numbers = json_open_object(arena, old, "floatProperties"),
           *vectors = json_open_object(arena, old, "vectorProperties");
    json_t *textures = json_open_object(arena, old, "textureProperties");
    for (int i = 0; i < COUNT_OF(NUMBERS); i++)
        json_put_float(arena, numbers, NUMBERS[i].old,
                       float_in(toon, NUMBERS[i].now, NUMBERS[i].fallback) / NUMBERS[i].factor);
    for (const word_t *word = COLORS; word->now; word++)
        put_color(arena, vectors, word->old, vector_in(toon, word->now, v3(0, 0, 0)), 1);
    put_color(arena, vectors, "_Color", v3(material->color[0], material->color[1], material->color[2]),
              material->color[3]);
    put_color(arena, vectors, "_EmissionColor", v3(material->emissive[0], material->emissive[1], material->emissive[2]),
              1);
    for (const word_t *word = TEXTURES; word->now; word++)
        if (json_get(json_get(toon, word->now), "index"))
            json_put_copy(arena, textures, word->old, json_get(json_get(toon, word->now), "index"));
    for (int kind = 0; kind < MAP_COUNT; kind++)
        if (MAPS[kind] && material->maps[kind].texture >= 0)
            json_put_int(arena, textures, MAPS[kind], material->maps[kind].texture);
    const json_t *tiling = extension_of(material->maps[MAP_COLOR].source, "KHR_texture_transform");
    const vec3 offset = vector_in(tiling, "offset", v3(0, 0, 0)), scale = vector_in(tiling, "scale", v3(1, 1, 1));
    json_put_floats(arena, vectors, "_MainTex", (float[]){offset.x, 1 - offset.y - scale.y, scale.x, scale.y}, 4);
    const float toony = float_in(toon, "shadingToonyFactor", 0.9f);
    const float shift = clamp(toony - 1 - float_in(toon, "shadingShiftFactor", 0), -1, 0.999f);
    json_put_float(arena, numbers, "_ShadeShift", shift);
    json_put_float(arena, numbers, "_ShadeToony", clamp((2 * toony - 1 - shift) / (1 - shift), 0, 1));
    json_put_float(arena, numbers, "_IndirectLightIntensity", 1 - float_in(toon, "giEqualizationFactor", 0.9f));
    put_blending(arena, material, toon, old);
}

void toon_downgrade(arena_t *arena, const document_t *document, json_t *old)
{
    static const char *const TABLES[] = {"floatProperties", "vectorProperties", "textureProperties", "keywordMap",
                                         "tagMap"};
    json_t *list = json_put_array(arena, old, "materialProperties");
    for (int m = 0; m < document->materials.count; m++) {
        const material_t *material = &document->materials.items[m];
        const json_t *toon = extension_of(material->source, MTOON);
        json_t *properties = json_put_object(arena, list, NULL);
        json_put_string(arena, properties, "name", material->name);
        json_put_string(arena, properties, "shader", toon ? "VRM/MToon" : "VRM_USE_GLTFSHADER");
        json_put_int(arena, properties, "renderQueue", -1);
        for (int i = 0; i < COUNT_OF(TABLES); i++)
            json_put_object(arena, properties, TABLES[i]);
        if (toon)
            downgrade_material(arena, material, toon, properties);
    }
}
