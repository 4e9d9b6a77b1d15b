// Splits a flat chart that is in the packer's way. Its pieces lie just as they did, so they need no flattening.
#pragma once

#include "surface/atlas/seams.h"

// Scratch space over the whole sheet.
typedef struct {
    const sheet_t *sheet;
    bool *cut;
    int *places, *locals; // for `chart_at`; each triangle's place in the chart that is being split
} splitter_t;

splitter_t splitter_of(arena_t *arena, const sheet_t *sheet);

// Along the cheapest of a few straight lines that leave fair pieces. Gives fewer than two if it cannot be split.
charts_t split_chart(arena_t *arena, const splitter_t *splitter, const chart_t *chart);
