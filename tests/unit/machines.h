// Made-up props of boxes and drums, as separate pieces or fused into one shell.
#pragma once

#include "base/arena.h"
#include "geom/soup.h"
#include "math/basis.h"

typedef struct {
    basis_t frame;
    vec3 half; // a drum's radius is x, and it lies along z
    bool round;
} block_t;

typedef struct {
    arena_t *arena;
    LIST(block_t) blocks;
} machine_t;

// Fails the test if there is none of this name.
machine_t machine_named(arena_t *arena, const char *name);

// No two triangles share a point. `block_of`, if not NULL, is set to each triangle's block.
soup_t machine_pieces(const machine_t *machine, const int **block_of);
soup_t machine_fused(const machine_t *machine);
