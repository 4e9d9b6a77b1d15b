#include "queue/queue.h"

#include "base/digest.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/process.h"
#include "queue/database.h"

#include <stdlib.h>
#include <string.h>

enum { FORMAT_VERSION = 1 };

// A state is stored as its place in job_state_t. Lists of words are JSON arrays.
static const char SCHEMA[] =
    "CREATE TABLE jobs (id INTEGER PRIMARY KEY AUTOINCREMENT, batch TEXT NOT NULL, name TEXT NOT NULL,"
    "  arguments TEXT NOT NULL, folder TEXT NOT NULL, output TEXT, picture TEXT, time_limit INTEGER NOT NULL,"
    "  note TEXT, state INTEGER NOT NULL DEFAULT 0, attempts INTEGER NOT NULL DEFAULT 0,"
    "  step TEXT NOT NULL DEFAULT '', fraction REAL NOT NULL DEFAULT 0, message TEXT NOT NULL DEFAULT '',"
    "  result TEXT, gate_missed INTEGER NOT NULL DEFAULT 0, seconds REAL NOT NULL DEFAULT 0);"
    "CREATE INDEX jobs_by_state ON jobs (batch, state, id);"
    "CREATE TABLE batches (name TEXT PRIMARY KEY, workers INTEGER NOT NULL, command TEXT NOT NULL);"
    "PRAGMA user_version = 1";

#define JOB_COLUMNS                                                                                                    \
    "id, batch, name, arguments, folder, output, picture, time_limit, note, state, attempts, step, fraction, "         \
    "message, result, gate_missed, seconds"

struct queue {
    arena_t *arena;
    database_t *database;
    const char *path;
};

static int64_t stored_version(queue_t *queue)
{
    statement_t *query = database_query(queue->arena, queue->database, "PRAGMA user_version", "");
    statement_next(query);
    const int64_t version = statement_int(query, 0);
    statement_finish(query);
    return version;
}

static void create_tables(void *argument)
{
    queue_t *queue = argument;
    if (stored_version(queue) == 0)
        database_run(queue->database, SCHEMA);
}

queue_t *queue_open(arena_t *arena, const char *path)
{
    path = path ? path : getenv("SINEW_QUEUE");
    if (!path || !*path)
        path = path_join(arena, folder_of_state(arena), "queue.db");
    queue_t *queue = NEW(arena, queue_t, 1);
    queue->arena = arena;
    queue->path = folder_resolve(arena, path);
    folder_make(arena, path_folder(arena, queue->path));
    queue->database = database_open(arena, queue->path);
    if (stored_version(queue) == 0)
        queue_transaction(arena, queue, create_tables, queue);
    if (stored_version(queue) > FORMAT_VERSION)
        fail(arena_context(arena), FAILURE_INPUT,
             "%s: a later version of Sinew made this queue; upgrade, or name another with --queue", queue->path);
    return queue;
}

const char *queue_path(const queue_t *queue)
{
    return queue->path;
}

void queue_transaction(arena_t *arena, queue_t *queue, void (*body)(void *argument), void *argument)
{
    context_t *context = arena_context(arena);
    database_run(queue->database, "BEGIN IMMEDIATE");
    if (!context_try(context, body, argument)) {
        database_roll_back(queue->database);
        fail_again(context);
    }
    database_run(queue->database, "COMMIT");
}

static const char *words_to_text(arena_t *arena, words_t words)
{
    json_t *list = json_new_array(arena);
    words_to_json(arena, list, words);
    return json_print(arena, list, false);
}

static const char *json_to_text(arena_t *arena, const json_t *value)
{
    return value ? json_print(arena, value, false) : NULL;
}

static const json_t *json_column(arena_t *arena, const statement_t *row, int column)
{
    const char *text = statement_text(arena, row, column);
    return text ? json_parse(arena, bytes_of_text(text), JSON_DEFAULT_LIMITS) : NULL;
}

static words_t words_column(arena_t *arena, const statement_t *row, int column)
{
    return words_from_json(arena, json_column(arena, row, column));
}

