// The stage table as text, on standard output.
#pragma once

#include "base/arena.h"
#include "sinew/options.h"

void print_overview(void);
void print_stage_help(arena_t *arena, const sinew_stage_info *stage);

// Markdown: docs/reference.md.
void print_reference(arena_t *arena);
