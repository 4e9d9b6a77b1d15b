// The queue: jobs, each a `sinew` command line, as rows in SQLite. Any number of processes and threads may use one
// queue, each through a `queue_t` of its own.
//
// Jobs belong to a named batch, which one process at a time serves by running them in worker processes.
#pragma once

#include "front/front.h"

typedef struct queue queue_t;

typedef enum {
    JOB_QUEUED,
    JOB_RUNNING,
    JOB_LANDING, // the work is done, and its files are being moved into place
    JOB_DONE,
    JOB_FAILED,
    JOB_SKIPPED, // over a limit of size, time or memory
    JOB_CANCELLED,
} job_state_t;

typedef struct {
    const char *name;    // for people
    words_t arguments;   // the command, its model and its options; without -o and --json
    const char *folder;  // that relative paths start from, or NULL for the current one
    const char *output;  // as for -o, or NULL if the command writes nothing. It appears whole or not at all.
    const char *picture; // a PNG to draw the result in, or NULL
    int time_limit;      // seconds; 0 for none
    const json_t *note;  // the submitter's own, or NULL
} job_request_t;

typedef struct {
    int64_t id;
    const char *batch;
    job_request_t request;
    job_state_t state;
    int attempts;
    const char *step;     // what a running job is doing, or ""
    double fraction;      // of that job, from 0 to 1
    const char *message;  // why it was not done, or ""
    const json_t *result; // what the command printed for --json, or NULL
    bool gate_missed;     // it is done, but exited with 3
    double seconds;       // that the worker took
} queued_job_t;
typedef LIST(queued_job_t) queued_jobs_t;

// The row for a front's table of options.
#define QUEUE_OPTION                                                                                                   \
    {                                                                                                                  \
        "queue", SINEW_OPTION_FILE, "FILE",                                                                            \
            .help = "The queue's database. Otherwise $SINEW_QUEUE, or sinew/queue.db in the user's state folder."      \
    }

// A NULL path is the user's own queue. It closes with the arena.
queue_t *queue_open(arena_t *arena, const char *path);
const char *queue_path(const queue_t *queue);

int64_t queue_submit(arena_t *arena, queue_t *queue, const char *batch, const job_request_t *request);

// Sees that the batch's jobs are run, by a process that outlives this one and ends when they have. Returns at once.
void queue_start(arena_t *arena, queue_t *queue, const char *batch);

// If there is no such job, the first gives one whose id is 0, and the second fails.
queued_job_t queue_find(arena_t *arena, queue_t *queue, int64_t id);
queued_job_t queue_job(arena_t *arena, queue_t *queue, int64_t id);

// Oldest first. NULL stands for every batch.
queued_jobs_t queue_jobs(arena_t *arena, queue_t *queue, const char *batch);

// Each returns false, and changes nothing, for a job that has ended or has not, respectively.
bool queue_cancel(arena_t *arena, queue_t *queue, int64_t id);
bool queue_retry(arena_t *arena, queue_t *queue, int64_t id);

void queue_forget(arena_t *arena, queue_t *queue, int64_t id);

// Makes all the changes of `body`, or none.
void queue_transaction(arena_t *arena, queue_t *queue, void (*body)(void *argument), void *argument);

static inline bool job_ended(const queued_job_t *job)
{
    return job->state >= JOB_DONE;
}

const char *job_state_name(job_state_t state); // landing is "running"

// The finding that says why its command failed, and that finding's code. NULL if it gave none.
const json_t *job_error(const queued_job_t *job);
const char *job_error_code(const queued_job_t *job);

// As `sinew jobs --json` shows it: id, batch, name, command, state, step, progress, message, seconds, output, picture.
json_t *job_to_json(arena_t *arena, const queued_job_t *job, json_t *parent, const char *key);

// Sets a key for each state, with how many of the jobs are in it.
void jobs_count_to_json(arena_t *arena, queued_jobs_t jobs, json_t *object);

// For those who serve a batch.

// How a server that was started in the background goes about a batch. Both may be zero.
typedef struct {
    int workers;
    words_t words; // a `sinew` command line to run once the jobs have ended
} batch_command_t;
batch_command_t queue_command(arena_t *arena, queue_t *queue, const char *batch);
void queue_set_command(arena_t *arena, queue_t *queue, const char *batch, const batch_command_t *command);

// Makes this process the batch's server, or the next in line, until the arena closes or the process ends in any way.
// Returns false if another is.
typedef enum { POST_SERVER, POST_STANDBY } post_t;
bool queue_take_post(arena_t *arena, queue_t *queue, const char *batch, post_t post);

// Marks the batch's oldest queued job as running. Its id is 0 if there is none.
queued_job_t queue_claim(arena_t *arena, queue_t *queue, const char *batch);

// Stores the job's state, progress and outcome, unless it has left the state `from` or been claimed again meanwhile.
bool queue_update(arena_t *arena, queue_t *queue, const queued_job_t *job, job_state_t from);
