// Stages run one after another on a model, each taking the wishes that it has options for.
#pragma once

#include "run/options.h"

typedef struct {
    const char *option, *path;
    bytes_t *bytes; // for a stage to fill
} further_output_t;

typedef struct {
    arena_t *arena;   // for documents
    arena_t *scratch; // for all else
    findings_t *findings;
    wishes_given_t wishes;
    read_options_t reading;
    const input_file_t *source; // or NULL
    const char *extension;      // see job_t
    const document_t *document; // the latest
    saving_t saving;
    LIST(further_output_t) outputs;
    const input_models_t *named_models; // in a recipe, the results that a model option may name; else NULL
    texts_t spent;                      // in a recipe, the options that earlier steps have taken
} chain_t;

// Has a copy of the wishes, and no document yet.
chain_t chain_begin(arena_t *arena, arena_t *scratch, const sinew_options *options, findings_t *findings);

// A copy that can go its own way.
chain_t chain_branch(const chain_t *from);

unsigned assets_of(const document_t *document);

// Opens the files that the stage's options name, supplies what it needs, runs it and records it in the history.
job_t chain_step(chain_t *chain, const stage_t *stage);

// Runs `convert`, if a wish still waits for it or the clips' contract has no place yet.
void chain_finish(chain_t *chain);

// Reports each wish of the user's that no stage took.
void chain_report_untaken(const chain_t *chain, const stage_t *command);
