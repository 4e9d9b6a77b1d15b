// What a batch is to work on: its files, the models in its folders, and perhaps each of their objects.
#pragma once

#include "front/front.h"

typedef struct {
    const char *path;   // absolute
    const char *label;  // its path below the folder that was named, which the result's mirrors
    const char *object; // or NULL for the whole file
} input_t;
typedef LIST(input_t) inputs_t;

// Each file once. Hidden names and the folder of the results are passed over; a file in that folder is refused.
inputs_t inputs_find(arena_t *arena, words_t paths, const char *results);

// One for each mesh object. A file whose objects cannot be listed stays whole, for its job to say why. `reading` has
// the options by which the files are read.
inputs_t inputs_by_object(arena_t *arena, inputs_t files, words_t reading);

// Tells it from all others, and no spreadsheet takes it for a number.
const char *input_id(arena_t *arena, const input_t *input);
