#include "batch/plan.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

#include <ctype.h>

typedef struct {
    arena_t *arena;
    const wanted_t *wanted;
    json_t *families; // a key for each that is taken
    batch_plan_t plan;
} planner_t;

// Results whose files could share a name are of one family: "Wolf", "wolf_LOD1" and "wolf.draft".
static const char *family_of(arena_t *arena, const char *stem)
{
    char *family = text_lower(arena, stem);
    char *level = strrchr(family, '_');
    if (level && text_starts_with(level, "_lod") && isdigit((unsigned char)level[4]) && !level[5])
        *level = 0;
    if (text_equal(path_extension(family), ".draft"))
        *strrchr(family, '.') = 0;
    return family;
}

static bool claim_stem(planner_t *planner, const char *stem)
{
    const char *family = family_of(planner->arena, stem);
    const bool taken = json_has(planner->families, family);
    json_put_bool(planner->arena, planner->families, family, true);
    return !taken;
}

static const char *new_stem(planner_t *planner, const input_t *input)
{
    arena_t *arena = planner->arena;
    const char *plain = path_join(arena, path_folder(arena, input->label), path_stem(arena, input->label));
    if (input->object)
        plain = arena_format(arena, "%s_%s", plain, path_label(arena, &(file_labels_t){0}, input->object, "mesh"));
    const char *stem = plain;
    for (int copy = 2; !claim_stem(planner, stem); copy++)
        stem = arena_format(arena, "%s_%d", plain, copy);
    return stem;
}

static bool same_limits(const order_t *a, const order_t *b)
{
    bool same = a->time_limit == b->time_limit && a->limits.count == b->limits.count;
    for (int i = 0; i < a->limits.count && same; i++)
        same = text_equal(a->limits.items[i], b->limits.items[i]);
    return same;
}

// Whether running it again could only end as it did.
static bool stands(const queued_job_t *job, const task_t *was, const task_t *is)
{
    if (!text_equal(was->key, is->key))
        return false;
    const char *output = json_string(json_get(job->result, "output"), NULL);
    switch (job->state) {
    case JOB_DONE:
        return !output || file_exists(output);
    case JOB_FAILED:
        return text_equal(job_error_code(job), "bad_input") || text_equal(job_error_code(job), "wrong_usage");
    case JOB_QUEUED:
    case JOB_SKIPPED:
        return same_limits(&was->order, &is->order);
    default:
        return job->state != JOB_CANCELLED;
    }
}

static void revise(planner_t *planner, const queued_job_t *job, const task_t *was, const order_t *order)
{
    task_t task = *was;
    task.order = order ? *order : was->order;
    task.corrections = sheet_corrections(&planner->wanted->sheet, task.id, was->corrections);
    const queued_job_t fresh = task_to_job(planner->arena, &task, planner->wanted->results);
    if (stands(job, was, &task))
        return;
    PUSH(planner->arena, planner->plan.dropped, *job);
    PUSH(planner->arena, planner->plan.added, fresh);
}

batch_plan_t plan_batch(arena_t *arena, const wanted_t *wanted, queued_jobs_t old)
{
    planner_t planner = {arena, wanted, .families = json_new_object(arena)};
    json_t *unmatched = json_new_object(arena);
    for (int i = 0; i < wanted->inputs.count; i++)
        json_put_bool(arena, unmatched, input_id(arena, &wanted->inputs.items[i]), true);
    for (const queued_job_t *job = old.items; job < old.items + old.count; job++) {
        const task_t task = task_of_job(arena, job);
        if (job->state != JOB_DONE && !file_exists(task.input.path)) {
            PUSH(arena, planner.plan.dropped, *job);
            continue;
        }
        claim_stem(&planner, task.stem);
        if (file_exists(task.input.path))
            revise(&planner, job, &task, !wanted->inputs.count || json_has(unmatched, task.id) ? wanted->order : NULL);
        json_remove(unmatched, task.id);
    }
    for (const input_t *input = wanted->inputs.items; input < wanted->inputs.items + wanted->inputs.count; input++) {
        const char *id = input_id(arena, input);
        if (!json_has(unmatched, id))
            continue;
        task_t task = {id, *input, *wanted->order, sheet_corrections(&wanted->sheet, id, (corrections_t){{0}}),
                       .stem = new_stem(&planner, input)};
        PUSH(arena, planner.plan.added, task_to_job(arena, &task, wanted->results));
    }
    return planner.plan;
}
