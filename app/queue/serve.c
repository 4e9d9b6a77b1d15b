#include "queue/serve.h"

#include "base/clock.h"
#include "base/number.h"
#include "base/process.h"
#include "base/text.h"
#include "queue/staging.h"

enum { TICK_MS = 100, POLL_MS = 25 };
static const double RESTART_SECONDS = 2; // that a server is given to take its post

typedef struct {
    arena_t *arena; // NULL while the worker is idle
    queued_job_t job;
    process_t *process;
    double began;
    bool late; // it was killed for running out of time
} worker_t;

typedef struct {
    arena_t *arena;
    queue_t *queue;
    const serving_t *serving;
    processes_t *processes;
    worker_t *workers, *current;
    int worker_count;
} server_t;

static void land(arena_t *arena, queue_t *queue, queued_job_t *job)
{
    staging_land(arena, job);
    queue_update(arena, queue, job, JOB_LANDING);
}

void serve_begin(arena_t *arena, queue_t *queue, const char *batch)
{
    while (!queue_take_post(arena, queue, batch, POST_SERVER)) {
        checkpoint(arena_context(arena), "waiting for its server", 0);
        clock_sleep(POLL_MS);
    }
    arena_t *scratch = arena_open(arena);
    const queued_jobs_t jobs = queue_jobs(scratch, queue, batch);
    for (int i = 0; i < jobs.count; i++) {
        queued_job_t *job = &jobs.items[i];
        if (job->state == JOB_LANDING) {
            land(scratch, queue, job);
        } else if (job->state == JOB_RUNNING) {
            job->state = JOB_QUEUED;
            queue_update(scratch, queue, job, JOB_RUNNING);
        }
        if (job->attempts)
            staging_clear(scratch, job);
    }
    arena_close(scratch);
}

static void spawn(void *argument)
{
    const server_t *server = argument;
    worker_t *worker = server->current;
    worker->process = process_start(worker->arena, server->processes, staging_begin(worker->arena, &worker->job),
                                    worker->job.request.folder);
}

static void release(worker_t *worker)
{
    arena_close(worker->arena);
    *worker = (worker_t){0};
}

// The outcome is stored before any file moves, so that a job is never done twice.
static void conclude(const server_t *server, worker_t *worker)
{
    queued_job_t *job = &worker->job;
    job->seconds = clock_seconds() - worker->began;
    const bool stands = queue_update(worker->arena, server->queue, job, JOB_RUNNING);
    if (stands && job->state == JOB_LANDING)
        land(worker->arena, server->queue, job);
    else if (stands || queue_find(worker->arena, server->queue, job->id).attempts <= job->attempts)
        staging_clear(worker->arena, job);
    if (stands && job_ended(job) && server->serving->on_end)
        server->serving->on_end(server->serving->user, job);
    release(worker);
}

// Leaves the worker idle only if no job is queued.
static void employ(server_t *server, worker_t *worker)
{
    context_t *context = arena_context(server->arena);
    while (!worker->arena) {
        *worker = (worker_t){.arena = arena_open(server->arena), .began = clock_seconds()};
        worker->job = queue_claim(worker->arena, server->queue, server->serving->batch);
        if (!worker->job.id) {
            release(worker);
            return;
        }
        server->current = worker;
        if (!context_try(context, spawn, server)) {
            worker->job.state = JOB_FAILED;
            worker->job.message = arena_format(worker->arena, "%s", context->message);
            conclude(server, worker);
        }
    }
}

// From the last whole line of the form "progress: 42 step".
static void read_progress(worker_t *worker)
{
    const bytes_t said = process_errors(worker->process);
    for (size_t start = 0, end = 0; end < said.size; end++) {
        if (said.data[end] != '\n')
            continue;
        int percent = 0;
        const char *line_end = (const char *)said.data + end;
        const char *step =
            bytes_match(said, start, PROGRESS_MARK)
                ? number_parse_int((const char *)said.data + start + strlen(PROGRESS_MARK), line_end, &percent)
                : NULL;
        if (step && step < line_end && percent >= 100 * worker->job.fraction - 0.5) {
            worker->job.step = text_copy(worker->arena, step + 1, (size_t)(line_end - step - 1));
            worker->job.fraction = percent / 100.0;
        }
        start = end + 1;
    }
}

