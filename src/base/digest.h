// Names content by its bytes, with XXH3-128. It tells accidents apart, not forgeries.
#pragma once

#include "base/arena.h"
#include "base/bytes.h"

// 32 hexadecimal digits, for the pieces one after another.
const char *digest_of(arena_t *arena, const bytes_t *pieces, int count);
