// Where a run writes, settled before any work is spent on the model.
#pragma once

#include "run/options.h"

// Returns `output`, or the default for `input`. Fails if it cannot be written, or if the default is one of the inputs.
const char *choose_output(arena_t *arena, const sinew_options *options, const char *input, const char *output);

// Fails if a file that an option writes cannot be written, or is another file of the run. The paths may be NULL.
void check_further_outputs(arena_t *arena, const sinew_options *options, const char *input, const char *output);
