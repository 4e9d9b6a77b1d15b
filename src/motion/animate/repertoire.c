#include "motion/animate/repertoire.h"

#include "base/spelling.h"
#include "base/text.h"
#include "body/plan_names.h"
#include "motion/animate/script.h"
#include "motion/polish/travel.h"

static const char *const MOVE = "move";

static perform_t *const PERFORMERS[] = {[MAKER_GAIT] = perform_gait,
                                        [MAKER_FLIGHT] = perform_flight,
                                        [MAKER_WAVE] = perform_wave,
                                        [MAKER_ACTION] = perform_action};

static const char *locomotion_of(plan_t plan)
{
    return plan == PLAN_AVIAN ? "fly" : plan == PLAN_AQUATIC ? "swim" : plan == PLAN_SERPENTINE ? "slither" : "walk";
}

requests_t usual_requests(arena_t *arena, kind_t kind, plan_t plan, intent_t intent)
{
    const char *const creature[] = {"idle", locomotion_of(plan), "attack", "hit", "defeat", NULL};
    const char *const *names = kind == KIND_MECHANICAL ? (const char *const[]){"open", "spin", NULL}
                               : kind == KIND_STATIC   ? (const char *const[]){"hover", NULL}
                               : plan == PLAN_CHAIN    ? (const char *const[]){"sway", NULL}
                                                       : creature;
    requests_t requests = {0};
    for (int i = 0; names[i]; i++) {
        PUSH(arena, requests, request_named(arena, names[i], intent));
        requests.items[i].optional = true;
    }
    return requests;
}

void requests_check(arena_t *arena, const requests_t *requests)
{
    const clip_file_names_t names = clip_file_names(arena);
    for (int i = 0; i < requests->count; i++) {
        const request_t *request = &requests->items[i];
        for (int other = 0; other < i; other++)
            if (text_equal(requests->items[other].intent.name, request->intent.name))
                fail(arena_context(arena), FAILURE_USAGE, "the clip '%s' is asked for twice; give each its own name",
                     request->intent.name);
        if (request->file.json || text_equal(request->clip, MOVE) || clip_file_text(request->clip).size)
            continue;
        spelling_t spelling = {.word = request->clip};
        const char *all = "use one of move";
        for (int n = 0; n < names.count; n++) {
            spelling_offer(&spelling, names.items[n]);
            all = arena_format(arena, "%s, %s", all, names.items[n]);
        }
        fail(arena_context(arena), FAILURE_USAGE, "unknown clip '%s'; %s", request->clip,
             spelling_advice(arena, &spelling, all));
    }
}

typedef struct {
    arena_t *arena, *scratch;
    document_t *document;
    cast_t cast;
    findings_t *findings;
    const request_t *request;
    clip_t clip;
} rehearsal_t;

static _Noreturn void fail_unable(const rehearsal_t *rehearsal)
{
    arena_t *arena = rehearsal->scratch;
    const clip_file_names_t names = clip_file_names(arena);
    const char *able = "";
    for (int n = 0; n < names.count; n++) {
        script_t script;
        if (script_choose(arena, clip_file_builtin(arena, names.items[n]), &rehearsal->cast,
                          &rehearsal->request->intent, &script))
            able = arena_format(arena, "%s%s%s", able, able[0] ? ", " : "", names.items[n]);
    }
    fail(arena_context(arena), FAILURE_INPUT, "this %s %s cannot do '%s'; it can do %s%s", rehearsal->cast.plan,
         rehearsal->cast.performer ? "body" : "model", rehearsal->request->clip, able[0] ? able : "none of the clips",
         rehearsal->cast.performer ? "" : ". If it is a creature, give --kind deforming");
}

