// A batch on a Slurm cluster. Its jobs are files in the results' folder, which the nodes share: each is written by one
// process at a time, and SQLite is used only on a node's own disk.
#pragma once

#include "batch/plan.h"

queued_jobs_t slurm_jobs(arena_t *arena, const char *results);
void slurm_store(arena_t *arena, const char *results, const batch_plan_t *plan);

typedef struct {
    int workers;     // tasks at a time; 0 leaves that to Slurm
    int threads;     // of each
    words_t options; // for sbatch
    bool summarizes; // a last job writes the summary, since nobody waits
} submission_t;

// Submits the queued jobs as an array.
void slurm_submit(arena_t *arena, const char *results, const submission_t *submission);

// Returns when Slurm has no job of this batch. If the call is cancelled and `owns`, so are they.
void slurm_wait(arena_t *arena, const char *results, bool owns);

// On a node: runs the share of the jobs that falls to this task of the array.
void slurm_run_task(arena_t *arena, const char *results);