// The update finds out whether the job has been cancelled.
static void watch(const server_t *server, worker_t *worker)
{
    arena_t *scratch = arena_open(worker->arena);
    const int limit = worker->job.request.time_limit;
    read_progress(worker);
    worker->late = limit && clock_seconds() - worker->began > limit;
    if (worker->late || !queue_update(scratch, server->queue, &worker->job, JOB_RUNNING))
        process_kill(worker->process);
    arena_close(scratch);
}

static void collect(const server_t *server, worker_t *worker)
{
    queued_job_t *job = &worker->job;
    staging_judge(worker->arena, job, process_code(worker->process), process_output(worker->process),
                  process_errors(worker->process));
    if (job->state != JOB_LANDING && atomic_load(&arena_context(server->arena)->cancelled)) {
        *job = (queued_job_t){job->id, job->batch, job->request, JOB_QUEUED, job->attempts, .step = "", .message = ""};
    } else if (job->state != JOB_LANDING && worker->late) {
        job->state = JOB_SKIPPED;
        job->message = arena_format(worker->arena, "it took longer than %d s; raise the limit with --time-limit",
                                    job->request.time_limit);
    }
    conclude(server, worker);
}

void serve_jobs(arena_t *arena, queue_t *queue, const serving_t *serving)
{
    context_t *context = arena_context(arena);
    server_t server = {arena_open(arena), queue, serving,
                       .worker_count = serving->workers ? serving->workers : core_count()};
    server.processes = processes_open(server.arena);
    server.workers = NEW(server.arena, worker_t, server.worker_count);
    double watched = clock_seconds();
    for (bool busy = true; busy;) {
        const bool stopping = atomic_load(&context->cancelled), due = clock_seconds() - watched >= TICK_MS / 1000.0;
        watched = due ? clock_seconds() : watched;
        busy = false;
        for (worker_t *worker = server.workers; worker < server.workers + server.worker_count; worker++) {
            if (worker->arena && process_ended(worker->process))
                collect(&server, worker);
            else if (worker->arena && stopping)
                process_kill(worker->process);
            else if (worker->arena && due)
                watch(&server, worker);
            if (!stopping)
                employ(&server, worker);
            busy = busy || worker->arena;
        }
        if (busy)
            processes_wait(server.processes, TICK_MS);
    }
    arena_close(server.arena);
    checkpoint(context, "finishing", 1);
}

static bool batch_is_served(arena_t *arena, queue_t *queue, const char *batch)
{
    arena_t *scratch = arena_open(arena);
    const bool vacant = queue_take_post(scratch, queue, batch, POST_SERVER);
    arena_close(scratch);
    return !vacant;
}

void serve_if_abandoned(arena_t *arena, queue_t *queue, const char *batch)
{
    if (!batch_is_served(arena, queue, batch))
        queue_start(arena, queue, batch);
}

bool batch_is_closing(arena_t *arena, queue_t *queue, const char *batch)
{
    return queue_command(arena, queue, batch).words.count && batch_is_served(arena, queue, batch);
}

queued_job_t await_job(arena_t *arena, queue_t *queue, int64_t id, double seconds)
{
    const double began = clock_seconds();
    double started = began - RESTART_SECONDS;
    for (bool over = false; !over;) {
        arena_t *scratch = arena_open(arena);
        const queued_job_t job = queue_job(scratch, queue, id);
        over = job_ended(&job) || (seconds > 0 && clock_seconds() - began >= seconds);
        if (!job_ended(&job) && clock_seconds() - started >= RESTART_SECONDS) {
            started = clock_seconds();
            serve_if_abandoned(scratch, queue, job.batch);
        }
        if (!over) {
            checkpoint(arena_context(arena), job.request.name, job.fraction);
            clock_sleep(POLL_MS);
        }
        arena_close(scratch);
    }
    return queue_job(arena, queue, id);
}
