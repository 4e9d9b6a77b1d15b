// The state of the search for seams.
#pragma once

#include "surface/atlas/seams.h"

typedef struct {
    int seed, triangle_count; // the seed is the triangle that it was flattened from
    double area, perimeter;
} piece_t;

typedef struct {
    arena_t *arena;
    const sheet_t *sheet;
    bool *cut;            // for each side
    int *degrees;         // for each point, how many seams meet there; more than two on a border
    int *piece_of;        // for each triangle
    LIST(piece_t) pieces; // all that there have been: a piece that changes gets a new number
    int *places;          // for `chart_at`
} cutting_t;

// A run of cut sides from one junction or loose end to the next, seen from one of the two pieces along it.
typedef struct {
    const int *sides;
    int count;
    float cost;
} seam_t;
typedef LIST(seam_t) seams_t;

seams_t list_seams(arena_t *arena, const cutting_t *cutting);
void set_seam(cutting_t *cutting, seam_t seam, bool cut);

// Flattens the chart if it is a disc, and says whether it will do.
bool chart_serves(arena_t *arena, const sheet_t *sheet, chart_t *chart);
void adopt_chart(cutting_t *cutting, const chart_t *chart);

// Moves each seam to the cheapest path between its ends that its charts allow.
void reroute_seams(cutting_t *cutting);

static inline const piece_t *piece_beside(const cutting_t *cutting, int side)
{
    return &cutting->pieces.items[cutting->piece_of[side / 3]];
}
