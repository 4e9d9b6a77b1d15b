// The exact distance transform, an axis at a time (Saito and Toriwaki 1994). Whole rows are handled at once.
#include "base/pool.h"
#include "geom/solid.h"
#include "math/simd.h"

typedef struct {
    const solid_t *solid;
    const uint16_t *from;
    uint16_t *to;
    int axis;
} depth_pass_t;

static void measure_rows(void *shared, int begin, int end, int worker)
{
    (void)worker;
    const depth_pass_t *pass = shared;
    const int width = pass->solid->size[0];
    for (int row = begin; row < end; row++) {
        const uint8_t *inside = pass->solid->inside + (ptrdiff_t)row * width;
        uint16_t *to = pass->to + (ptrdiff_t)row * width;
        for (int x = 0, start = 0; x < width; x++) {
            if (inside[x])
                continue;
            for (int i = start + 1; i < x; i++) {
                const int gap = i - start < x - i ? i - start : x - i;
                to[i] = (uint16_t)(gap * gap);
            }
            start = x;
        }
    }
}

// Lowers `best` to what the rows either side offer at an extra cost, and returns the largest value left.
WIDE_VECTORS static int relax_row(uint16_t *restrict best, const uint16_t *before, const uint16_t *after, uint16_t cost,
                                  int width)
{
    uint16_t largest = 0;
    for (int x = 0; x < width; x++) {
        const uint16_t offer = (uint16_t)((before[x] < after[x] ? before[x] : after[x]) + cost);
        best[x] = offer < best[x] ? offer : best[x];
        largest = best[x] > largest ? best[x] : largest;
    }
    return largest;
}

// The empty rim of the grid ends each search before it can leave.
static void spread_rows(void *shared, int begin, int end, int worker)
{
    (void)worker;
    const depth_pass_t *pass = shared;
    const int *size = pass->solid->size;
    const ptrdiff_t stride = pass->axis == 1 ? size[0] : size[0] * size[1];
    for (int row = begin; row < end; row++) {
        const uint16_t *from = pass->from + (ptrdiff_t)row * size[0];
        uint16_t *to = pass->to + (ptrdiff_t)row * size[0];
        for (int x = 0; x < size[0]; x++)
            to[x] = from[x];
        for (int k = 0, largest = 1; k * k < largest; k++)
            largest = relax_row(to, from - k * stride, from + k * stride, (uint16_t)(k * k), size[0]);
    }
}

void solid_measure_depth(arena_t *arena, solid_t *solid)
{
    const int rows = solid->size[1] * solid->size[2];
    solid->depth = NEW(arena, uint16_t, solid_cell_count(solid));
    arena_t *scratch = arena_open(arena);
    uint16_t *between = NEW(scratch, uint16_t, solid_cell_count(solid));
    parallel_for(arena, rows, 256, measure_rows, &(depth_pass_t){solid, NULL, solid->depth, 0});
    parallel_for(arena, rows, 256, spread_rows, &(depth_pass_t){solid, solid->depth, between, 1});
    parallel_for(arena, rows, 256, spread_rows, &(depth_pass_t){solid, between, solid->depth, 2});
    arena_close(scratch);
}
