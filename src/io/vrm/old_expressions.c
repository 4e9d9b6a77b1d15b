// Expressions as 0.x has them: groups that name meshes rather than nodes, and materials by name.
#include "io/vrm/avatar.h"

#include "image/pixels.h"

static const word_t PRESETS[] = {{"", "unknown"},
                                 {"neutral", "neutral"},
                                 {"aa", "a"},
                                 {"ih", "i"},
                                 {"ou", "u"},
                                 {"ee", "e"},
                                 {"oh", "o"},
                                 {"blink", "blink"},
                                 {"blinkLeft", "blink_l"},
                                 {"blinkRight", "blink_r"},
                                 {"happy", "joy"},
                                 {"angry", "angry"},
                                 {"sad", "sorrow"},
                                 {"relaxed", "fun"},
                                 {"lookUp", "lookup"},
                                 {"lookDown", "lookdown"},
                                 {"lookLeft", "lookleft"},
                                 {"lookRight", "lookright"},
                                 {"surprised", "surprised"},
                                 {0}};
static const word_t COLORS[] = {{"", ""},
                                {"color", "_Color"},
                                {"emissionColor", "_EmissionColor"},
                                {"shadeColor", "_ShadeColor"},
                                {"rimColor", "_RimColor"},
                                {"outlineColor", "_OutlineColor"},
                                {0}};

static void put_color(arena_t *arena, json_t *bind, const json_t *value, float (*recode)(float))
{
    float color[4];
    for (int i = 0; i < 4; i++) {
        color[i] = float_or(json_at(value, i), 1);
        color[i] = i < 3 ? recode(clamp(color[i], 0, 1)) : color[i];
    }
    json_put_floats(arena, bind, "targetValue", color, 4);
}

static void upgrade_material_value(arena_t *arena, const document_t *document, const json_t *old, json_t *expression)
{
    int material = document->materials.count - 1;
    while (material >= 0 && !text_equal(document->materials.items[material].name, text_in(old, "materialName")))
        material--;
    const char *color = word_now(COLORS, text_in(old, "propertyName"));
    if (material < 0 || (!color[0] && !text_starts_with(text_in(old, "propertyName"), "_MainTex_ST")))
        return;
    const json_t *value = json_get(old, "targetValue");
    json_t *bind = append_to(arena, expression, color[0] ? "materialColorBinds" : "textureTransformBinds");
    json_put_int(arena, bind, "material", material);
    if (color[0]) {
        json_put_string(arena, bind, "type", color);
        put_color(arena, bind, value, srgb_to_linear);
        return;
    }
    const float scale[] = {float_or(json_at(value, 0), 1), float_or(json_at(value, 1), 1)};
    json_put_floats(arena, bind, "scale", scale, 2);
    json_put_floats(arena, bind, "offset",
                    (float[]){float_or(json_at(value, 2), 0), 1 - float_or(json_at(value, 3), 0) - scale[1]}, 2);
}

static void upgrade_bind(arena_t *arena, const document_t *document, const json_t *old, json_t *expression)
{
    const int node = node_of_old_mesh(document, json_get(old, "mesh"));
    if (node < 0)
        return;
    json_t *bind = append_to(arena, expression, "morphTargetBinds");
    json_put_int(arena, bind, "node", node);
    json_put_int(arena, bind, "index", index_below(json_get(old, "index"), INT32_MAX));
    json_put_float(arena, bind, "weight", clamp(float_in(old, "weight", 100) / 100, 0, 1));
}

void expressions_upgrade(arena_t *arena, const document_t *document, const json_t *old, json_t *vrm)
{
    const json_t *groups = json_get(json_get(old, "blendShapeMaster"), "blendShapeGroups");
    for (int g = 0; g < json_count(groups); g++) {
        const json_t *group = json_at(groups, g), *binds = json_get(group, "binds"),
                     *values = json_get(group, "materialValues");
        const char *name = text_in(group, "name"), *preset = word_now(PRESETS, text_in(group, "presetName"));
        preset = !preset[0] && text_equal_any_case(name, "surprised") ? "surprised" : preset;
        json_t *kind =
            json_open_object(arena, json_open_object(arena, vrm, "expressions"), preset[0] ? "preset" : "custom");
        json_t *expression = json_open_object(arena, kind, preset[0] ? preset : name);
        json_put_bool(arena, expression, "isBinary", json_boolean(json_get(group, "isBinary"), false));
        for (int i = 0; i < json_count(binds); i++)
            upgrade_bind(arena, document, json_at(binds, i), expression);
        for (int i = 0; i < json_count(values); i++)
            upgrade_material_value(arena, document, json_at(values, i), expression);
    }
}

