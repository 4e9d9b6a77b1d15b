// A command that is not a stage, but a front on them: batch, jobs, mcp, studio. It is declared once, as a stage is.
#pragma once

#include "base/findings.h"
#include "front/console.h"
#include "sinew/options.h"

typedef LIST(const char *) words_t;

void words_append(arena_t *arena, words_t *words, words_t more);
void words_to_json(arena_t *arena, json_t *list, words_t words);
words_t words_from_json(arena_t *arena, const json_t *list);

typedef struct {
    const sinew_option_info *option;
    const char *value; // NULL for a flag
} given_option_t;
typedef LIST(given_option_t) given_options_t;

typedef struct front front_t;

typedef struct {
    arena_t *arena;
    const front_t *front;
    console_t *console;
    words_t line;           // the whole command line, after the program's name
    words_t operands;       // what is neither the command nor an option
    given_options_t given;  // the front's own options
    given_options_t passed; // those of stages, for a front that passes them on
    const char *output;
    bool json, quiet;
    int threads, max_memory_mib; // 0 if not given
    json_t *results;             // to be given each result that the front declares
    findings_t findings;
    const char *summary;          // may be set: one line on what was done
    bool incomplete, gate_missed; // may be set, for the exit codes 1 and 3
} front_call_t;

struct front {
    sinew_stage_info info;
    const char *operands; // for the usage line
    const sinew_option_info *options;
    const sinew_result_info *results;
    int option_count, result_count;
    bool passes_options;
    void (*run)(front_call_t *call); // Ctrl-C sets its context's `cancelled`
};

// The last value that was given for the front's option, else its preset, else NULL or 0.
const char *front_text(const front_call_t *call, const char *name);
int front_number(const front_call_t *call, const char *name);
bool front_flag(const front_call_t *call, const char *name);

// Every value, for an option that repeats.
words_t front_texts(const front_call_t *call, const char *name);

// Fails as the library's call did, unless that succeeded.
void require_ok(context_t *context, sinew_status status);

// NULL if there is no such stage, or if neither it nor a stage that lends it options has that one.
const sinew_stage_info *stage_called(const char *name);
const sinew_option_info *stage_option_called(const sinew_stage_info *stage, const char *name);

// The stage's own options, and then its lenders'. A name may come twice. NULL past the last.
const sinew_option_info *stage_option_at(const sinew_stage_info *stage, int index);

// Whether the stage leaves a file, which -o names.
bool stage_writes(const sinew_stage_info *stage);

// Fails unless the stage takes these options with these values. Adds each to `words` as --NAME=VALUE.
void options_to_words(arena_t *arena, const sinew_stage_info *stage, given_options_t options, words_t *words);
