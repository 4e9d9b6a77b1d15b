#include "surface/bake/bake.h"

#include "doc/corner_values.h"
#include "surface/atlas/unwrap.h"
#include "surface/bake/dress.h"

#include <assert.h>

enum { MOST_CHOSEN_SIDE = 4096 };
static const float SMOOTH_CREASE = 0.5f, FLAT_CREASE = 0.9999f; // for a model with no normals
// Shares of the model's surface.
static const float MOST_MISSED = 0.25f, NOTABLY_MISSED = 0.02f, NOTABLE_OVERLAP = 0.005f;

static bool is_textured(const document_t *document, const primitive_t *primitive)
{
    const material_t *material = primitive->material >= 0 ? &document->materials.items[primitive->material] : NULL;
    for (map_kind_t kind = 0; material && kind < MAP_COUNT; kind++)
        if (material->maps[kind].texture >= 0)
            return true;
    const json_t *extensions = material ? json_get(material->source, "extensions") : NULL;
    return json_has(json_get(extensions, "KHR_materials_pbrSpecularGlossiness"), "diffuseTexture");
}

static bool shows_any(arena_t *arena, const document_t *document, bool or_colors)
{
    arena_t *scratch = arena_open(arena);
    const gathered_t gathered = document_gather(scratch, document, NULL);
    bool any = false;
    for (int s = 0; s < gathered.span_count; s++) {
        const primitive_t *primitive = span_primitive(document, &gathered.spans[s]);
        any |= is_textured(document, primitive) || (or_colors && attributes_find(primitive->attributes, "COLOR_0"));
    }
    arena_close(scratch);
    return any;
}

bool document_has_look(arena_t *arena, const document_t *document)
{
    return shows_any(arena, document, true);
}

bool document_has_textures(arena_t *arena, const document_t *document)
{
    return shows_any(arena, document, false);
}

int texture_side_for(const document_t *document)
{
    int side = USUAL_TEXTURE_SIDE;
    for (int i = 0; i < document->images.count; i++) {
        int width, height;
        while (image_measure(document->images.items[i].bytes, &width, &height) && side < MOST_CHOSEN_SIDE &&
               (int64_t)width * height > 2 * (int64_t)side * side)
            side *= 2;
    }
    return side;
}

static void prepare_primitive(arena_t *arena, primitive_t *primitive, int target_count, float crease)
{
    if (!attributes_find(primitive->attributes, "TEXCOORD_0"))
        fail(arena_context(arena), FAILURE_INPUT, "the model has no UVs to bake onto; 'sinew unwrap' makes them");
    primitive_drop_attribute(arena, primitive, target_count, "COLOR_0");
    if (crease == 0)
        return;
    if (!attributes_find(primitive->attributes, "NORMAL"))
        primitive_add_normals(arena, primitive, target_count, crease);
    primitive_add_tangents(arena, primitive, target_count, 0);
}

// The model without vertex colours and, unless `crease` is 0, with normals and tangents.
static document_t *prepare_model(arena_t *arena, const document_t *model, float crease)
{
    document_t *result = document_derive(arena, model);
    arena_t *scratch = arena_open(arena);
    const gathered_t gathered = document_gather(scratch, model, NULL);
    for (const span_t *span = gathered.spans; span < gathered.spans + gathered.span_count; span++) {
        mesh_t *mesh = &result->meshes.items[span->mesh];
        if (mesh->primitives != model->meshes.items[span->mesh].primitives)
            continue;
        primitive_t *primitives = COPY(arena, primitive_t, mesh->primitives, mesh->primitive_count);
        for (int p = 0; p < mesh->primitive_count; p++)
            if (primitive_triangle_count(&primitives[p]))
                prepare_primitive(arena, &primitives[p], mesh->target_count, crease);
        mesh->primitives = primitives;
    }
    arena_close(scratch);
    return result;
}

static float crease_for(const source_t *source, bool same_shape)
{
    for (int s = 0; same_shape && s < source->framed.gathered.span_count; s++)
        if (source->paintworks[s].layers[MAP_NORMAL].image)
            return FLAT_CREASE;
    return same_shape ? 0 : SMOOTH_CREASE;
}

static void check_alignment(arena_t *arena, const cage_t *cage, findings_t *findings)
{
    static const char FIX[] = "give both the same place, size, axes and pose";
    if (!(cage->missed <= MOST_MISSED))
        fail(arena_context(arena), FAILURE_INPUT,
             "the source does not line up with the model: %.0f%% of the model has no source near it (the model is "
             "%.3g m across, the source %.3g m); %s",
             100 * cage->missed, cage->model->size, cage->source->framed.size, FIX);
    if (cage->missed > NOTABLY_MISSED)
        findings_add(findings, SEVERITY_WARNING, "source_far", FIX,
                     "%.0f%% of the model has no source near it, and took the look of the nearest place",
                     100 * cage->missed);
}

static void check_atlas(arena_t *arena, const texels_t *texels, findings_t *findings)
{
    static const char FIX[] = "run 'sinew unwrap --no-bake' on the model first";
    if (texels->overlap >= 1)
        fail(arena_context(arena), FAILURE_INPUT, "the model's UVs cover none of the texture; %s", FIX);
    if (texels->overlap > NOTABLE_OVERLAP)
        findings_add(findings, SEVERITY_WARNING, "uvs_overlap", FIX,
                     "%.0f%% of the model's UVs lie on others, and those faces share one look",
                     ceilf(100 * texels->overlap));
}

document_t *document_bake(arena_t *arena, const document_t *model, const document_t *source,
                          const bake_options_t *options, bake_figures_t *figures, findings_t *findings)
{
    arena_t *scratch = arena_open(arena);
    const source_t high = bake_source_of(scratch, source, findings);
    document_t *result = prepare_model(arena, model, crease_for(&high, options->same_shape));
    const framed_t low = framed_of(scratch, result);
    assert(!options->same_shape || low.gathered.soup.triangle_count == high.framed.gathered.soup.triangle_count);
    const bool casts = !options->same_shape || !options->no_occlusion;
    const rays_t *rays = casts ? rays_build(scratch, &high.framed.gathered.soup) : NULL;
    const cage_t cage = options->same_shape ? (cage_t){0} : bake_cage_of(scratch, &low, &high, rays);
    if (!options->lines_up && !options->same_shape)
        check_alignment(scratch, &cage, findings);
    const texels_t texels = texels_of(scratch, &low, options->side ? options->side : USUAL_TEXTURE_SIDE);
    check_atlas(scratch, &texels, findings);
    const painting_t painting = {&low, &high, &texels, options->same_shape ? NULL : &cage,
                                 options->no_occlusion ? NULL : rays};
    const painted_t painted = paint_atlas(scratch, &painting);
    bake_figures_t measured = {.distance = cage.distance, .missed = cage.missed};
    dress_model(arena, result, &painting, &painted, measured.maps, findings);
    if (figures)
        *figures = measured;
    arena_close(scratch);
    return result;
}
