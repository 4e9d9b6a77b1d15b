// A flat chart as a bitmap.
#pragma once

#include "surface/atlas/chart.h"

// Cells [first, first + length) of a row.
typedef struct {
    int row, first, length;
} run_t;

// The cells that a chart touches, when turned and scaled, with its box's corner at the origin.
typedef struct {
    LIST(run_t) runs;
    int width, height;
    int longest;   // of the runs
    double middle; // the mean row of its cells
    flat_t corner; // of its box, before it was moved
} stencil_t;

// Turns and scales a point, as the product of two complex numbers.
static inline flat_t turned(flat_t point, flat_t by)
{
    return (flat_t){point.x * by.x - point.y * by.y, point.x * by.y + point.y * by.x};
}

// Has no runs if it is `cells` across or more. A chart that is no disc takes its whole box.
stencil_t stencil_of(arena_t *arena, const chart_t *chart, flat_t turn, int cells);
