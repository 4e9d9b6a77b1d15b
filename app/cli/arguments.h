// The command line, read against the stage's table of options and the command's own.
#pragma once

#include "base/arena.h"
#include "sinew/sinew.h"

typedef enum { ACTION_RUN, ACTION_HELP, ACTION_VERSION, ACTION_REFERENCE } action_t;

typedef struct {
    action_t action;
    sinew_options *options; // the caller's to destroy; NULL if no command was named
    const char *model, *output;
    bool json, quiet;
    int threads, max_memory_mib;
} invocation_t;

// The options that belong to the command rather than to a stage. NULL past the last.
const sinew_option_info *program_option(int index);

// The option's one-letter form, or 0.
char program_option_letter(const sinew_option_info *option);

// Fails on wrong usage, by which time `json` has been set, so that the failure can be reported as asked.
void read_arguments(arena_t *arena, int count, char **arguments, invocation_t *invocation);
