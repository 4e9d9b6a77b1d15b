// The values that a caller has set for one stage.
#pragma once

#include "io/io.h"
#include "run/registry.h"

struct sinew_options {
    arena_t *arena;
    const stage_t *stage;
    texts_t *given; // the texts set, for each of `stage_option`
    common_settings_t common;
    void *settings; // the stage's, with no file opened
};

// The last text set for an option, or NULL.
const char *options_text(const sinew_options *options, int index);

// Fails if options were set that exclude each other, or one without another that it requires.
void options_check(const sinew_options *options);

// The defaults, for NULL.
read_options_t options_for_reading(const sinew_options *options);

// What a document's history keeps. It has no paths, so that the bytes do not depend on where files lie.
json_t *options_history(arena_t *arena, const sinew_options *options);
