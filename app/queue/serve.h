// Runs a batch's jobs in worker processes.
#pragma once

#include "queue/queue.h"

typedef struct {
    const char *batch;
    int workers;                                         // jobs at a time; 0 for one a core
    void (*on_end)(void *user, const queued_job_t *job); // or NULL
    void *user;
} serving_t;

// Waits for the post of the batch's server, and holds it until the arena closes. Then it takes up whatever the last
// server left unfinished.
void serve_begin(arena_t *arena, queue_t *queue, const char *batch);

// Returns when no job is left. If the call is cancelled, the running jobs are queued again.
void serve_jobs(arena_t *arena, queue_t *queue, const serving_t *serving);

// Starts a server in the background, unless one is at work.
void serve_if_abandoned(arena_t *arena, queue_t *queue, const char *batch);

// Returns when the job has ended, or after so many seconds (0 for no limit), and starts a server if none is at work.
queued_job_t await_job(arena_t *arena, queue_t *queue, int64_t id, double seconds);

// Whether the batch has a command to run after its jobs, and its server has yet to finish.
bool batch_is_closing(arena_t *arena, queue_t *queue, const char *batch);