// Runs a query of JOB_COLUMNS.
static queued_jobs_t read_jobs(arena_t *arena, statement_t *row)
{
    queued_jobs_t jobs = {0};
    while (statement_next(row)) {
        int column = 0;
        queued_job_t job = {.id = statement_int(row, column++)};
        job.batch = statement_text(arena, row, column++);
        job.request.name = statement_text(arena, row, column++);
        job.request.arguments = words_column(arena, row, column++);
        job.request.folder = statement_text(arena, row, column++);
        job.request.output = statement_text(arena, row, column++);
        job.request.picture = statement_text(arena, row, column++);
        job.request.time_limit = (int)statement_int(row, column++);
        job.request.note = json_column(arena, row, column++);
        job.state = (job_state_t)statement_int(row, column++);
        job.attempts = (int)statement_int(row, column++);
        job.step = statement_text(arena, row, column++);
        job.fraction = statement_double(row, column++);
        job.message = statement_text(arena, row, column++);
        job.result = json_column(arena, row, column++);
        job.gate_missed = statement_int(row, column++);
        job.seconds = statement_double(row, column);
        PUSH(arena, jobs, job);
    }
    return jobs;
}

int64_t queue_submit(arena_t *arena, queue_t *queue, const char *batch, const job_request_t *request)
{
    statement_t *insert =
        database_query(arena, queue->database,
                       "INSERT INTO jobs (batch, name, arguments, folder, output, picture, time_limit, note) "
                       "VALUES (?, ?, ?, ?, ?, ?, ?, ?) RETURNING " JOB_COLUMNS,
                       "ssssssis", batch, request->name, words_to_text(arena, request->arguments),
                       folder_resolve(arena, request->folder ? request->folder : "."), request->output,
                       request->picture, (int64_t)request->time_limit, json_to_text(arena, request->note));
    const queued_jobs_t jobs = read_jobs(arena, insert);
    return jobs.count ? jobs.items[0].id : 0;
}

void queue_start(arena_t *arena, queue_t *queue, const char *batch)
{
    const char *arguments[] = {process_self(arena), "jobs", "serve", "--queue", queue->path, "--batch", batch, NULL};
    process_detach(arena, arguments);
}

queued_job_t queue_find(arena_t *arena, queue_t *queue, int64_t id)
{
    const queued_jobs_t jobs = read_jobs(
        arena, database_query(arena, queue->database, "SELECT " JOB_COLUMNS " FROM jobs WHERE id = ?", "i", id));
    return jobs.count ? jobs.items[0] : (queued_job_t){0};
}

queued_job_t queue_job(arena_t *arena, queue_t *queue, int64_t id)
{
    const queued_job_t job = queue_find(arena, queue, id);
    if (!job.id)
        fail(arena_context(arena), FAILURE_INPUT, "%s has no job %lld; 'sinew jobs' lists them", queue->path,
             (long long)id);
    return job;
}

queued_jobs_t queue_jobs(arena_t *arena, queue_t *queue, const char *batch)
{
    return read_jobs(arena,
                     database_query(arena, queue->database,
                                    "SELECT " JOB_COLUMNS " FROM jobs WHERE ?1 IS NULL OR batch = ?1 ORDER BY id", "s",
                                    batch));
}

bool queue_cancel(arena_t *arena, queue_t *queue, int64_t id)
{
    return statement_finish(
        database_query(arena, queue->database,
                       "UPDATE jobs SET state = ?, step = '', message = 'cancelled' WHERE id = ? AND state <= ?", "iii",
                       (int64_t)JOB_CANCELLED, id, (int64_t)JOB_RUNNING));
}

bool queue_retry(arena_t *arena, queue_t *queue, int64_t id)
{
    return statement_finish(database_query(arena, queue->database,
                                           "UPDATE jobs SET state = ?, fraction = 0, message = '', result = NULL, "
                                           "gate_missed = 0 WHERE id = ? AND state >= ?",
                                           "iii", (int64_t)JOB_QUEUED, id, (int64_t)JOB_DONE));
}

void queue_forget(arena_t *arena, queue_t *queue, int64_t id)
{
    statement_finish(database_query(arena, queue->database, "DELETE FROM jobs WHERE id = ?", "i", id));
}

const char *job_state_name(job_state_t state)
{
    static const char *const NAMES[] = {"queued", "running", "running", "done", "failed", "skipped", "cancelled"};
    return NAMES[state];
}

