// `make` and `run`: a recipe from its file to the files that it makes.
#pragma once

#include "run/recipe/steps.h"

// Reads the recipe, and gives the chain its options. `input` is the path that the command was given, or NULL.
cooking_t *cooking_begin(chain_t *chain, const stage_t *command, const char *input);

// Runs it on the chain's document, and leaves the chain with the result and every step's further files. With files,
// `output` is where the result is meant to go: it becomes a draft's path if a gate is missed, and NULL in a dry run.
job_t cook(cooking_t *cooking, chain_t *chain, const char **output, file_set_t *files);