static json_t *add_material_value(arena_t *arena, const document_t *document, const json_t *bind, json_t *group,
                                  const char *property)
{
    json_t *value = append_to(arena, group, "materialValues");
    json_put_string(arena, value, "materialName", document->materials.items[(int)float_in(bind, "material", 0)].name);
    json_put_string(arena, value, "propertyName", property);
    return value;
}

// Every index is one that `vrm_follow` has checked.
static void downgrade_binds(writing_t *writing, const document_t *document, const json_t *expression, json_t *group)
{
    arena_t *arena = writing->arena;
    const json_t *morphs = json_get(expression, "morphTargetBinds"),
                 *colors = json_get(expression, "materialColorBinds");
    const json_t *tilings = json_get(expression, "textureTransformBinds");
    json_t *binds = json_put_array(arena, group, "binds");
    json_put_array(arena, group, "materialValues");
    for (int i = 0; i < json_count(morphs); i++) {
        const json_t *morph = json_at(morphs, i);
        const int node = index_below(json_get(morph, "node"), document->nodes.count);
        if (node < 0)
            continue;
        json_t *bind = json_put_object(arena, binds, NULL);
        json_put_int(arena, bind, "mesh", document->nodes.items[node].mesh);
        json_put_copy(arena, bind, "index", json_get(morph, "index"));
        json_put_float(arena, bind, "weight", 100 * float_in(morph, "weight", 1));
    }
    for (int i = 0; i < json_count(colors); i++) {
        const json_t *bind = json_at(colors, i);
        const char *property = word_old(COLORS, text_in(bind, "type"));
        if (property[0] && json_get(bind, "material"))
            put_color(arena, add_material_value(arena, document, bind, group, property), json_get(bind, "targetValue"),
                      linear_to_srgb);
        else
            writing_drops(writing, "an expression's change of a matcap, in 0.x");
    }
    for (int i = 0; i < json_count(tilings); i++) {
        const json_t *bind = json_at(tilings, i);
        const vec3 scale = vector_in(bind, "scale", v3(1, 1, 1)), offset = vector_in(bind, "offset", v3(0, 0, 0));
        if (json_get(bind, "material"))
            json_put_floats(arena, add_material_value(arena, document, bind, group, "_MainTex_ST"), "targetValue",
                            (float[]){scale.x, scale.y, offset.x, 1 - offset.y - scale.y}, 4);
    }
}

static bool overrides_others(const json_t *expression)
{
    for (json_member_t each = json_first(expression); each.key; each = json_next(each))
        if (text_starts_with(each.key, "override") && !text_equal(json_string(each.value, "none"), "none"))
            return true;
    return false;
}

void expressions_downgrade(writing_t *writing, const document_t *document, const json_t *vrm, json_t *old)
{
    arena_t *arena = writing->arena;
    json_t *groups = json_put_array(arena, json_put_object(arena, old, "blendShapeMaster"), "blendShapeGroups");
    for (int custom = 0; custom < 2; custom++)
        for (json_member_t each = json_first(json_get(json_get(vrm, "expressions"), custom ? "custom" : "preset"));
             each.key; each = json_next(each)) {
            json_t *group = json_put_object(arena, groups, NULL);
            const bool is_surprise = !custom && text_equal(each.key, "surprised"); // 0.x has no such preset
            json_put_string(arena, group, "name", is_surprise ? "Surprised" : each.key);
            json_put_string(arena, group, "presetName", word_old(PRESETS, custom || is_surprise ? "" : each.key));
            json_put_bool(arena, group, "isBinary", json_boolean(json_get(each.value, "isBinary"), false));
            downgrade_binds(writing, document, each.value, group);
            if (overrides_others(each.value))
                writing_drops(writing, "how an expression overrides others, in 0.x");
        }
}
