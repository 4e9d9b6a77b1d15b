#include "base/text.h"
#include "body/plan_names.h"
#include "report/review/examiner.h"

#include <ctype.h>

const char *const status_names[] = {"pass", "conditional", "revise", "reject", NULL};
const char *const advice_names[] = {NULL, "rig", "retopologise", "static_prop", "regenerate"};

enum { REST_YAW = 30 };
enum { MOST_REVISIONS = 12 }; // a skin that needs mending in more ways and places is better made again

const char *concern_id(arena_t *arena, const concern_t *concern)
{
    if (!concern->place)
        return concern->code;
    char *id = arena_format(arena, "%s:%s", concern->code, concern->place), *end = id;
    for (const char *letter = id; *letter; letter++)
        if (*letter != '\'')
            *end++ = (char)(isspace((unsigned char)*letter) || *letter == '=' ? '_' : *letter);
    *end = 0;
    return id;
}

status_t concerns_status(const concerns_t *concerns)
{
    status_t status = STATUS_PASS;
    for (int i = 0; i < concerns->count; i++)
        if (!concerns->items[i].owner && concerns->items[i].status > status)
            status = concerns->items[i].status;
    return status;
}

static int accept_among(arena_t *arena, const concerns_t *concerns, const char *which, const char *owner)
{
    int count = 0;
    for (int i = 0; i < concerns->count; i++) {
        concern_t *concern = &concerns->items[i];
        if (text_equal(which, concern->code) || text_equal(which, concern_id(arena, concern))) {
            concern->owner = owner;
            count++;
        }
    }
    return count;
}

int review_accept(arena_t *arena, review_t *review, const char *which, const char *owner)
{
    for (int t = 0; t < review->trials.count; t++)
        accept_among(arena, &review->trials.items[t].concerns, which, owner);
    const int count = accept_among(arena, &review->concerns, which, owner);
    review->status = concerns_status(&review->concerns);
    return count;
}

static void sort_worst_first(arena_t *arena, concerns_t *concerns)
{
    concerns_t sorted = {0};
    for (status_t status = STATUS_REJECT; status > STATUS_PASS; status--)
        for (int i = 0; i < concerns->count; i++)
            if (concerns->items[i].status == status)
                PUSH(arena, sorted, concerns->items[i]);
    *concerns = sorted;
}

static void judge_skin_whole(examiner_t *examiner)
{
    int count = 0;
    for (int i = 0; i < examiner->review.concerns.count; i++)
        count += examiner->review.concerns.items[i].status >= STATUS_REVISE;
    if (count > MOST_REVISIONS && !examiner->options->given)
        examiner_raise(examiner,
                       (concern_t){"rig_unsound", NULL,
                                   arena_format(examiner->arena, "the skin has %d faults that need mending", count),
                                   examiner_command(examiner, "rig", ""), STATUS_REJECT, (float)count, MOST_REVISIONS,
                                   .trial = -1});
}

// The mesh is judged by the checklist, and by how it took the throwaway rig.
static void advise(examiner_t *examiner)
{
    review_t *review = &examiner->review;
    const verdict_t verdict = review->checklist->verdict;
    const status_t moved = concerns_status(&review->concerns);
    concern_t concern;
    if (verdict == VERDICT_REGENERATE) {
        review->advice = ADVICE_REGENERATE;
        concern = (concern_t){"no_rig",
                              NULL,
                              "the model has no rig, and its mesh is too broken to be worth one",
                              "generate it again; 'sinew inspect' lists its faults",
                              STATUS_REJECT,
                              .trial = -1};
    } else if (moved == STATUS_REJECT) {
        review->advice = ADVICE_STATIC_PROP;
        concern = (concern_t){"no_rig",
                              NULL,
                              "the model has no rig, and falls apart on a throwaway one",
                              "use it as a static prop, or generate it again with its limbs held apart",
                              STATUS_REJECT,
                              .trial = -1};
    } else if (verdict == VERDICT_RETOPOLOGISE || moved == STATUS_REVISE) {
        review->advice = ADVICE_RETOPOLOGISE;
        concern = (concern_t){"no_rig",
                              NULL,
                              "the model has no rig, and its mesh should be rebuilt before it gets one",
                              examiner_command(examiner, "retopo", ""),
                              STATUS_REVISE,
                              .trial = -1};
    } else {
        review->advice = ADVICE_RIG;
        concern = (concern_t){"no_rig",
                              NULL,
                              "the model has no rig, but moves well enough on a throwaway one",
                              examiner_command(examiner, "rig", ""),
                              STATUS_CONDITIONAL,
                              .trial = -1};
    }
    examiner_raise(examiner, concern);
}

