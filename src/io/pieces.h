// A file as the runs of bytes that make it up, so that large arrays are written from where they lie.
#pragma once

#include "base/arena.h"
#include "base/bytes.h"

typedef LIST(bytes_t) pieces_t;

static inline pieces_t pieces_of(arena_t *arena, bytes_t bytes)
{
    pieces_t pieces = {0};
    PUSH(arena, pieces, bytes);
    return pieces;
}
