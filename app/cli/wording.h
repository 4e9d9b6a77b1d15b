// How commands and options are described, in help and in the manual alike.
#pragma once

#include "arguments.h"

const char *option_form(arena_t *arena, const sinew_option_info *option); // "-o, --output OUT"
const char *option_meaning(arena_t *arena, const sinew_option_info *option);
const char *stage_operands(const sinew_stage_info *stage);

// NULL past the last code.
const char *exit_meaning(int code);

// A paragraph on whose options the stage also takes, or "". `quote` goes round each command.
const char *lenders_line(arena_t *arena, const sinew_stage_info *stage, const char *quote);

typedef void option_printer_t(arena_t *arena, const sinew_option_info *option);

// The stage's own options, or those of every command.
void print_options(arena_t *arena, const sinew_stage_info *stage, bool common, option_printer_t *print);
