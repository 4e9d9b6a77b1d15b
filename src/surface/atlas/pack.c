#include "surface/atlas/pack.h"

#include "geom/queue.h"
#include "surface/atlas/split.h"
#include "surface/atlas/stencil.h"

#include <stdint.h>
#include <string.h>

enum { USUAL_CELLS = 512, MOST_CELLS = 8192 };
enum { TURNS = 16, SMALL_CHART = 150 }; // a chart of fewer cells is turned by right angles only
enum { SPARE_SPLITS = 16 };             // charts that may be split to reach the wanted fill, besides one a chart
enum { REFINEMENTS = 4 };               // of the scale, where there is room to spare
static const double WANTED_FILL = 0.655, MOST_FILL = 0.99;
static const double FILL_STEP = 0.94; // by which it is first lowered, where it cannot be reached
static const double SLANT_COST = 1.5; // rows by which a slanting chart must lie lower than a square one
static const double MOST_GAPS = 0.3;  // of the square, that the gaps round the smallest of charts may take

typedef struct {
    int cells, gap; // along a side; between charts
    int16_t *room;  // for each cell, how many free ones start there; or, negated, how many taken ones
    int *widest;    // for each row, its most room
} board_t;

typedef struct {
    chart_t chart;
    flat_t turn, shift; // into cells
} placing_t;
typedef LIST(placing_t) placings_t;

static void measure_row(board_t *board, int row)
{
    int16_t *room = board->room + (size_t)row * (size_t)board->cells;
    int widest = 0;
    for (int x = board->cells - 1, ahead = 0; x >= 0; x--) {
        if (room[x] >= 0)
            ahead = ahead > 0 ? ahead + 1 : 1;
        else
            ahead = ahead < 0 ? ahead - 1 : -1;
        room[x] = (int16_t)ahead;
        widest = ahead > widest ? ahead : widest;
    }
    board->widest[row] = widest;
}

// Takes the stencil's cells, and all that are less than the gap from them.
static void stamp(board_t *board, const stencil_t *stencil, int left, int bottom)
{
    const int last = board->cells - 1, gap = board->gap;
    for (const run_t *run = stencil->runs.items; run < stencil->runs.items + stencil->runs.count; run++)
        for (int y = clamp_int(bottom + run->row - gap, 0, last); y <= clamp_int(bottom + run->row + gap, 0, last);
             y++) {
            const int from = clamp_int(left + run->first - gap, 0, last);
            const int to = clamp_int(left + run->first + run->length - 1 + gap, 0, last);
            memset(board->room + (size_t)y * (size_t)board->cells + from, -1,
                   (size_t)(to - from + 1) * sizeof(int16_t));
        }
    for (int y = clamp_int(bottom - gap, 0, last); y <= clamp_int(bottom + stencil->height - 1 + gap, 0, last); y++)
        measure_row(board, y);
}

// The leftmost place at this height, or -1. A run that does not fit says how far to move on, and is tried first there.
static int fit_in_row(const board_t *board, const stencil_t *stencil, int bottom)
{
    enum { STRIDE = 7919 }; // a prime, so that runs far apart are tried in turn, and each once
    const run_t *runs = stencil->runs.items;
    const int count = stencil->runs.count, stride = count % STRIDE ? STRIDE % count : 1;
    for (int left = 0, at = stencil->longest, fitting = 0; left + stencil->width <= board->cells;) {
        const run_t run = runs[at];
        const int room = board->room[(size_t)(bottom + run.row) * (size_t)board->cells + (size_t)(left + run.first)];
        if (room >= run.length) {
            if (++fitting == count)
                return left;
            at += at + stride < count ? stride : stride - count;
        } else if (board->widest[bottom + run.row] < run.length) {
            return -1;
        } else {
            left += room < 0 ? -room : room + 1;
            fitting = 0;
        }
    }
    return -1;
}

// In the turn and place that put its weight lowest. `scale` is in cells to the sheet's unit.
static bool place_chart(arena_t *arena, board_t *board, double scale, placing_t *placing)
{
    arena_t *scratch = arena_open(arena);
    stencil_t best = {0};
    int best_left = 0, best_bottom = 0;
    double lowest = INFINITY;
    for (int i = 0; i < TURNS; i += placing->chart.area * scale * scale < SMALL_CHART ? TURNS / 4 : 1) {
        const double angle = 2 * acos(-1) * i / TURNS;
        const flat_t turn = {scale * cos(angle), scale * sin(angle)};
        const stencil_t stencil = stencil_of(scratch, &placing->chart, turn, board->cells);
        const double height = stencil.middle + (i % (TURNS / 4) ? SLANT_COST : 0);
        for (int y = 0; stencil.runs.count && y + stencil.height <= board->cells && y + height < lowest; y++) {
            const int left = fit_in_row(board, &stencil, y);
            if (left < 0)
                continue;
            best = stencil;
            best_left = left;
            best_bottom = y;
            lowest = y + height;
            placing->turn = turn;
            placing->shift = (flat_t){left - stencil.corner.x, y - stencil.corner.y};
        }
    }
    if (best.runs.count)
        stamp(board, &best, best_left, best_bottom);
    arena_close(scratch);
    return best.runs.count > 0;
}

