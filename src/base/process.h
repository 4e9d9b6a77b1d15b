// Other programs.
#pragma once

#include "base/arena.h"

typedef struct {
    const char *const *arguments; // the program first, looked for on the PATH; ends with NULL. No shell reads them.
    const char *folder;           // to work in, or NULL for ours
    const char *log;              // a file for its standard output and error. Its input is empty.
} process_options_t;

// Waits for it, and returns its exit code, or 128 and the signal that ended it. Fails if it cannot be started, or if
// the call is cancelled, which kills it.
int process_run(arena_t *arena, const process_options_t *options);