// What does not move has only the checklist to pass.
static void judge_by_checklist(examiner_t *examiner)
{
    static const status_t STATUSES[] = {STATUS_PASS, STATUS_CONDITIONAL, STATUS_REVISE, STATUS_REJECT};
    const checklist_t *checklist = examiner->review.checklist;
    for (int c = 0; c < checklist->checks.count; c++) {
        const check_t *check = &checklist->checks.items[c];
        if (check->weight == VERDICT_READY)
            continue;
        for (int i = 0; i < check->triangle_count; i++)
            examiner_mark(examiner, 0, check->triangles[i]);
        examiner_raise(examiner,
                       (concern_t){check->id, check->place, check->message, check->fix, STATUSES[check->weight],
                                   (float)check->count, .located = check->point_count > 0,
                                   .point = check->point_count ? check->points[0] : v3(0, 0, 0)});
    }
    if (examiner->review.kind == KIND_STATIC)
        examiner->review.advice = checklist->verdict == VERDICT_REGENERATE ? ADVICE_REGENERATE : ADVICE_STATIC_PROP;
}

static void examine_mesh(examiner_t *examiner)
{
    const review_options_t *options = examiner->options;
    review_t *review = &examiner->review;
    examiner->gathered = document_gather(examiner->scratch, examiner->document, NULL);
    const bool is_creature = examiner->puppet.has_skin && examiner->puppet.plan != PLAN_CHAIN && !options->model.kind;
    review->kind = is_creature || options->given
                       ? KIND_DEFORMING
                       : document_kind(examiner->scratch, examiner->document, options->model.kind).kind;
    const bool bends = review->kind == KIND_DEFORMING && examiner->puppet.has_skin;
    const bool stands = !bends && review->kind != KIND_MECHANICAL;
    if (options->wants_checklist || options->given || stands) {
        const checklist_t checklist =
            checklist_make(examiner->arena, options->given ? options->given : examiner->document, &options->model);
        review->checklist = COPY(examiner->arena, checklist_t, &checklist, 1);
    }
    if (stands) {
        judge_by_checklist(examiner);
    } else if (bends) {
        examine_skin(examiner);
        judge_skin_whole(examiner);
    } else {
        examine_machine(examiner);
    }
    if (options->given)
        advise(examiner);
}

review_t review_make(arena_t *arena, const document_t *document, const review_options_t *options)
{
    arena_t *scratch = arena_open(arena);
    examiner_t examiner = {arena,
                           scratch,
                           document,
                           options,
                           .rig = recover_rig(scratch, document),
                           .review = {document, KIND_DEFORMING, .figures = json_new_object(arena)}};
    review_t *review = &examiner.review;
    for (const char *const *key = (const char *[]){"poses", "parts", "clips", "transitions", NULL}; *key; key++)
        json_put_array(arena, review->figures, *key);
    if (examiner.rig.skeleton.joints.count)
        examiner.puppet = puppet_of(scratch, document, &examiner.rig);
    examiner_add_trial(&examiner, (trial_t){TRIAL_REST, "rest", "at rest", .yaw = REST_YAW});
    if (document_triangle_count(scratch, document) || !examiner.puppet.bone_count)
        examine_mesh(&examiner);
    if (examiner.puppet.bone_count && review->kind == KIND_DEFORMING) {
        review->plan = plan_name(examiner.puppet.plan);
        examine_clips(&examiner);
    }
    examine_contract(&examiner);
    examine_budgets(&examiner);
    sort_worst_first(arena, &review->concerns);
    review->status = concerns_status(&review->concerns);
    arena_close(scratch);
    return *review;
}
