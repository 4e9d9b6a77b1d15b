// Steps' results, kept in a folder under a digest of all that they depend on.
#pragma once

#include "run/recipe/recipe.h"

// What a step did, besides giving the chain its document.
typedef struct {
    const json_t *results;
    const char *summary;
    bytes_t picture;
    bool gate_missed;
} step_outcome_t;

// Of the GLB that holds it, so it covers files that the model names and does not depend on where they lie.
const char *document_digest(arena_t *arena, const document_t *document);

// `chain` is about to run the step.
const char *cache_key(chain_t *chain, const recipe_step_t *step);

// What the step changed between two chains, whose findings are the step's own.
bytes_t cache_pack(const chain_t *before, const chain_t *after, const step_outcome_t *outcome);

// Does to the chain what the step did. Returns false, and leaves the chain, if the entry is damaged or of another
// version.
bool cache_replay(chain_t *chain, bytes_t entry, step_outcome_t *outcome);