// Long charts are hard to place, so they count as larger.
static void enter(arena_t *arena, placings_t *placings, queue_t *queue, const charts_t *charts)
{
    for (int i = 0; i < charts->count; i++) {
        const chart_box_t box = chart_box(&charts->items[i]);
        queue_push(arena, queue, (waiting_t){(float)(-box.length * (box.width + box.length / 4)), placings->count, 0});
        PUSH(arena, *placings, {.chart = charts->items[i]});
    }
}

typedef struct {
    arena_t *arena;
    splitter_t splitter;
    const charts_t *charts;
    board_t board;
    double unit; // the scale at which the charts' area is that of the square
} packer_t;

// From the largest down. Up to `splits` charts that find no place are split, and their own placing is left with no
// triangles. Returns none if they do not all fit.
static placings_t try_fill(packer_t *packer, double fill, int splits)
{
    arena_t *arena = packer->arena;
    board_t *board = &packer->board;
    memset(board->room, 0, (size_t)board->cells * (size_t)board->cells * sizeof *board->room);
    for (int row = 0; row < board->cells; row++)
        measure_row(board, row);
    placings_t placings = {0};
    queue_t queue = {0};
    for (enter(arena, &placings, &queue, packer->charts); queue.count;) {
        checkpoint(arena_context(arena), "packing charts", 1 - (double)queue.count / placings.count);
        placing_t *placing = &placings.items[queue_pop(&queue).item];
        if (place_chart(arena, board, packer->unit * sqrt(fill), placing))
            continue;
        const charts_t pieces = splits-- > 0 ? split_chart(arena, &packer->splitter, &placing->chart) : (charts_t){0};
        if (pieces.count < 2)
            return (placings_t){0};
        placing->chart.triangle_count = 0;
        enter(arena, &placings, &queue, &pieces);
    }
    return placings;
}

// Charts are split only to reach the wanted fill, never to pass it.
static placings_t fill_board(packer_t *packer)
{
    const int count = packer->charts->count, splits = count > 1 ? SPARE_SPLITS + count : 0;
    double fits = WANTED_FILL, fails = MOST_FILL;
    placings_t placings = try_fill(packer, fits, splits);
    for (double step = FILL_STEP; !placings.count; step *= FILL_STEP) {
        fails = fits;
        fits *= step;
        placings = try_fill(packer, fits, splits);
    }
    const bool roomy = placings.count == count;
    for (int i = 0; roomy && i < REFINEMENTS; i++) {
        const double fill = (fits + fails) / 2;
        const placings_t tighter = try_fill(packer, fill, 0);
        placings = tighter.count ? tighter : placings;
        *(tighter.count ? &fits : &fails) = fill;
    }
    return placings;
}

// Gives it its true area, and lays it along x.
static void line_up(chart_t *chart)
{
    const flat_t along = chart_box(chart).along;
    const double flat_area = chart_flat_area(chart);
    const double scale = flat_area > chart->area / 4 ? sqrt(chart->area / flat_area) : 1;
    for (int v = 0; v < chart->vertex_count; v++)
        chart->flats[v] = turned(chart->flats[v], (flat_t){scale * along.x, -scale * along.y});
}

// The square is the board with half a gap round it.
static board_t board_for(arena_t *arena, int chart_count, double gap)
{
    int cells = USUAL_CELLS;
    while (cells < MOST_CELLS / 4 && gap * cells < 1)
        cells *= 2;
    int gap_cells = (int)ceil(gap * cells - 1e-6);
    while (chart_count * square((float)gap_cells + 1) > MOST_GAPS * cells * cells) {
        if (gap_cells == 1 && cells == MOST_CELLS)
            fail(arena_context(arena), FAILURE_LIMIT,
                 "the model falls into %d pieces, too many for one atlas; run 'sinew repair' or 'sinew retopo' first",
                 chart_count);
        if (gap_cells > 1)
            gap_cells--;
        else
            cells *= 2;
    }
    cells -= gap_cells;
    return (board_t){cells, gap_cells, NEW(arena, int16_t, (size_t)cells * (size_t)cells), NEW(arena, int, cells)};
}

packed_t pack_charts(arena_t *arena, const sheet_t *sheet, const charts_t *charts, double gap)
{
    for (int i = 0; i < charts->count; i++)
        line_up(&charts->items[i]);
    packer_t packer = {arena, splitter_of(arena, sheet), charts, board_for(arena, charts->count, gap), 0};
    const double side = packer.board.cells + packer.board.gap, margin = packer.board.gap / 2.0;
    packer.unit = side / sqrt(sheet->area);
    const placings_t placings = fill_board(&packer);
    packed_t packed = {.gap = packer.board.gap / side};
    for (const placing_t *placing = placings.items; placing < placings.items + placings.count; placing++) {
        const chart_t *chart = &placing->chart;
        if (!chart->triangle_count)
            continue;
        for (flat_t *at = chart->flats; at < chart->flats + chart->vertex_count; at++) {
            const flat_t point = turned(*at, placing->turn), shift = placing->shift;
            *at = (flat_t){(point.x + shift.x + margin) / side, (point.y + shift.y + margin) / side};
        }
        packed.scale = hypot(placing->turn.x, placing->turn.y) / side;
        PUSH(arena, packed.charts, *chart);
    }
    return packed;
}
