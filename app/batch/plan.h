// Decides what a batch runs, from the jobs that it has had before. Running a command twice changes nothing.
#pragma once

#include "batch/sheet.h"

typedef struct {
    const char *results; // the batch's folder, which is its name too
    inputs_t inputs;
    const order_t *order; // for the inputs; if there are none, for the old jobs, which keep their own where it is NULL
    sheet_t sheet;
} wanted_t;

typedef struct {
    queued_jobs_t added;
    queued_jobs_t dropped; // old ones that are replaced, or whose input has gone
} batch_plan_t;

batch_plan_t plan_batch(arena_t *arena, const wanted_t *wanted, queued_jobs_t old);
