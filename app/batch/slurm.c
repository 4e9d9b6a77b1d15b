#include "batch/slurm.h"

#include "base/clock.h"
#include "base/digest.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/number.h"
#include "base/path.h"
#include "base/process.h"
#include "base/text.h"
#include "queue/serve.h"
#include "queue/staging.h"

#include <stdlib.h>

enum { FORMAT_VERSION = 1, MOST_TASKS = 1000 /* Slurm's usual MaxArraySize allows no more */ };
enum { NAP_MS = 100, FIRST_NAPS = 5, MOST_NAPS = 100 }; // between two questions to the controller

static const char SCRIPT[] = "#!/bin/sh\nexec \"$@\"\n"; // so that no shell reads a path

static const char *stored(arena_t *arena, const char *results, const char *name)
{
    return path_join(arena, path_join(arena, results, ".sinew-slurm"), name);
}

static const char *job_path(arena_t *arena, const char *results, const queued_job_t *job)
{
    return stored(arena, results, arena_format(arena, "%s.job", task_of_job(arena, job).id));
}

static void write_json(arena_t *arena, const char *path, const json_t *value)
{
    file_write(arena, path, (bytes_t[]){bytes_of_text(json_print(arena, value, false))}, 1);
}

static const json_t *read_json(arena_t *arena, const char *path)
{
    return json_parse(arena, file_read(arena, path, SIZE_MAX - 1), JSON_DEFAULT_LIMITS);
}

static void write_job(arena_t *arena, const char *results, const queued_job_t *job)
{
    json_t *file = json_new_object(arena);
    json_put_int(arena, file, "version", FORMAT_VERSION);
    json_put_string(arena, file, "name", job->request.name);
    words_to_json(arena, json_put_array(arena, file, "arguments"), job->request.arguments);
    json_put_string(arena, file, "folder", job->request.folder);
    json_put_string(arena, file, "output", job->request.output);
    json_put_string(arena, file, "picture", job->request.picture);
    json_put_int(arena, file, "time_limit", job->request.time_limit);
    json_put_copy(arena, file, "note", job->request.note);
    json_put_int(arena, file, "state", job->state);
    json_put_int(arena, file, "attempts", job->attempts);
    json_put_string(arena, file, "message", job->message);
    json_put_copy(arena, file, "result", job->result);
    json_put_bool(arena, file, "gate_missed", job->gate_missed);
    json_put_double(arena, file, "seconds", job->seconds);
    write_json(arena, job_path(arena, results, job), file);
}

static queued_job_t read_job(arena_t *arena, const char *results, const char *path)
{
    const json_t *file = read_json(arena, path);
    const double state = json_number(json_get(file, "state"), -1);
    if (json_number(json_get(file, "version"), 0) != FORMAT_VERSION || !(state >= 0 && state <= JOB_CANCELLED) ||
        json_count(json_get(file, "arguments")) < 2)
        fail(arena_context(arena), FAILURE_INPUT, "%s is not a job of this version of Sinew; upgrade, or remove it",
             path);
    const job_request_t request = {json_string(json_get(file, "name"), ""),
                                   words_from_json(arena, json_get(file, "arguments")),
                                   json_string(json_get(file, "folder"), ""),
                                   json_string(json_get(file, "output"), NULL),
                                   json_string(json_get(file, "picture"), NULL),
                                   (int)json_number(json_get(file, "time_limit"), 0),
                                   json_get(file, "note")};
    return (queued_job_t){0,
                          results,
                          request,
                          (job_state_t)state,
                          (int)json_number(json_get(file, "attempts"), 0),
                          .step = "",
                          .message = json_string(json_get(file, "message"), ""),
                          .result = json_get(file, "result"),
                          .gate_missed = json_boolean(json_get(file, "gate_missed"), false),
                          .seconds = json_number(json_get(file, "seconds"), 0)};
}

queued_jobs_t slurm_jobs(arena_t *arena, const char *results)
{
    const file_names_t names = file_list(arena, stored(arena, results, ""));
    queued_jobs_t jobs = {0};
    for (int i = 0; i < names.count; i++)
        if (text_equal(path_extension(names.items[i]), ".job"))
            PUSH(arena, jobs, read_job(arena, results, stored(arena, results, names.items[i])));
    return jobs;
}

void slurm_store(arena_t *arena, const char *results, const batch_plan_t *plan)
{
    folder_make(arena, stored(arena, results, ""));
    for (int i = 0; i < plan->dropped.count; i++)
        if (!file_exists(task_of_job(arena, &plan->dropped.items[i]).input.path))
            folder_remove(job_path(arena, results, &plan->dropped.items[i]));
    for (int i = 0; i < plan->added.count; i++)
        write_job(arena, results, &plan->added.items[i]);
}

// Gives what it printed. The words end with NULL.
static const char *ask_slurm(arena_t *arena, const char *const *words)
{
    const process_t *process = process_run(arena, words, NULL);
    const bytes_t said = process_code(process) ? process_errors(process) : process_output(process);
    char *text =
        said.size ? text_copy(arena, (const char *)said.data, said.size - (said.data[said.size - 1] == '\n')) : "";
    if (process_code(process))
        fail(arena_context(arena), FAILURE_SYSTEM, "%s failed: %s; --sbatch passes it options, such as a partition",
             words[0], text);
    return text;
}

