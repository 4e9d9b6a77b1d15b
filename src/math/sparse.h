// Symmetric positive definite systems: factored once, then solved for many right-hand sides.
#pragma once

#include "base/arena.h"

// Compressed rows, both triangles, no diagonal. Row i is entries [starts[i], starts[i + 1]), in any order.
typedef struct {
    int count;
    int *starts, *columns;
    float *values;
} sparse_t;

typedef struct factor factor_t;

// Factors the graph Laplacian of `links`, whose values are positive, plus a diagonal. In each connected set of rows the
// diagonal must be positive somewhere.
factor_t *factor_laplacian(arena_t *arena, const sparse_t *links, const float *diagonal);

// `values` is count x width: the right-hand sides on entry, the solutions on return.
void factor_solve(arena_t *arena, const factor_t *factor, float *values, int width);
