// Packs charts into the unit square, as bitmaps, so that small ones fill the bays of large ones.
#pragma once

#include "surface/atlas/seams.h"

typedef struct {
    charts_t charts; // in the square; some may be pieces of those given
    double scale;    // from the sheet's units to the square's
    double gap;      // between charts, as a share of the square's side; half of it is left round the square
} packed_t;

// All come to have one density; the given charts are used up. The gap is less than asked for if the charts are so
// many that it would take up the square.
packed_t pack_charts(arena_t *arena, const sheet_t *sheet, const charts_t *charts, double gap);
