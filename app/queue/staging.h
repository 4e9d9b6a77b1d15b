// A worker writes in a hidden folder beside its result, and the files are moved out once it has succeeded. So a worker
// that is killed leaves nothing half written where a user looks, and one that outlives its server changes nothing.
#pragma once

#include "queue/queue.h"

// Makes that folder anew, and gives the worker's command line, which ends with NULL.
const char *const *staging_begin(arena_t *arena, const queued_job_t *job);

// Sets the job's state, result and message from how its worker ended. A job that succeeded is then landing.
void staging_judge(arena_t *arena, queued_job_t *job, int exit_code, bytes_t printed, bytes_t complaints);

// Moves the files of a landing job into place, which makes it done, or else failed. After a crash it can be repeated.
void staging_land(arena_t *arena, queued_job_t *job);

void staging_clear(arena_t *arena, const queued_job_t *job);

// Removes every such folder from one in which no worker is at work.
void staging_sweep(arena_t *arena, const char *folder);