static bool choose(const rehearsal_t *rehearsal, script_t *script)
{
    arena_t *arena = rehearsal->scratch;
    const request_t *request = rehearsal->request;
    const cast_t *cast = &rehearsal->cast;
    if (request->file.json)
        return script_choose(arena, request->file, cast, &request->intent, script);
    const bool is_move = text_equal(request->clip, MOVE) && cast->performer;
    const form_t file = clip_file_builtin(arena, is_move ? locomotion_of(cast->performer->puppet.plan) : request->clip);
    if (file.json && script_choose(arena, file, cast, &request->intent, script))
        return true;
    return is_move && script_choose(arena, clip_file_builtin(arena, "walk"), cast, &request->intent, script);
}

static void rehearse(void *argument)
{
    rehearsal_t *rehearsal = argument;
    const intent_t *intent = &rehearsal->request->intent;
    const performer_t *performer = rehearsal->cast.performer;
    script_t script;
    if (!choose(rehearsal, &script))
        fail_unable(rehearsal);
    if (script.maker == MAKER_PROP) {
        rehearsal->clip = perform_prop(rehearsal->arena, rehearsal->document, &script, intent, rehearsal->findings);
        return;
    }
    performance_t performance = PERFORMERS[script.maker](rehearsal->scratch, performer, &script, intent);
    rehearsal->clip = performance_finish(rehearsal->arena, performer, intent, &performance);
}

static int add_clip(arena_t *arena, document_t *document, clip_t clip, findings_t *findings)
{
    for (int c = 0; c < document->clips.count; c++)
        if (text_equal(document->clips.items[c].name, clip.name)) {
            findings_add(findings, SEVERITY_WARNING, "clip_replaced",
                         "to keep both, give the new one another \"name\" in an --intent file",
                         "the model had a clip named '%s', and the new one takes its place", clip.name);
            document->clips.items[c] = clip;
            return c;
        }
    PUSH(arena, document->clips, clip);
    return document->clips.count - 1;
}

static const performer_t *cast_performer(rehearsal_t *rehearsal, const requests_t *requests)
{
    arena_t *scratch = rehearsal->scratch;
    known_rig_t rig = recover_rig(scratch, rehearsal->document);
    report_unsure_roles(&rig, rehearsal->findings);
    bool needs_root = false;
    for (int i = 0; i < requests->count; i++)
        needs_root |= requests->items[i].intent.root_motion;
    if (needs_root) {
        rehearsal->document =
            document_derive(rehearsal->arena, document_with_root(rehearsal->arena, rehearsal->document, &rig));
        rig = recover_rig(scratch, rehearsal->document);
    }
    const performer_t performer = performer_of(scratch, rehearsal->document, &rig, rehearsal->findings);
    return COPY(scratch, performer_t, &performer, 1);
}

animated_t document_animate(arena_t *arena, const document_t *document, kind_t kind, const requests_t *requests,
                            findings_t *findings)
{
    context_t *context = arena_context(arena);
    rehearsal_t rehearsal = {
        arena, arena_open(arena), document_derive(arena, document), {kind_name(kind), NULL}, .findings = findings};
    if (kind == KIND_DEFORMING) {
        rehearsal.cast.performer = cast_performer(&rehearsal, requests);
        rehearsal.cast.plan = plan_name(rehearsal.cast.performer->puppet.plan);
    }
    animated_t animated = {.document = rehearsal.document};
    for (int i = 0; i < requests->count; i++) {
        checkpoint(context, "animating", (double)i / requests->count);
        rehearsal.request = &requests->items[i];
        const bool is_last_hope = i + 1 == requests->count && !animated.made.count;
        if (context_try(context, rehearse, &rehearsal))
            PUSH(arena, animated.made, add_clip(arena, animated.document, rehearsal.clip, findings));
        else if (rehearsal.request->optional && context->failure == FAILURE_INPUT && !is_last_hope)
            findings_add(findings, kind == KIND_DEFORMING ? SEVERITY_WARNING : SEVERITY_INFO, "clip_left_out", NULL,
                         "'%s' was left out: %s", rehearsal.request->clip, context->message);
        else
            fail_again(context);
    }
    arena_close(rehearsal.scratch);
    return animated;
}
