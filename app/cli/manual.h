// Every command and option, from their tables, on standard output.
#pragma once

#include "base/arena.h"

void print_reference(arena_t *arena); // as Markdown
void print_man_page(arena_t *arena);
