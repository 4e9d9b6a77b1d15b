// The user's desktop.
#pragma once

#include "base/arena.h"

// Shows an address in the user's browser. Fails if the system has no way to.
void desktop_browse(arena_t *arena, const char *address);

// Whether a double click or a drop started the program, in a window that closes when it ends. Only Windows does that.
bool desktop_started_us(void);
