// Fills a stage's settings from the wishes of a run, opening the files that they name.
#pragma once

#include "run/chain.h"

typedef struct {
    const void *settings;
    json_t *history;  // the options that were set. It has no paths, so that the bytes do not depend on where files lie.
    unsigned brought; // assets
} taken_t;

taken_t take_settings(chain_t *chain, const stage_t *stage);

// For an option of type `file`.
const input_file_t *open_input(chain_t *chain, const sinew_option_info *option, const char *text);

// For one of type `model`. A folder stands for the models in it.
void open_models(chain_t *chain, const char *path, input_models_t *models);

// For one of type `output`: the bytes that a stage is to fill.
bytes_t *open_output(chain_t *chain, const sinew_option_info *option, const char *path);
