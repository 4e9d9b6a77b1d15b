// Standard input, for a front that has other things to do while it waits.
#pragma once

#include "base/buffer.h"

typedef struct inbox inbox_t;

inbox_t *inbox_open(arena_t *arena);

// Appends what has arrived, after waiting this long at most for anything. Returns false once the input has ended.
bool inbox_take(inbox_t *inbox, buffer_t *into, int milliseconds);
