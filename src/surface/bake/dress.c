#include "surface/bake/dress.h"

#include "base/tasks.h"
#include "base/text.h"

#include <stdlib.h>

static const plate_t PLATE_OF[MAP_COUNT] = {PLATE_COLOR, PLATE_SURFACE, PLATE_NORMAL, PLATE_SURFACE, PLATE_EMISSION};
static const char GLOW[] = "KHR_materials_emissive_strength";
static const float TRACE = 0.002f; // of a slot's texels: so few from a see-through material do not make the slot so

// Whether any of these channels is anywhere more than rounding away from its value in `usual`.
static bool departs(const pixels_t *pixels, const uint8_t usual[4], int first, int last)
{
    for (size_t i = 0; i < (size_t)pixels->width * (size_t)pixels->height; i++)
        for (int c = first; c <= last; c++)
            if (abs(pixels->rgba[4 * i + c] - usual[c]) > 1)
                return true;
    return false;
}

static void choose_maps(const pixels_t *plates, bool maps[MAP_COUNT])
{
    static const uint8_t FLAT[4] = {128, 128, 255}, OPEN[4] = {255};
    maps[MAP_COLOR] = departs(&plates[PLATE_COLOR], plates[PLATE_COLOR].rgba, 0, 3);
    maps[MAP_METALLIC_ROUGHNESS] = departs(&plates[PLATE_SURFACE], plates[PLATE_SURFACE].rgba, 1, 2);
    maps[MAP_NORMAL] = departs(&plates[PLATE_NORMAL], FLAT, 0, 2);
    maps[MAP_OCCLUSION] = departs(&plates[PLATE_SURFACE], OPEN, 0, 0);
    maps[MAP_EMISSIVE] = departs(&plates[PLATE_EMISSION], plates[PLATE_EMISSION].rgba, 0, 2);
}

typedef struct {
    const pixels_t *pixels;
    bytes_t png;
} encoding_t;

static void encode(arena_t *arena, void *argument)
{
    encoding_t *encoding = argument;
    encoding->png = pixels_to_png(arena, encoding->pixels);
}

// Returns a material with the maps, and with factors for the rest.
static material_t add_textures(arena_t *arena, document_t *document, const painted_t *painted, const gamma_t *gamma,
                               const bool maps[MAP_COUNT])
{
    static const char *const NAMES[PLATE_COUNT] = {"color", "orm", "normal", "emission"};
    encoding_t encodings[PLATE_COUNT] = {0};
    task_t tasks[PLATE_COUNT];
    int count = 0, textures[PLATE_COUNT] = {0};
    material_t material = material_plain(NULL);
    for (map_kind_t kind = 0; kind < MAP_COUNT; kind++) {
        const plate_t plate = PLATE_OF[kind];
        if (maps[kind] && !encodings[plate].pixels) {
            encodings[plate].pixels = &painted->plates[plate];
            textures[plate] = document->textures.count + count;
            tasks[count++] = (task_t){encode, &encodings[plate]};
        }
        material.maps[kind].texture = maps[kind] ? textures[plate] : -1;
    }
    run_tasks(arena, tasks, count);
    for (int i = 0; i < count; i++) {
        const encoding_t *encoding = tasks[i].argument;
        const char *name = NAMES[encoding - encodings];
        PUSH(arena, document->textures, {.name = name, .image = document->images.count});
        PUSH(arena, document->images, {.name = name, .media_type = "image/png", .bytes = encoding->png});
    }
    const uint8_t *color = painted->plates[PLATE_COLOR].rgba, *surface = painted->plates[PLATE_SURFACE].rgba;
    for (int c = 0; c < 3; c++) {
        material.color[c] = maps[MAP_COLOR] ? 1 : gamma->to_linear[color[c]];
        material.emissive[c] = maps[MAP_EMISSIVE] ? 1 : gamma->to_linear[painted->plates[PLATE_EMISSION].rgba[c]];
    }
    material.color[3] = maps[MAP_COLOR] ? 1 : (float)color[3] / UINT8_MAX;
    material.roughness = maps[MAP_METALLIC_ROUGHNESS] ? 1 : (float)surface[1] / UINT8_MAX;
    material.metallic = maps[MAP_METALLIC_ROUGHNESS] ? 1 : (float)surface[2] / UINT8_MAX;
    return material;
}

// What one of the model's material slots took from the source.
typedef struct {
    bool shown;
    int texels, alphas[ALPHA_BLEND + 1], double_sided; // counts
    int chief, lead; // the span that gave most of them, if any gave half, by Boyer and Moore's vote
} slot_t;

