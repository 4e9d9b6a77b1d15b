#include "surface/kind.h"

#include "doc/tree.h"
#include "surface/creature.h"

const char *const kind_choices[] = {"auto", "deforming", "mechanical", "static", NULL};

static const float WHOLE_WEIGHT = 0.99f; // a point with this much on one joint is carried by it alone
static const float UNSURE_RIG = 0.5f;    // the chance that a rig which reads two ways was read rightly

static model_kind_t settled(kind_t kind, const char *reason)
{
    return (model_kind_t){kind, PLAN_CHAIN, 1, reason};
}

static bool has_part(const document_t *document, move_t least)
{
    for (int n = 0; n < document->nodes.count; n++)
        if (document->nodes.items[n].part.type >= least)
            return true;
    return false;
}

static bool clips_morph(const document_t *document)
{
    for (int c = 0; c < document->clips.count; c++)
        for (int i = 0; i < document->clips.items[c].channel_count; i++)
            if (document->clips.items[c].channels[i].path == PATH_MORPH_WEIGHTS)
                return true;
    return false;
}

// A clip that only carries the whole model about, as a turntable does, says nothing of it.
static bool clips_move_pieces(arena_t *arena, const document_t *document, const gathered_t *gathered)
{
    const bool *moving = nodes_in_clips(arena, document);
    int first = -1;
    for (int s = 0; s < gathered->span_count; s++) {
        int mover = gathered->spans[s].node;
        while (mover >= 0 && !moving[mover])
            mover = document->nodes.items[mover].parent;
        if (s > 0 && mover != first)
            return true;
        first = mover;
    }
    return false;
}

// A rig that is no creature's bends its skin, carries it in rigid pieces, or only holds it.
static kind_t kind_of_skin(arena_t *arena, const document_t *document, const gathered_t *gathered,
                           const found_skeleton_t *found)
{
    const rig_weights_t weights = document_weights(arena, document, gathered, found);
    int first = -1, of_triangle = -1;
    bool several = false;
    for (int c = 0; c < 3 * gathered->soup.triangle_count; c++) {
        const size_t slot = (size_t)gathered->soup.corners[c] * (size_t)weights.width;
        const int joint = weights.amounts[slot] > 0 ? weights.joints[slot] : -1;
        if ((joint >= 0 && weights.amounts[slot] < WHOLE_WEIGHT) || (c % 3 && joint != of_triangle))
            return KIND_DEFORMING;
        of_triangle = joint;
        first = c ? first : joint;
        several |= joint != first;
    }
    return several ? KIND_MECHANICAL : KIND_STATIC;
}

// Each of these returns whether it has told the kind.
static bool read_rig(arena_t *arena, const document_t *document, const gathered_t *gathered, bool bends,
                     model_survey_t *survey)
{
    if (!survey->rigged)
        return false;
    const known_rig_t rig = recover_rig(arena, document);
    if (rig.skeleton.plan == PLAN_CHAIN) {
        static const char *const reasons[KIND_COUNT] = {"it has a rig", "its rig moves rigid pieces"};
        const kind_t kind = kind_of_skin(arena, document, gathered, &rig.found);
        survey->kind = settled(kind, reasons[kind]);
        return kind == KIND_DEFORMING || (kind == KIND_MECHANICAL && !bends);
    }
    survey->kind = (model_kind_t){KIND_DEFORMING, rig.skeleton.plan, 1, "it has a rig"};
    survey->skeleton = rig.skeleton;
    survey->bearing_chance = rig.unsure ? UNSURE_RIG : 1;
    return true;
}

static bool read_shape(arena_t *arena, const survey_options_t *options, bool bends, model_survey_t *survey)
{
    const fit_options_t wishes = {.up = options->up, .forward = options->forward, .no_fingers = true};
    const fit_t fit = fit_skeleton(arena, &survey->surface, &wishes);
    const float chance = creature_chance(arena, &survey->surface, &fit);
    if (chance < 0.5f && (!bends || fit.plan_unsure)) {
        survey->kind = (model_kind_t){KIND_STATIC, PLAN_CHAIN, 1 - chance, "it is shaped like no creature"};
        return false;
    }
    survey->kind = (model_kind_t){KIND_DEFORMING, fit.skeleton.plan, chance, "it is shaped like a creature"};
    survey->skeleton = fit.skeleton;
    survey->bearing_chance = fit.bearing_chance;
    return true;
}

