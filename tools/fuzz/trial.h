// What the targets of libFuzzer share. They run in a copy of tests/stored/1, and touch no file outside it.
#pragma once

#include "base/arena.h"
#include "base/bytes.h"

// Each target defines this. It may fail, as the library does; a crash, a leak or a hang is a finding.
void fuzz(arena_t *arena, bytes_t input);

// Runs a stage's command line, but for its -o. A line that would write other files or start programs is only read.
void trial_run(arena_t *arena, const char *line);
