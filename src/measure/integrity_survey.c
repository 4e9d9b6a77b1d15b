#include "measure/integrity_survey.h"

static bool names_a_feature(const char *name)
{
    static const char *const WORDS[] = {"eye",   "iris", "pupil",  "cornea", "lash",  "brow", "teeth",
                                        "tooth", "fang", "tongue", "gums",   "mouth", "jaw"};
    for (const char *at = name; at && *at; at++)
        for (int w = 0; w < COUNT_OF(WORDS); w++) {
            int same = 0;
            while (WORDS[w][same] && (at[same] == WORDS[w][same] || at[same] == WORDS[w][same] - 'a' + 'A'))
                same++;
            if (!WORDS[w][same])
                return true;
        }
    return false;
}

static void read_purposes(arena_t *arena, survey_t *survey, const document_t *document)
{
    const gathered_t *gathered = survey->gathered;
    int *instances = NEW(arena, int, document->meshes.count);
    for (int s = 0; s < gathered->span_count; s++)
        instances[gathered->spans[s].mesh] += gathered->spans[s].primitive == 0;
    survey->purposes = NEW(arena, purpose_t, gathered->span_count);
    survey->span_of = NEW(arena, int, gathered->soup.triangle_count);
    for (int s = 0; s < gathered->span_count; s++) {
        const span_t *span = &gathered->spans[s];
        const node_t *node = &document->nodes.items[span->node];
        const mesh_t *mesh = &document->meshes.items[span->mesh];
        const int m = span_primitive(document, span)->material;
        const material_t material = m >= 0 ? document->materials.items[m] : (material_t){0};
        survey->purposes[s] = (purpose_t){
            .node = span->node,
            .material = m,
            .two_sided = material.double_sided,
            .see_through = material.alpha != ALPHA_OPAQUE ||
                           json_has(json_get(material.source, "extensions"), "KHR_materials_transmission"),
            .feature = instances[span->mesh] > 1 || names_a_feature(node->name) || names_a_feature(mesh->name) ||
                       names_a_feature(material.name),
            .deforming = node->skin >= 0 || mesh->target_count > 0,
        };
        for (int t = 0; s > 0 && t < span->triangle_count; t++)
            survey->span_of[span->first_triangle + t] = s;
    }
}

survey_t *survey_scene(arena_t *arena, const document_t *document, const gathered_t *gathered, float merge_distance)
{
    survey_t *survey = NEW(arena, survey_t, 1);
    survey->gathered = gathered;
    read_purposes(arena, survey, document);
    survey_weld(arena, survey, merge_distance);
    survey_doubles(arena, survey);
    checkpoint(arena_context(arena), "checking the mesh", 0.3);
    survey_shells(arena, survey);
    survey_facing(arena, survey);
    checkpoint(arena_context(arena), "checking the mesh", 0.6);
    survey_loops(arena, survey);
    survey_strays(arena, survey);
    return survey;
}
