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
} chain_t;

// Has a copy of the wishes, and no document yet.
chain_t chain_begin(arena_t *arena, arena_t *scratch, const sinew_options *options, findings_t *findings);

// Opens the files that the stage's options name, supplies what it needs, runs it and records it in the history.
job_t chain_step(chain_t *chain, const stage_t *stage);

// Whether a wish is waiting for the stage, which no other has dealt with.
bool chain_awaits(const chain_t *chain, const stage_t *stage);

// Reports each wish of the user's that no stage took.
void chain_report_untaken(const chain_t *chain, const stage_t *command);
