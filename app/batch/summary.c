#include "batch/summary.h"

#include "base/file.h"
#include "base/page.h"
#include "base/path.h"
#include "base/text.h"

#include <stdlib.h>

static const char PAGE_NAME[] = "batch.html";

static int by_name(const void *a, const void *b)
{
    const queued_job_t *first = a, *second = b;
    const int order = strcmp(first->request.name, second->request.name);
    return order ? order : strcmp(first->request.arguments.items[1], second->request.arguments.items[1]);
}

static double confidence_of(const queued_job_t *job)
{
    return job->gate_missed ? 0 : json_number(json_get(job->result, "confidence"), 1);
}

static int by_confidence(const void *a, const void *b)
{
    const double difference = confidence_of(a) - confidence_of(b);
    return difference != 0 ? (difference > 0) - (difference < 0) : by_name(a, b);
}

static void sort_jobs(queued_jobs_t jobs, int (*compare)(const void *, const void *))
{
    if (jobs.count)
        qsort(jobs.items, (size_t)jobs.count, sizeof *jobs.items, compare);
}

static void add_card(buffer_t *page, const queued_job_t *job)
{
    arena_t *scratch = arena_open(page->arena);
    const json_t *result = job->result;
    page_write(page, "<figure>");
    if (job->request.picture && file_exists(job->request.picture))
        page_image(page, file_read(scratch, job->request.picture, SIZE_MAX - 1), "image/png", job->request.name);
    page_write(page, "<figcaption><b>%s</b><br>%s", job->request.name,
               json_string(json_get(result, "plan"), json_string(json_get(result, "kind"), NULL)));
    if (json_get(result, "confidence"))
        page_write(page, ", %d%% sure", (int)(100 * json_number(json_get(result, "confidence"), 0)));
    if (json_get(result, "status")) {
        page_write(page, " ");
        page_badge(page, job->gate_missed ? TONE_POOR : TONE_PLAIN, json_string(json_get(result, "status"), ""));
    }
    page_write(page, "<small>%s</small></figcaption></figure>\n", job_doubt(job));
    arena_close(scratch);
}

static void add_cards(buffer_t *page, const char *heading, queued_jobs_t jobs)
{
    if (!jobs.count)
        return;
    sort_jobs(jobs, by_confidence);
    page_write(page, "<h2>%s</h2>\n<div class=\"cards\">\n", heading);
    for (int i = 0; i < jobs.count; i++)
        add_card(page, &jobs.items[i]);
    page_write(page, "</div>\n");
}

static void add_failures(buffer_t *page, queued_jobs_t jobs)
{
    if (!jobs.count)
        return;
    page_write(page, "<h2>Not done</h2>\n<table>\n");
    for (const queued_job_t *job = jobs.items; job < jobs.items + jobs.count; job++) {
        page_write(page, "<tr><td>");
        page_badge(page, job->state == JOB_FAILED ? TONE_BAD : TONE_FAIR, job_state_name(job->state));
        page_write(page, "</td><td>%s<small>%s</small></td></tr>\n", job->request.name, job_doubt(job));
    }
    page_write(page, "</table>\n");
}

typedef struct {
    queued_jobs_t doubtful, sound, undone;
} outcomes_t;

static void write_page(arena_t *arena, const char *path, const char *name, const outcomes_t *outcomes,
                       const char *tally)
{
    buffer_t page = {.arena = arena_open(arena)};
    page_begin(&page, name);
    const tone_t tone = outcomes->undone.count ? TONE_POOR : outcomes->doubtful.count ? TONE_FAIR : TONE_GOOD;
    page_write(&page,
               "<header class=\"%s\"><h1>%s</h1><p>%s</p><p class=\"faint\">To correct a guess, change its cell in "
               "<code>%s</code> and give that file to <code>sinew batch</code>.</p></header>\n",
               tone_class(tone), name, tally, SHEET_NAME);
    add_cards(&page, "To review", outcomes->doubtful);
    add_failures(&page, outcomes->undone);
    add_cards(&page, "Done", outcomes->sound);
    file_write(page.arena, path, (bytes_t[]){page_end(&page)}, 1);
    arena_close(page.arena);
}

void summary_of_start(front_call_t *call, const char *results, queued_jobs_t jobs, const sheet_t *sheet)
{
    arena_t *arena = call->arena;
    const char *path = path_join(arena, results, SHEET_NAME);
    sort_jobs(jobs, by_name);
    sheet_write(arena, path, jobs, sheet);
    jobs_count_to_json(arena, jobs, call->results);
    json_put_string(arena, call->results, "sheet", path);
    json_put_string(arena, call->results, "page", NULL);
    json_t *list = json_put_array(arena, call->results, "jobs");
    for (int i = 0; i < jobs.count; i++)
        json_put_bool(arena, job_to_json(arena, &jobs.items[i], list, NULL), "needs_review", job_doubt(&jobs.items[i]));
}

static int count_of(const front_call_t *call, const char *state)
{
    return (int)json_number(json_get(call->results, state), 0);
}

void summary_of_end(front_call_t *call, const char *results, queued_jobs_t jobs)
{
    arena_t *arena = call->arena;
    sheet_t edited = {0};
    if (file_exists(path_join(arena, results, SHEET_NAME)))
        sheet_read(arena, &edited, path_join(arena, results, SHEET_NAME));
    summary_of_start(call, results, jobs, &edited);
    outcomes_t outcomes = {0};
    for (const queued_job_t *job = jobs.items; job < jobs.items + jobs.count; job++) {
        const task_t task = task_of_job(arena, job);
        queued_jobs_t *list = job->state != JOB_DONE ? &outcomes.undone
                              : job_doubt(job)       ? &outcomes.doubtful
                                                     : &outcomes.sound;
        PUSH(arena, *list, *job);
        call->gate_missed |= job->gate_missed;
        if (job->state == JOB_DONE || task_is_waived(&task))
            continue;
        call->incomplete = true;
        findings_add(&call->findings, SEVERITY_WARNING, job->state == JOB_SKIPPED ? "job_skipped" : "job_failed", NULL,
                     "%s: %s", job->request.name, job_doubt(job));
    }
    const char *page = path_join(arena, results, PAGE_NAME);
    const char *tally = arena_format(arena, "%d done, of which %d to review; %d failed; %d skipped",
                                     count_of(call, "done"), outcomes.doubtful.count,
                                     outcomes.undone.count - count_of(call, "skipped"), count_of(call, "skipped"));
    write_page(arena, page, path_name(results), &outcomes, tally);
    json_put_string(arena, call->results, "page", page);
    call->summary = arena_format(arena, "%s; see %s", tally, page);
}
