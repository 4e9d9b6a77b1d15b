#include "run/recipe/account.h"

#include "base/buffer.h"
#include "base/number.h"
#include "body/plan_names.h"
#include "doc/gather.h"

enum { NAME_WIDTH = 11 };

static const char *const STATES[] = {
    [STEP_SKIPPED] = "skipped", [STEP_PLANNED] = "planned", [STEP_DONE] = "done", [STEP_CACHED] = "cached"};

static void put_steps(arena_t *arena, const cooking_t *cooking, json_t *list)
{
    for (int i = 0; i < cooking->recipe->steps.count; i++) {
        const recipe_step_t *step = &cooking->recipe->steps.items[i];
        const step_run_t *run = &cooking->runs[i];
        json_t *entry = json_put_object(arena, list, NULL);
        json_put_string(arena, entry, "name", step->name);
        json_put_string(arena, entry, "run", step->stage ? step->stage->info.name : NULL);
        json_put_string(arena, entry, "state", STATES[run->state]);
        json_put_string(arena, entry, "why", run->why);
        if (run->state < STEP_DONE)
            continue;
        json_put_string(arena, entry, "summary", run->outcome.summary);
        json_put_copy(arena, entry, "results", run->outcome.results);
    }
}

// From the last step that has this result.
static void put_latest(arena_t *arena, const cooking_t *cooking, json_t *results, const char *key, const stage_t *of)
{
    const json_t *value = NULL;
    for (int i = 0; i < cooking->recipe->steps.count; i++)
        if ((!of || cooking->recipe->steps.items[i].stage == of) && json_has(cooking->runs[i].outcome.results, key))
            value = json_get(cooking->runs[i].outcome.results, key);
    json_put_copy(arena, results, key, value);
}

static float height_of(arena_t *arena, const document_t *document)
{
    if (!document_triangle_count(arena, document))
        return 0;
    const soup_t soup = document_gather(arena, document, NULL).soup;
    float low = INFINITY, high = -INFINITY;
    for (int c = 0; c < 3 * soup.triangle_count; c++) {
        low = lesser(low, soup.points[soup.corners[c]].y);
        high = greater(high, soup.points[soup.corners[c]].y);
    }
    return high - low;
}

static const char *steps_text(arena_t *arena, const cooking_t *cooking)
{
    const checklist_t *list = cooking->facts.checklist;
    buffer_t text = {.arena = arena};
    if (list)
        buffer_format(&text, "It is %s, because %s.\n\n", kind_name(list->kind.kind), list->kind.reason);
    for (int i = 0; i < cooking->recipe->steps.count; i++) {
        const recipe_step_t *step = &cooking->recipe->steps.items[i];
        const step_run_t *run = &cooking->runs[i];
        const char *said = run->state >= STEP_DONE ? run->outcome.summary : run->why;
        buffer_format(&text, "  %-8s %-*s %s", STATES[run->state], NAME_WIDTH, step->name, said ? said : "");
        for (int word = 0; word < step->program.count && run->state == STEP_PLANNED; word++)
            buffer_format(&text, "%s%s", word || said ? " " : "", step->program.items[word]);
        buffer_char(&text, '\n');
    }
    return buffer_string(&text);
}

static const char *summary_of(arena_t *arena, const cooking_t *cooking, const json_t *results)
{
    int counts[COUNT_OF(STATES)] = {0};
    for (int i = 0; i < cooking->recipe->steps.count; i++)
        counts[cooking->runs[i].state]++;
    if (cooking->settings->dry_run)
        return arena_format(arena, "a dry run, with %d of %d steps planned", counts[STEP_PLANNED],
                            cooking->recipe->steps.count);
    buffer_t text = {.arena = arena};
    const char *nature = json_string(json_get(results, "plan"), json_string(json_get(results, "kind"), NULL));
    const float height = (float)(round(1000 * json_number(json_get(results, "height"), 0)) / 1000);
    if (nature)
        buffer_format(&text, "%s, ", nature);
    buffer_format(&text, "%s m tall, %d triangles", number_from_float(height).text,
                  (int)json_number(json_get(results, "triangles"), 0));
    if (counts[STEP_CACHED])
        buffer_format(&text, ", %d of %d steps from the cache", counts[STEP_CACHED],
                      counts[STEP_CACHED] + counts[STEP_DONE]);
    if (json_get(results, "status"))
        buffer_format(&text, ", review: %s", json_string(json_get(results, "status"), ""));
    return buffer_string(&text);
}

job_t account_of(const cooking_t *cooking, const dish_t *dish)
{
    static const char *const READBACKS[] = {[READBACK_MATCHES] = "matches", [READBACK_DIFFERS] = "differs"};
    arena_t *arena = cooking->facts.start->scratch;
    const checklist_t *list = cooking->facts.checklist;
    const bool deforms = list && list->kind.kind == KIND_DEFORMING;
    json_t *results = json_new_object(arena);
    json_put_string(arena, results, "kind", list ? kind_name(list->kind.kind) : NULL);
    json_put_string(arena, results, "plan",
                    dish->document->plan || !deforms ? dish->document->plan : plan_name(list->kind.plan));
    put_latest(arena, cooking, results, "runner_up", &rig_stage);
    put_latest(arena, cooking, results, "confidence", &rig_stage);
    json_put_float(arena, results, "height", height_of(arena, dish->document));
    json_put_int(arena, results, "triangles", document_triangle_count(arena, dish->document));
    put_latest(arena, cooking, results, "status", NULL);
    json_put_string(arena, results, "read_back", READBACKS[dish->readback]);
    json_put_bool(arena, results, "draft", dish->is_draft);
    json_put_copy(arena, results, "notes", json_copy_object(arena, dish->document->notes));
    put_steps(arena, cooking, json_put_array(arena, results, "steps"));
    return (job_t){.results = results,
                   .summary = summary_of(arena, cooking, results),
                   .text = steps_text(arena, cooking),
                   .gate_missed = dish->gate_missed};
}
