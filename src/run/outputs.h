// Where a run's files go. None may replace a file that the run read, unless -o names it.
#pragma once

#include "run/chain.h"

// The extension that the user or the target chose, else the one that the product usually has; "" for a report.
const char *output_extension(const chain_t *chain, const stage_t *stage, const char *output);

// NAME.STAGE.EXT beside the source.
const char *output_beside_source(const chain_t *chain, const stage_t *stage, const char *extension);

// Fails now, before any work, if the result or a file that an option asks for cannot be written. `output` may be NULL.
void outputs_require_writable(const chain_t *chain, const stage_t *stage, const char *output, bool named_by_user);

// Adds the model and all that goes with it.
void encode_result(arena_t *arena, const document_t *document, const saving_t *saving, const char *path,
                   findings_t *findings, file_set_t *files);

// Writes the files, after adding those that options asked for. `named` is the path that the user gave, or NULL.
void outputs_write(const chain_t *chain, file_set_t *files, const char *named);
