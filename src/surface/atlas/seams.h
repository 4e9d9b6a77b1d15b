// Where to cut. The sheet starts as small patches, and seams are then closed, the plainest first, or moved to cheaper
// ground, for as long as each chart still lies flat with little stretch, clear of itself and in a shape that packs.
#pragma once

#include "surface/atlas/chart.h"

typedef LIST(chart_t) charts_t;

// For each triangle, a number that it shares with those of its patch: a small round piece that faces one way.
int *find_patches(arena_t *arena, const sheet_t *sheet);

// Charts that cover the sheet, flat and relaxed.
charts_t find_charts(arena_t *arena, const sheet_t *sheet);
