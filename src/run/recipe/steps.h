// Runs a recipe's steps, each on a chain of its own that begins where an earlier one ended.
#pragma once

#include "run/recipe/cache.h"
#include "run/recipe/facts.h"

// The options of `make` and `run`.
typedef struct {
    const input_file_t *recipe;
    const char *model, *cache, *restart_at;
    texts_t skip;
    bool dry_run, rerig, force, no_cache, allow_commands;
} conducting_t;

typedef enum { STEP_SKIPPED, STEP_PLANNED, STEP_DONE, STEP_CACHED } step_state_t;

typedef struct {
    step_state_t state;
    const char *why; // it was skipped, or else it ran; may be NULL
    chain_t chain;   // as the step left it
    step_outcome_t outcome;
} step_run_t;

typedef struct {
    const stage_t *command;
    const recipe_t *recipe;
    const conducting_t *settings;
    const char *model; // its path, or NULL for a run in memory
    const char *cache; // a folder, or NULL
    const char *stem;  // the result's path without its extension, or NULL for a run in memory
    facts_t facts;     // has the chain that the run began with
    step_run_t *runs;  // one a step
} cooking_t;

// Whether --skip names it.
bool step_is_skipped(const conducting_t *settings, const recipe_step_t *step);

// Fills `runs`. Findings go to the first chain's.
void cook_steps(cooking_t *cooking);
