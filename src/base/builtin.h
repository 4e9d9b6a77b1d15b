// The files under data/, which are built into the library so that it needs nothing beside it.
#pragma once

#include "base/arena.h"
#include "base/bytes.h"

typedef struct {
    const char *name; // "targets/unity.json"
    bytes_t bytes;    // followed by a zero
} builtin_t;

extern const builtin_t builtin_files[]; // sorted by name; the last has none

// Takes a name in parts, as printf does. Empty if there is no such file.
bytes_t builtin_file(const char *format, ...) PRINTF_LIKE(1, 2);
