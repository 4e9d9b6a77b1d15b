// Secrets, for the fronts. No result of the library depends on chance.
#pragma once

#include "base/arena.h"

// 128 bits from the system's generator, as hexadecimal digits.
const char *entropy_token(arena_t *arena);
