// sinew jobs: lists, shows, waits for, cancels, retries and forgets the queue's jobs.
#include "base/buffer.h"
#include "base/clock.h"
#include "base/folder.h"
#include "base/number.h"
#include "base/process.h"
#include "base/spelling.h"
#include "base/text.h"
#include "queue/serve.h"

#include <math.h>

enum { POLL_MS = 25, MOST_SECONDS = 1 << 24 };

static const sinew_option_info options[] = {
    {"batch", SINEW_OPTION_TEXT, "DIR",
     .help = "Only the jobs of the batch that writes to this folder, or has this name."},
    {"timeout", SINEW_OPTION_INTEGER, "S", "Stop waiting after this long; 0 is never.", .preset = "0",
     .high = MOST_SECONDS},
    {"all", SINEW_OPTION_FLAG, .help = "Let cancel, retry or forget act on every job that it fits."},
    QUEUE_OPTION,
};

static const sinew_result_info results[] = {
    {"jobs",
     "Each with its `id`, `batch`, `name`, `command`, `state` (`queued`, `running`, `done`, `failed`, `skipped` or "
     "`cancelled`), `step`, `progress` (0 to 1), `message`, `gate_missed`, `attempts`, `seconds`, `output` and "
     "`picture`. "
     "`show` adds `arguments` and `result`."},
    {"done", "How many of them are; likewise `queued`, `running`, `failed`, `skipped` and `cancelled`."},
};

typedef struct {
    front_call_t *call;
    arena_t *arena;
    queue_t *queue;
    const char *batch; // or NULL
    queued_jobs_t jobs;
    bool named; // by number
} chosen_t;

static void choose(chosen_t *chosen, int first_operand)
{
    const words_t operands = chosen->call->operands;
    chosen->named = operands.count > first_operand;
    chosen->jobs = chosen->named ? (queued_jobs_t){0} : queue_jobs(chosen->arena, chosen->queue, chosen->batch);
    for (int i = first_operand; i < operands.count; i++) {
        const char *text = operands.items[i], *end = text + strlen(text);
        int id = 0;
        if (number_parse_int(text, end, &id) != end)
            fail(arena_context(chosen->arena), FAILURE_USAGE, "'%s' is not a job's number; 'sinew jobs' lists them",
                 text);
        PUSH(chosen->arena, chosen->jobs, queue_job(chosen->arena, chosen->queue, id));
    }
}

static void refresh(chosen_t *chosen)
{
    for (int i = 0; i < chosen->jobs.count; i++)
        chosen->jobs.items[i] = queue_job(chosen->arena, chosen->queue, chosen->jobs.items[i].id);
}

static void require_choice(const chosen_t *chosen)
{
    if (!chosen->named && !chosen->batch && !front_flag(chosen->call, "all"))
        fail(arena_context(chosen->arena), FAILURE_USAGE,
             "say which jobs: by their numbers, with --batch, or with --all");
}

static void leave_alone(chosen_t *chosen, const queued_job_t *job)
{
    if (chosen->named)
        findings_add(&chosen->call->findings, SEVERITY_WARNING, "job_left_alone", NULL,
                     "job %lld is %s, and was left so", (long long)job->id, job_state_name(job->state));
}

static void cancel_each(void *argument)
{
    chosen_t *chosen = argument;
    for (int i = 0; i < chosen->jobs.count; i++)
        if (!queue_cancel(chosen->arena, chosen->queue, chosen->jobs.items[i].id))
            leave_alone(chosen, &chosen->jobs.items[i]);
}

static void cancel(chosen_t *chosen)
{
    require_choice(chosen);
    queue_transaction(chosen->arena, chosen->queue, cancel_each, chosen);
    refresh(chosen);
}

// A job that is done runs again only if it is named.
static void retry(chosen_t *chosen)
{
    require_choice(chosen);
    words_t batches = {0};
    for (int i = 0; i < chosen->jobs.count; i++) {
        const queued_job_t *job = &chosen->jobs.items[i];
        if ((job->state == JOB_DONE && !chosen->named) || !queue_retry(chosen->arena, chosen->queue, job->id))
            leave_alone(chosen, job);
        else if (text_index(job->batch, batches.items, batches.count) < 0)
            PUSH(chosen->arena, batches, job->batch);
    }
    refresh(chosen);
    for (int i = 0; i < batches.count; i++)
        queue_start(chosen->arena, chosen->queue, batches.items[i]);
}

static void forget(chosen_t *chosen)
{
    require_choice(chosen);
    int kept = 0;
    for (int i = 0; i < chosen->jobs.count; i++) {
        const queued_job_t *job = &chosen->jobs.items[i];
        if (job_ended(job)) {
            queue_forget(chosen->arena, chosen->queue, job->id);
        } else {
            leave_alone(chosen, job);
            chosen->jobs.items[kept++] = *job;
        }
    }
    chosen->jobs.count = kept;
}