static mechanism_t search_parts(arena_t *arena, const document_t *document, const gathered_t *gathered)
{
    const tree_t tree = tree_of(arena, document);
    mechanism_object_t *objects = NEW(arena, mechanism_object_t, document->nodes.count);
    for (int n = 0; n < document->nodes.count; n++)
        objects[n] = (mechanism_object_t){document->nodes.items[n].name, mat4_translation(&tree.world[n])};
    int *object_of = NEW(arena, int, gathered->soup.triangle_count);
    for (const span_t *span = gathered->spans; span < gathered->spans + gathered->span_count; span++)
        for (int t = 0; t < span->triangle_count; t++)
            object_of[span->first_triangle + t] = span->node;
    const mechanism_hints_t hints = {objects, object_of, .object_count = document->nodes.count, .skip_ranges = true};
    return find_mechanism(arena, &gathered->soup, &hints);
}

static void read_mechanism(arena_t *arena, const document_t *document, const gathered_t *gathered,
                           model_survey_t *survey)
{
    survey->mechanism = search_parts(arena, document, gathered);
    float surest = 0;
    survey->kind.reason = "it is shaped like no creature, and no part of it seems to move";
    for (int p = 1; p < survey->mechanism.part_count; p++)
        if (survey->mechanism.parts[p].type != PART_FIXED) {
            surest = greater(surest, survey->mechanism.parts[p].confidence);
            survey->kind.kind = KIND_MECHANICAL;
            survey->kind.reason = "it has parts that can move";
        }
    survey->kind.confidence *= survey->kind.kind == KIND_MECHANICAL ? surest : 1;
}

static void tell_kind(arena_t *arena, const document_t *document, const gathered_t *gathered,
                      const survey_options_t *options, model_survey_t *survey)
{
    const kind_t given = options->choice ? (kind_t)(options->choice - 1) : KIND_COUNT;
    const bool bends = given == KIND_DEFORMING, may_bend = bends || !options->choice;
    if (given == KIND_STATIC)
        return;
    if (!bends && has_part(document, MOVE_HINGE)) {
        survey->kind = settled(KIND_MECHANICAL, "it has saved parts that move");
        return;
    }
    if (may_bend ? read_rig(arena, document, gathered, bends, survey) : survey->rigged)
        return;
    if (!bends && clips_move_pieces(arena, document, gathered)) {
        survey->kind = settled(KIND_MECHANICAL, "its clips move its parts");
        return;
    }
    if (may_bend && read_shape(arena, options, bends || clips_morph(document), survey))
        return;
    if (clips_morph(document))
        survey->kind = settled(KIND_DEFORMING, "its clips change its shape");
    else if (!options->choice && has_part(document, MOVE_FIXED))
        survey->kind = settled(KIND_STATIC, "none of its saved parts moves");
    else if (!bends && !options->quickly)
        read_mechanism(arena, document, gathered, survey);
}

model_survey_t survey_model(arena_t *arena, const document_t *document, const gathered_t *gathered,
                            const survey_options_t *options)
{
    model_survey_t survey = {.kind = settled(KIND_STATIC, NULL),
                             .surface = surface_weld(arena, &gathered->soup),
                             .rigged = document_skeleton(arena, document).joint_count > 0};
    tell_kind(arena, document, gathered, options, &survey);
    if (options->choice)
        survey.kind = (model_kind_t){(kind_t)(options->choice - 1), survey.kind.plan, 1, "--kind says so"};
    return survey;
}

static model_kind_t kind_alone(arena_t *arena, const document_t *document, survey_options_t options)
{
    arena_t *scratch = arena_open(arena);
    const gathered_t gathered = document_gather(scratch, document, NULL);
    options.quickly |= options.choice > 0;
    const model_kind_t kind = survey_model(scratch, document, &gathered, &options).kind;
    arena_close(scratch);
    return kind;
}

model_kind_t document_kind(arena_t *arena, const document_t *document, int choice)
{
    return kind_alone(arena, document, (survey_options_t){.choice = choice});
}

model_kind_t document_kind_quickly(arena_t *arena, const document_t *document, int choice)
{
    return kind_alone(arena, document, (survey_options_t){.choice = choice, .quickly = true});
}
