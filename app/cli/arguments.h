// The command line, read against the table of options of its stage or front, and the program's own.
#pragma once

#include "front/front.h"
#include "sinew/sinew.h"

typedef enum { ACTION_RUN, ACTION_HELP, ACTION_VERSION, ACTION_REFERENCE, ACTION_MAN, ACTION_COMPLETION } action_t;

typedef struct {
    action_t action;
    sinew_options *options; // the caller's to destroy; NULL unless a stage was named
    front_call_t call;      // with no front, it still has the operands and the program's options
    const char *picture;
    words_t confines;
    const char *shell; // whose completions are wanted
    bool progress;
    bool from_desktop; // a double click, or a model dropped on the program: either opens the studio
} invocation_t;

// Each returns NULL past the last.
const front_t *front_at(int index);
const sinew_option_info *program_option(int index);

// Whether the front has a use for this option of the program's.
bool front_takes(const front_t *front, const sinew_option_info *option);

typedef LIST(const sinew_option_info *) option_list_t;

// All that a front or a stage takes, whichever is not NULL. Of two with one name, the first counts.
option_list_t options_of_command(arena_t *arena, const front_t *front, const sinew_stage_info *stage);

// The option's one-letter form, or 0.
char program_option_letter(const sinew_option_info *option);

// Fails on wrong usage, by which time `json` has been set, so that the failure can be reported as asked.
void read_arguments(arena_t *arena, int count, char **arguments, invocation_t *invocation);
