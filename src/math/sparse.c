// SuiteSparse's AMD orders the rows and its LDL factors them. The substitutions are ours, to take columns in blocks.
#include "math/sparse.h"

#include "base/pool.h"
#include "math/simd.h"

#include <amd.h>
#include <ldl.h>

enum { BLOCK = 16 };

// Solutions decay with distance, and arithmetic on denormal numbers is slow: this is added to keep clear of them.
#define FLOOR 1e-18f

struct factor {
    int count;
    int *order;
    int *starts, *rows; // of L, by column
    double *lower, *pivots;
};

typedef struct {
    int *starts, *rows;
    double *values;
} matrix_t;

static matrix_t assemble(arena_t *arena, const sparse_t *links, const float *diagonal)
{
    const int entries = links->starts[links->count] + links->count;
    const matrix_t matrix = {NEW(arena, int, links->count + 1), NEW(arena, int, entries), NEW(arena, double, entries)};
    for (int i = 0, at = 0; i < links->count; i++) {
        double sum = diagonal[i];
        for (int e = links->starts[i]; e < links->starts[i + 1]; e++, at++) {
            matrix.rows[at] = links->columns[e];
            matrix.values[at] = -links->values[e];
            sum += links->values[e];
        }
        matrix.rows[at] = i;
        matrix.values[at++] = sum;
        matrix.starts[i + 1] = at;
    }
    return matrix;
}

factor_t *factor_laplacian(arena_t *arena, const sparse_t *links, const float *diagonal)
{
    const int count = links->count;
    factor_t *factor = NEW(arena, factor_t, 1);
    *factor = (factor_t){.count = count,
                         .order = NEW(arena, int, count),
                         .starts = NEW(arena, int, count + 1),
                         .pivots = NEW(arena, double, count)};
    arena_t *scratch = arena_open(arena);
    const matrix_t matrix = assemble(scratch, links, diagonal);
    if (amd_order(count, matrix.starts, matrix.rows, factor->order, NULL, NULL) < AMD_OK)
        fail(arena_context(arena), FAILURE_MEMORY, "out of memory ordering %d vertices; free some memory", count);
    int *parents = NEW(scratch, int, count);
    int *lengths = NEW(scratch, int, count);
    int *flags = NEW(scratch, int, count);
    int *inverse = NEW(scratch, int, count);
    ldl_symbolic(count, matrix.starts, matrix.rows, factor->starts, parents, lengths, flags, factor->order, inverse);
    factor->rows = NEW(arena, int, factor->starts[count]);
    factor->lower = NEW(arena, double, factor->starts[count]);
    if (ldl_numeric(count, matrix.starts, matrix.rows, matrix.values, factor->starts, parents, lengths, factor->rows,
                    factor->lower, factor->pivots, NEW(scratch, double, count), NEW(scratch, int, count), flags,
                    factor->order, inverse) != count)
        fail(arena_context(arena), FAILURE_INPUT, "the mesh is too degenerate to solve on; remove its zero-area faces");
    arena_close(scratch);
    return factor;
}

typedef float block_t __attribute__((vector_size(BLOCK * sizeof(float)), aligned(4)));

WIDE_VECTORS static void substitute(const factor_t *factor, block_t *x)
{
    for (int j = 0; j < factor->count; j++) {
        const block_t known = x[j] + FLOOR;
        for (int e = factor->starts[j]; e < factor->starts[j + 1]; e++)
            x[factor->rows[e]] -= (float)factor->lower[e] * known;
    }
    for (int j = factor->count - 1; j >= 0; j--) {
        block_t sum = x[j] / (float)factor->pivots[j];
        for (int e = factor->starts[j]; e < factor->starts[j + 1]; e++)
            sum -= (float)factor->lower[e] * x[factor->rows[e]];
        x[j] = sum + FLOOR;
    }
}

typedef struct {
    const factor_t *factor;
    float *values;
    int width;
    block_t *blocks; // count a worker
} solving_t;

static void solve_columns(void *shared, int begin, int end, int worker)
{
    const solving_t *solving = shared;
    const factor_t *factor = solving->factor;
    block_t *x = solving->blocks + (ptrdiff_t)worker * factor->count;
    for (int i = 0; i < factor->count; i++)
        for (int c = 0; c < BLOCK; c++)
            x[i][c] = begin + c < end ? solving->values[(ptrdiff_t)factor->order[i] * solving->width + begin + c] : 0;
    substitute(factor, x);
    for (int i = 0; i < factor->count; i++)
        for (int c = begin; c < end; c++)
            solving->values[(ptrdiff_t)factor->order[i] * solving->width + c] = x[i][c - begin];
}

void factor_solve(arena_t *arena, const factor_t *factor, float *values, int width)
{
    arena_t *scratch = arena_open(arena);
    solving_t solving = {factor, values, width,
                         NEW(scratch, block_t, (size_t)factor->count * (size_t)worker_count(arena))};
    parallel_for(arena, width, BLOCK, solve_columns, &solving);
    arena_close(scratch);
}