// A whole batch has ended only when its server has, since that writes the summary.
static void wait_for_all(chosen_t *chosen)
{
    const int limit = front_number(chosen->call, "timeout");
    const double end = limit ? clock_seconds() + limit : INFINITY;
    for (int i = 0; i < chosen->jobs.count && clock_seconds() < end; i++) {
        queued_job_t *job = &chosen->jobs.items[i];
        if (!job_ended(job))
            *job = await_job(chosen->arena, chosen->queue, job->id, limit ? fmax(end - clock_seconds(), 1e-3) : 0);
        const bool last_of_batch = i + 1 == chosen->jobs.count || !text_equal(job[1].batch, job->batch);
        while (!chosen->named && last_of_batch && clock_seconds() < end &&
               batch_is_closing(chosen->arena, chosen->queue, job->batch)) {
            checkpoint(arena_context(chosen->arena), "finishing", 1);
            clock_sleep(POLL_MS);
        }
    }
    refresh(chosen);
    for (int i = 0; i < chosen->jobs.count; i++) {
        chosen->call->incomplete |= chosen->jobs.items[i].state != JOB_DONE;
        chosen->call->gate_missed |= chosen->jobs.items[i].gate_missed;
    }
}

// One process at most waits behind the server, which is enough: it sees every job that the server has missed.
static void serve(chosen_t *chosen)
{
    if (!chosen->batch)
        fail(arena_context(chosen->arena), FAILURE_USAGE, "say which batch to serve, with --batch");
    arena_t *standing_by = arena_open(chosen->arena), *serving = arena_open(chosen->arena);
    if (!queue_take_post(standing_by, chosen->queue, chosen->batch, POST_STANDBY))
        return;
    serve_begin(serving, chosen->queue, chosen->batch);
    arena_close(standing_by);
    const batch_command_t command = queue_command(chosen->arena, chosen->queue, chosen->batch);
    chosen->jobs.count = 0;
    serve_jobs(serving, chosen->queue, &(serving_t){chosen->batch, .workers = command.workers});
    words_t words = {0};
    PUSH(serving, words, process_self(serving));
    words_append(serving, &words, command.words);
    PUSH(serving, words, NULL);
    if (command.words.count)
        process_run(serving, words.items, NULL);
}

static const char *detail_of(arena_t *arena, const queued_job_t *job)
{
    if (job->state == JOB_RUNNING)
        return arena_format(arena, "%d%% %s", (int)(100 * job->fraction), job->step);
    return job->state == JOB_DONE ? json_string(json_get(job->result, "output"), "") : job->message;
}

static void tell(const chosen_t *chosen, bool in_full)
{
    arena_t *arena = chosen->arena;
    buffer_t text = {.arena = arena};
    json_t *list = json_put_array(arena, chosen->call->results, "jobs");
    for (int i = 0; i < chosen->jobs.count; i++) {
        const queued_job_t *job = &chosen->jobs.items[i];
        json_t *entry = job_to_json(arena, job, list, NULL);
        buffer_format(&text, "%6lld  %-9s  %-9s  %s  %s\n", (long long)job->id, job_state_name(job->state),
                      job->request.arguments.items[0], job->request.name, detail_of(arena, job));
        if (!in_full)
            continue;
        words_to_json(arena, json_put_array(arena, entry, "arguments"), job->request.arguments);
        json_put_copy(arena, entry, "result", job->result);
        buffer_format(&text, "%s\n", json_print(arena, entry, true));
    }
    jobs_count_to_json(arena, chosen->jobs, chosen->call->results);
    if (!chosen->call->json)
        console_text(chosen->call->console, chosen->jobs.count ? buffer_string(&text) : "No jobs.\n");
}

static void run(front_call_t *call)
{
    static const struct {
        const char *name;
        void (*act)(chosen_t *chosen);
    } verbs[] = {{"list", NULL},   {"show", NULL},     {"wait", wait_for_all}, {"cancel", cancel},
                 {"retry", retry}, {"forget", forget}, {"serve", serve}};
    const char *verb = call->operands.count ? call->operands.items[0] : "list", *batch = front_text(call, "batch");
    spelling_t spelling = {.word = verb};
    int v = 0;
    for (; v < COUNT_OF(verbs) && !text_equal(verbs[v].name, verb); v++)
        spelling_offer(&spelling, verbs[v].name);
    if (v == COUNT_OF(verbs))
        fail(arena_context(call->arena), FAILURE_USAGE, "'sinew jobs' cannot '%s'; %s", verb,
             spelling_advice(call->arena, &spelling, "it can list, show, wait, cancel, retry and forget"));
    chosen_t chosen = {call, call->arena, queue_open(call->arena, front_text(call, "queue")), .batch = batch};
    if (batch && !queue_jobs(call->arena, chosen.queue, batch).count)
        chosen.batch = folder_resolve(call->arena, batch);
    choose(&chosen, 1);
    if (verbs[v].act)
        verbs[v].act(&chosen);
    tell(&chosen, text_equal(verb, "show"));
}

const front_t jobs_front = {
    .info =
        {"jobs", "List, wait for, cancel or retry queued work.",
         "The jobs of batches, the studio and agents are in one queue. `wait` takes up work that was interrupted, and "
         "exits with 1 unless every job is done. `retry` returns at once. `forget` removes jobs that have ended from "
         "the list, "
         "and no files. `serve` runs a batch's jobs, and is what the others start for that.",
         "sinew jobs wait --batch rigged/"},
    .operands = "[list|show|wait|cancel|retry|forget|serve] [JOB...]",
    .options = options,
    .option_count = COUNT_OF(options),
    .results = results,
    .result_count = COUNT_OF(results),
    .run = run,
};
