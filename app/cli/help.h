// The stage table as text, on standard output.
#pragma once

#include "front/front.h"

void print_overview(void);
void print_stage_help(arena_t *arena, const sinew_stage_info *stage);
void print_front_help(arena_t *arena, const front_t *front);
