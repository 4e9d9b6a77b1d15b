// What a batch wants done with one input. It is kept in the note of its job.
#pragma once

#include "batch/inputs.h"
#include "queue/queue.h"

// The guesses that a user may correct, each named as its option and its column are.
typedef enum { GUESS_KIND, GUESS_PLAN, GUESS_HEIGHT, GUESS_HINTS, GUESS_COUNT } guess_t;
extern const char *const guess_names[GUESS_COUNT];

typedef struct {
    const char *values[GUESS_COUNT]; // NULL where the guess stands
} corrections_t;

// What is the same for all the inputs of one command line.
typedef struct {
    const char *command;
    words_t options;    // as --NAME=VALUE
    words_t limits;     // options too, but such as cannot change a result
    const char *folder; // that relative paths start from
    int time_limit;
    bool pictures;
} order_t;

typedef struct {
    const char *id;
    input_t input;
    order_t order;
    corrections_t corrections;
    const char *stem; // of its result, below the batch's folder
    const char *key;  // differs when the result would; set by `task_to_job`
} task_t;

// The job is queued, unless the corrections leave nothing to do: then it is skipped.
queued_job_t task_to_job(arena_t *arena, task_t *task, const char *results);
task_t task_of_job(arena_t *arena, const queued_job_t *job);

// Whether the user has said that it is no model for this command.
bool task_is_waived(const task_t *task);

// The command that takes these options in place of `command`: `rig` has no --height, but its recipe has.
const sinew_stage_info *stage_for(const char *command, bool sets_height);
