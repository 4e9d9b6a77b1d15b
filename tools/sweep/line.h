// A command line as one text, for the sweep and the fuzzers.
#pragma once

#include "cli/arguments.h"

// Reads words between spaces, with no quoting and without the program's name. Its options go with the arena.
const invocation_t *line_read(arena_t *arena, const char *line);