const json_t *job_error(const queued_job_t *job)
{
    const json_t *findings = json_get(job->result, "findings");
    return job->state == JOB_DONE || !json_count(findings) ? NULL : json_at(findings, json_count(findings) - 1);
}

const char *job_error_code(const queued_job_t *job)
{
    return json_string(json_get(job_error(job), "code"), NULL);
}

json_t *job_to_json(arena_t *arena, const queued_job_t *job, json_t *parent, const char *key)
{
    json_t *object = json_put_object(arena, parent, key);
    json_put_int(arena, object, "id", job->id);
    json_put_string(arena, object, "batch", job->batch);
    json_put_string(arena, object, "name", job->request.name);
    json_put_string(arena, object, "command", job->request.arguments.items[0]);
    json_put_string(arena, object, "state", job_state_name(job->state));
    json_put_string(arena, object, "step", job->step);
    json_put_float(arena, object, "progress", job->state == JOB_DONE ? 1 : (float)job->fraction);
    json_put_string(arena, object, "message", job->message);
    json_put_bool(arena, object, "gate_missed", job->gate_missed);
    json_put_int(arena, object, "attempts", job->attempts);
    json_put_float(arena, object, "seconds", (float)job->seconds);
    json_put_copy(arena, object, "output", job->state == JOB_DONE ? json_get(job->result, "output") : NULL);
    json_put_string(arena, object, "picture", job->state == JOB_DONE ? job->request.picture : NULL);
    return object;
}

void jobs_count_to_json(arena_t *arena, queued_jobs_t jobs, json_t *object)
{
    for (job_state_t state = JOB_QUEUED; state <= JOB_CANCELLED; state++) {
        int count = 0;
        for (int i = 0; i < jobs.count; i++)
            count += strcmp(job_state_name(jobs.items[i].state), job_state_name(state)) == 0;
        json_put_int(arena, object, job_state_name(state), count);
    }
}

batch_command_t queue_command(arena_t *arena, queue_t *queue, const char *batch)
{
    statement_t *row =
        database_query(arena, queue->database, "SELECT workers, command FROM batches WHERE name = ?", "s", batch);
    batch_command_t command = {0};
    while (statement_next(row))
        command = (batch_command_t){(int)statement_int(row, 0), words_column(arena, row, 1)};
    return command;
}

void queue_set_command(arena_t *arena, queue_t *queue, const char *batch, const batch_command_t *command)
{
    statement_finish(database_query(arena, queue->database, "REPLACE INTO batches VALUES (?, ?, ?)", "sis", batch,
                                    (int64_t)command->workers, words_to_text(arena, command->words)));
}

bool queue_take_post(arena_t *arena, queue_t *queue, const char *batch, post_t post)
{
    const char *folder = arena_format(arena, "%s-locks", queue->path);
    const char *name = digest_of(arena, (bytes_t[]){bytes_of_text(batch)}, 1);
    folder_make(arena, folder);
    return database_lock(arena, arena_format(arena, "%s/%s.%d", folder, name, (int)post));
}

queued_job_t queue_claim(arena_t *arena, queue_t *queue, const char *batch)
{
    const queued_jobs_t jobs = read_jobs(
        arena, database_query(arena, queue->database,
                              "UPDATE jobs SET state = ?, attempts = attempts + 1 WHERE id = "
                              "(SELECT min(id) FROM jobs WHERE batch = ? AND state = ?) RETURNING " JOB_COLUMNS,
                              "isi", (int64_t)JOB_RUNNING, batch, (int64_t)JOB_QUEUED));
    return jobs.count ? jobs.items[0] : (queued_job_t){0};
}

bool queue_update(arena_t *arena, queue_t *queue, const queued_job_t *job, job_state_t from)
{
    return statement_finish(database_query(
        arena, queue->database,
        "UPDATE jobs SET state = ?, step = ?, fraction = ?, message = ?, result = ?, gate_missed = ?, seconds = ? "
        "WHERE id = ? AND state = ? AND attempts = ?",
        "isdssidiii", (int64_t)job->state, job->step, job->fraction, job->message, json_to_text(arena, job->result),
        (int64_t)job->gate_missed, job->seconds, job->id, (int64_t)from, (int64_t)job->attempts));
}