static const char *slurm_name(arena_t *arena, const char *results)
{
    return arena_format(arena, "sinew-%.12s", digest_of(arena, (bytes_t[]){bytes_of_text(results)}, 1));
}

// Gives the job's number.
static const char *sbatch(arena_t *arena, const char *results, const submission_t *submission, const char *when,
                          const char *task)
{
    const char *own[] = {"sbatch",
                         "--parsable",
                         "--job-name",
                         slurm_name(arena, results),
                         "--chdir",
                         stored(arena, results, ""),
                         "--output=%a.log",
                         when,
                         arena_format(arena, "--cpus-per-task=%d", submission->threads)};
    const char *command[] = {
        stored(arena, results, "run.sh"), process_self(arena), "batch", "--slurm", task, "-o", results, NULL};
    words_t words = {0};
    words_append(arena, &words, (words_t){own, COUNT_OF(own), 0});
    words_append(arena, &words, submission->options);
    words_append(arena, &words, (words_t){command, COUNT_OF(command), 0});
    const char *said = ask_slurm(arena, words.items);
    return text_copy(arena, said, strcspn(said, ";"));
}

void slurm_submit(arena_t *arena, const char *results, const submission_t *submission)
{
    const queued_jobs_t jobs = slurm_jobs(arena, results);
    json_t *pending = json_new_array(arena), *swept = json_new_object(arena);
    for (const queued_job_t *job = jobs.items; job < jobs.items + jobs.count; job++) {
        if (job_ended(job))
            continue;
        json_put_string(arena, pending, NULL, path_name(job_path(arena, results, job)));
        if (job->request.output)
            json_put_bool(arena, swept, path_folder(arena, job->request.output), true);
    }
    for (json_member_t folder = json_first(swept); folder.key; folder = json_next(folder))
        staging_sweep(arena, folder.key);
    write_json(arena, stored(arena, results, "pending.json"), pending);
    file_write(arena, stored(arena, results, "run.sh"), (bytes_t[]){bytes_of_text(SCRIPT)}, 1);
    const int tasks = json_count(pending) < MOST_TASKS ? json_count(pending) : MOST_TASKS;
    const char *after = "--begin=now";
    if (tasks) {
        const char *array =
            arena_format(arena, "--array=0-%d%%%d", tasks - 1, submission->workers ? submission->workers : tasks);
        after =
            arena_format(arena, "--dependency=afterany:%s", sbatch(arena, results, submission, array, "--array-task"));
    }
    if (submission->summarizes)
        sbatch(arena, results, submission, after, "--summarize");
}

typedef struct {
    arena_t *arena;
    const char *name;
} watch_t;

static void watch_queue(void *argument)
{
    const watch_t *watch = argument;
    for (int naps = FIRST_NAPS;; naps += naps < MOST_NAPS) {
        arena_t *scratch = arena_open(watch->arena);
        const bool busy = *ask_slurm(scratch, (const char *[]){"squeue", "--noheader", "--name", watch->name, NULL});
        arena_close(scratch);
        if (!busy)
            return;
        for (int nap = 0; nap < naps; nap++) {
            checkpoint(arena_context(watch->arena), "waiting for Slurm", 0);
            clock_sleep(NAP_MS);
        }
    }
}

void slurm_wait(arena_t *arena, const char *results, bool owns)
{
    context_t *context = arena_context(arena);
    watch_t watch = {arena, slurm_name(arena, results)};
    if (context_try(context, watch_queue, &watch))
        return;
    if (owns && context->failure == FAILURE_CANCELLED)
        process_detach(arena, (const char *[]){"scancel", "--name", watch.name, NULL});
    fail_again(context);
}

static int array_number(arena_t *arena, const char *variable, int least)
{
    const char *text = getenv(variable);
    int number = -1;
    if (!text || !number_parse_int(text, text + strlen(text), &number) || number < least)
        fail(arena_context(arena), FAILURE_USAGE, "--array-task is for Slurm to run, and %s is not set", variable);
    return number;
}

static void keep_outcome(void *arena, const queued_job_t *job)
{
    write_job(arena, job->batch, job);
}

void slurm_run_task(arena_t *arena, const char *results)
{
    const int first = array_number(arena, "SLURM_ARRAY_TASK_ID", 0),
              stride = array_number(arena, "SLURM_ARRAY_TASK_COUNT", 1);
    const json_t *pending = read_json(arena, stored(arena, results, "pending.json"));
    queue_t *queue = queue_open(arena, path_join(arena, folder_temporary(arena), "queue.db"));
    for (int i = first; i < json_count(pending); i += stride) {
        const queued_job_t job = read_job(arena, results, stored(arena, results, json_string(json_at(pending, i), "")));
        if (!job_ended(&job)) // Slurm may run a task again
            queue_submit(arena, queue, results, &job.request);
    }
    serve_jobs(arena, queue, &(serving_t){results, 1, keep_outcome, arena});
}
