#include "surface/atlas/split.h"

#include "geom/sets.h"

#include <string.h>

enum { DIRECTIONS = 8, PLACES = 7 }; // of the lines that are tried

splitter_t splitter_of(arena_t *arena, const sheet_t *sheet)
{
    const int count = sheet->surface.triangle_count;
    return (splitter_t){sheet, NEW(arena, bool, 3 * count), NEW(arena, int, count), NEW(arena, int, count)};
}

// For each corner, the triangle of the chart across its side, or -1.
static int *find_neighbours(arena_t *arena, const splitter_t *splitter, const chart_t *chart)
{
    int *neighbours = NEW(arena, int, 3 * chart->triangle_count);
    for (int i = 0; i < chart->triangle_count; i++)
        splitter->locals[chart->triangles[i]] = i;
    for (int c = 0; c < 3 * chart->triangle_count; c++)
        splitter->cut[chart_side(chart, c)] = false;
    for (int v = 0; v < chart->border_count; v++)
        splitter->cut[chart->border[v]] = true;
    for (int c = 0; c < 3 * chart->triangle_count; c++) {
        const int side = chart_side(chart, c);
        neighbours[c] = splitter->cut[side] ? -1 : splitter->locals[splitter->sheet->twins[side] / 3];
    }
    return neighbours;
}

// For each triangle, the middle of its face.
static flat_t *find_middles(arena_t *arena, const sheet_t *sheet, const chart_t *chart, const int *neighbours)
{
    int *faces = sets_create(arena, chart->triangle_count), *counts = NEW(arena, int, chart->triangle_count);
    flat_t *sums = NEW(arena, flat_t, chart->triangle_count), *middles = NEW(arena, flat_t, chart->triangle_count);
    for (int c = 0; c < 3 * chart->triangle_count; c++)
        if (sheet->inner[chart_side(chart, c)])
            sets_join(faces, c / 3, neighbours[c]);
    sets_number(faces, chart->triangle_count);
    for (int c = 0; c < 3 * chart->triangle_count; c++) {
        sums[faces[c / 3]].x += chart->flats[chart->corners[c]].x;
        sums[faces[c / 3]].y += chart->flats[chart->corners[c]].y;
        counts[faces[c / 3]]++;
    }
    for (int i = 0; i < chart->triangle_count; i++)
        middles[i] = (flat_t){sums[faces[i]].x / counts[faces[i]], sums[faces[i]].y / counts[faces[i]]};
    return middles;
}

// The cost of the cut, over the product of the areas on its two sides.
static double cut_price(const sheet_t *sheet, const chart_t *chart, const int *neighbours, const bool *beyond)
{
    double cost = 0, areas[2] = {0, 0};
    for (int c = 0; c < 3 * chart->triangle_count; c++) {
        areas[beyond[c / 3]] += sheet->areas[chart->triangles[c / 3]];
        if (neighbours[c] >= 0 && beyond[c / 3] != beyond[neighbours[c]])
            cost += sheet->costs[chart_side(chart, c)];
    }
    return cost > 0 ? cost / (areas[0] * areas[1]) : INFINITY;
}

// For each triangle, which side of the best line it is on.
static const bool *choose_halves(arena_t *arena, const sheet_t *sheet, const chart_t *chart, const int *neighbours)
{
    const int count = chart->triangle_count;
    const flat_t *middles = find_middles(arena, sheet, chart, neighbours);
    bool *best = NEW(arena, bool, count), *beyond = NEW(arena, bool, count);
    float *along = NEW(arena, float, count);
    double least = INFINITY;
    for (int d = 0; d < DIRECTIONS; d++) {
        const flat_t way = {cos((double)PI * d / DIRECTIONS), sin((double)PI * d / DIRECTIONS)};
        float low = INFINITY, high = -INFINITY;
        for (int i = 0; i < count; i++) {
            along[i] = (float)(middles[i].x * way.x + middles[i].y * way.y);
            low = lesser(low, along[i]);
            high = greater(high, along[i]);
        }
        for (int place = 0; place < PLACES; place++) {
            for (int i = 0; i < count; i++)
                beyond[i] = along[i] > lerp(low, high, (float)(place + 2) / (PLACES + 3));
            const double price = cut_price(sheet, chart, neighbours, beyond);
            if (price < least) {
                least = price;
                memcpy(best, beyond, (size_t)count * sizeof *best);
            }
        }
    }
    return best;
}

charts_t split_chart(arena_t *arena, const splitter_t *splitter, const chart_t *chart)
{
    charts_t pieces = {0};
    if (!chart->border_count)
        return pieces;
    arena_t *scratch = arena_open(arena);
    const int *neighbours = find_neighbours(scratch, splitter, chart);
    const bool *beyond = choose_halves(scratch, splitter->sheet, chart, neighbours);
    for (int c = 0; c < 3 * chart->triangle_count; c++)
        splitter->cut[chart_side(chart, c)] = neighbours[c] < 0 || beyond[c / 3] != beyond[neighbours[c]];
    bool *taken = NEW(scratch, bool, chart->triangle_count);
    for (int i = 0; i < chart->triangle_count; i++) {
        if (taken[i])
            continue;
        const chart_t piece = chart_at(arena, splitter->sheet, splitter->cut, chart->triangles[i], splitter->places);
        for (int c = 0; c < 3 * piece.triangle_count; c++) {
            const int local = splitter->locals[piece.triangles[c / 3]];
            piece.flats[piece.corners[c]] = chart->flats[chart->corners[3 * local + c % 3]];
            taken[local] = true;
        }
        PUSH(arena, pieces, piece);
    }
    arena_close(scratch);
    return pieces;
}
