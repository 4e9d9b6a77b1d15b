// The user's desktop.
#pragma once

#include "base/arena.h"

// Shows an address in the user's browser. Fails if the system has no way to.
void desktop_browse(arena_t *arena, const char *address);