// First the slot of faces with no material, then one a material.
static slot_t *survey_slots(arena_t *arena, const painting_t *painting, const painted_t *painted)
{
    const framed_t *model = painting->model;
    slot_t *slots = NEW(arena, slot_t, model->document->materials.count + 1);
    slot_t **slot_of = NEW(arena, slot_t *, model->gathered.span_count);
    for (int s = 0; s < model->gathered.span_count; s++) {
        slot_of[s] = &slots[span_primitive(model->document, &model->gathered.spans[s])->material + 1];
        slot_of[s]->shown |= model->gathered.spans[s].triangle_count > 0;
    }
    for (int i = 0; i < painting->texels->side * painting->texels->side; i++) {
        if (painting->texels->owners[i] < 0)
            continue;
        slot_t *slot = slot_of[model->spans[painting->texels->owners[i]]];
        const material_t *material = &painting->source->paintworks[painted->spans[i]].material;
        slot->texels++;
        slot->alphas[material->alpha] += painted->plates[PLATE_COLOR].rgba[4 * (size_t)i + 3] < UINT8_MAX;
        slot->double_sided += material->double_sided;
        slot->chief = slot->lead ? slot->chief : painted->spans[i];
        slot->lead += slot->chief == painted->spans[i] ? 1 : -1;
    }
    return slots;
}

// The extensions of the chief material, less their textures, which were made for other UVs.
static const json_t *carry_settings(arena_t *arena, const material_t *own, const material_t *chief, float glow,
                                    findings_t *findings)
{
    json_t *json = json_new_object(arena), *extensions = json_put_object(arena, json, "extensions");
    if (json_get(own->source, "extras"))
        json_put_copy(arena, json, "extras", json_get(own->source, "extras"));
    for (json_member_t each = json_first(json_get(chief->source, "extensions")); each.key; each = json_next(each)) {
        if (text_equal(each.key, GLOW) || text_equal(each.key, "KHR_materials_pbrSpecularGlossiness"))
            continue;
        json_t *copy = json_put_copy(arena, extensions, each.key, each.value);
        for (json_member_t field = json_first(each.value); field.key; field = json_next(field))
            if (strstr(field.key, "Texture") && json_has(field.value, "index")) {
                json_remove(copy, field.key);
                findings_add(findings, SEVERITY_WARNING, "texture_unbaked", "paint it again for the new UVs",
                             "%s of %s is not among the maps that are baked, and was left out", field.key, each.key);
            }
    }
    if (glow > 1)
        json_put_float(arena, json_put_object(arena, extensions, GLOW), "emissiveStrength", glow);
    if (!json_first(extensions).key)
        json_remove(json, "extensions");
    return json;
}

static material_t slot_material(arena_t *arena, const source_t *source, const slot_t *slot, const material_t *own,
                                material_t baked, findings_t *findings)
{
    const float trace = TRACE * (float)slot->texels;
    baked.name = own->name;
    baked.alpha = (float)slot->alphas[ALPHA_MASK] > trace ? ALPHA_MASK : ALPHA_OPAQUE;
    baked.alpha = (float)slot->alphas[ALPHA_BLEND] > trace ? ALPHA_BLEND : baked.alpha;
    baked.alpha_cutoff = 0.5f;
    baked.double_sided = own->double_sided || (float)slot->double_sided > trace;
    baked.source = carry_settings(arena, own, &source->paintworks[slot->chief].material, source->glow, findings);
    return baked;
}

// Unless an extension, or a material that was not baked, may still name them.
static void drop_old_textures(document_t *document, const slot_t *slots)
{
    bool named = document->foreign.extension || document->origin ||
                 json_get(json_get(document->source, "extensions"), "VRMC_vrm");
    for (int m = 0; m < document->materials.count; m++) {
        const material_t *material = &document->materials.items[m];
        for (map_kind_t kind = 0; kind < MAP_COUNT && !slots[m + 1].shown; kind++)
            named |= material->maps[kind].texture >= 0 || json_has(material->source, "extensions");
    }
    if (!named)
        document->textures.count = document->images.count = 0;
}

static void give_material(arena_t *arena, document_t *document, const gathered_t *gathered, int material)
{
    for (const span_t *span = gathered->spans; span < gathered->spans + gathered->span_count; span++) {
        mesh_t *mesh = &document->meshes.items[span->mesh];
        if (!span->triangle_count || mesh->primitives[span->primitive].material >= 0)
            continue;
        primitive_t *primitives = COPY(arena, primitive_t, mesh->primitives, mesh->primitive_count);
        primitives[span->primitive].material = material;
        mesh->primitives = primitives;
    }
}

void dress_model(arena_t *arena, document_t *document, const painting_t *painting, const painted_t *painted,
                 bool maps[MAP_COUNT], findings_t *findings)
{
    arena_t *scratch = arena_open(arena);
    const slot_t *slots = survey_slots(scratch, painting, painted);
    choose_maps(painted->plates, maps);
    drop_old_textures(document, slots);
    const material_t baked = add_textures(arena, document, painted, painting->source->gamma, maps);
    for (int m = 0; m < document->materials.count; m++)
        if (slots[m + 1].shown)
            document->materials.items[m] =
                slot_material(arena, painting->source, &slots[m + 1], &document->materials.items[m], baked, findings);
    if (slots[0].shown) {
        const material_t plain = material_plain("baked");
        give_material(arena, document, &painting->model->gathered, document->materials.count);
        PUSH(arena, document->materials, slot_material(arena, painting->source, &slots[0], &plain, baked, findings));
    }
    arena_close(scratch);
}
