#include "surface/atlas/cutting.h"

#include "base/tasks.h"
#include "geom/queue.h"

enum { ON_BORDER = 3, MOST_TRIANGLES = 30000 }; // a border's degree; the size beyond which a chart is slow to solve
static const double FIRST_AREA = 1.0 / 256;     // of the sheet: the most that a chart may have at first
static const double GROWTH = 2;                 // of that limit, each time that nothing more can be joined under it
static const double MIDDLING_AREA = 1.0 / 32;   // the limit at which seams are first moved

static void cut_round_faces(cutting_t *cutting, const chart_t *chart)
{
    for (int c = 0; c < 3 * chart->triangle_count; c++) {
        const int side = chart_side(chart, c);
        if (!cutting->cut[side] && !cutting->sheet->inner[side])
            set_seam(cutting, (seam_t){&side, 1, 0}, true);
    }
}

// A patch that will not do falls apart into its faces, which the joining puts together in another way.
static void adopt_patches(cutting_t *cutting)
{
    const sheet_t *sheet = cutting->sheet;
    for (int t = 0; t < sheet->surface.triangle_count; t++)
        cutting->piece_of[t] = -1;
    for (int pass = 0; pass < 2; pass++)
        for (int t = 0; t < sheet->surface.triangle_count; t++) {
            if (cutting->piece_of[t] != -1 - pass)
                continue;
            arena_t *scratch = arena_open(cutting->arena);
            chart_t chart = chart_at(scratch, sheet, cutting->cut, t, cutting->places);
            if (pass == 1 || chart_serves(scratch, sheet, &chart)) {
                adopt_chart(cutting, &chart);
            } else {
                cut_round_faces(cutting, &chart);
                for (int i = 0; i < chart.triangle_count; i++)
                    cutting->piece_of[chart.triangles[i]] = -2;
            }
            arena_close(scratch);
        }
}

static cutting_t cut_into_patches(arena_t *arena, const sheet_t *sheet)
{
    const int count = sheet->surface.triangle_count;
    cutting_t cutting = {arena,
                         sheet,

                         NEW(arena, bool, 3 * count),
                         NEW(arena, int, sheet->surface.point_count),
                         NEW(arena, int, count),
                         .places = NEW(arena, int, count)};
    const int *patches = find_patches(arena, sheet);
    for (int c = 0; c < 3 * count; c++) {
        const int twin = sheet->twins[c];
        cutting.cut[c] = twin < 0 || (patches[c / 3] != patches[twin / 3] && !sheet->inner[c]);
        cutting.degrees[sheet->surface.corners[c]] += twin < 0 ? ON_BORDER : cutting.cut[c];
    }
    adopt_patches(&cutting);
    return cutting;
}

static bool try_closing(cutting_t *cutting, seam_t seam)
{
    arena_t *scratch = arena_open(cutting->arena);
    set_seam(cutting, seam, false);
    chart_t chart = chart_at(scratch, cutting->sheet, cutting->cut, seam.sides[0] / 3, cutting->places);
    const bool serves = chart_serves(scratch, cutting->sheet, &chart);
    if (serves)
        adopt_chart(cutting, &chart);
    else
        set_seam(cutting, seam, true);
    arena_close(scratch);
    return serves;
}

// How much is gained by closing a seam, or 0 if that is not to be tried: its cost, against the border of the smaller
// piece, which keeps charts round. A slit can only be closed from its loose end, and comes first.
static float closing_gain(const cutting_t *cutting, seam_t seam, double most_area)
{
    const int *corners = cutting->sheet->surface.corners;
    const piece_t *a = piece_beside(cutting, seam.sides[0]);
    const piece_t *b = piece_beside(cutting, cutting->sheet->twins[seam.sides[0]]);
    if (a == b) {
        const int from = corners[seam.sides[0]], to = corners[next_corner(seam.sides[seam.count - 1])];
        return cutting->degrees[from] == 1 || cutting->degrees[to] == 1 ? 2 + seam.cost : 0;
    }
    if (a->area + b->area > most_area || a->triangle_count + b->triangle_count > MOST_TRIANGLES)
        return 0;
    return (float)(seam.cost / fmin(a->perimeter, b->perimeter));
}

// Each piece changes at most once. `refusals` has, for a seam's first side, how many pieces there had been when it
// last would not close. Returns whether any did.
static bool close_seams_once(cutting_t *cutting, double most_area, int *refusals)
{
    arena_t *scratch = arena_open(cutting->arena);
    const seams_t seams = list_seams(scratch, cutting);
    const int before = cutting->pieces.count;
    queue_t queue = {0};
    for (int s = 0; s < seams.count; s++) {
        const float gain = closing_gain(cutting, seams.items[s], most_area);
        if (gain > 0)
            queue_push(scratch, &queue, (waiting_t){-gain, s, seams.items[s].sides[0]});
    }
    while (queue.count) {
        const waiting_t next = queue_pop(&queue);
        const int a = cutting->piece_of[next.tag / 3], b = cutting->piece_of[cutting->sheet->twins[next.tag] / 3];
        const int newer = a > b ? a : b;
        if (newer >= before || newer < refusals[next.tag])
            continue;
        checkpoint(arena_context(scratch), "joining charts", fmin(1, most_area / cutting->sheet->area));
        if (!try_closing(cutting, seams.items[next.item]))
            refusals[next.tag] = cutting->pieces.count;
    }
    arena_close(scratch);
    return cutting->pieces.count > before;
}

// The limit on area rises by steps, so that scraps are taken up while the charts beside them are quick to solve.
static void close_seams(cutting_t *cutting, double first_share, double last_share, int *refusals)
{
    const int steps = (int)lround(log(last_share / first_share) / log(GROWTH));
    for (int step = 0; step <= steps; step++)
        while (close_seams_once(cutting, first_share * pow(GROWTH, step) * cutting->sheet->area, refusals))
            continue;
}

typedef struct {
    const sheet_t *sheet;
    chart_t *chart;
} finishing_t;

static void finish_chart(arena_t *arena, void *argument)
{
    const finishing_t *finishing = argument;
    chart_t *chart = finishing->chart;
    if (chart->border_count)
        chart_flatten(arena, finishing->sheet, chart);
    if (chart->border_count && isfinite(chart_stretch(finishing->sheet, chart)) &&
        !outline_crosses(arena, chart->flats, chart->border_count))
        chart_relax(arena, finishing->sheet, chart);
    else
        chart_project(finishing->sheet, chart);
}

static void finish_charts(arena_t *arena, const sheet_t *sheet, const charts_t *charts)
{
    enum { BATCH = 64 };
    for (int first = 0; first < charts->count; first += BATCH) {
        checkpoint(arena_context(arena), "relaxing charts", (double)first / charts->count);
        const int count = clamp_int(charts->count - first, 0, BATCH);
        finishing_t finishings[BATCH];
        task_t tasks[BATCH];
        for (int i = 0; i < count; i++) {
            finishings[i] = (finishing_t){sheet, &charts->items[first + i]};
            tasks[i] = (task_t){finish_chart, &finishings[i]};
        }
        arena_t *scratch = arena_open(arena);
        run_tasks(scratch, tasks, count);
        arena_close(scratch);
    }
}

charts_t find_charts(arena_t *arena, const sheet_t *sheet)
{
    arena_t *scratch = arena_open(arena);
    cutting_t cutting = cut_into_patches(scratch, sheet);
    int *refusals = NEW(scratch, int, 3 * sheet->surface.triangle_count);
    close_seams(&cutting, FIRST_AREA, MIDDLING_AREA, refusals);
    reroute_seams(&cutting);
    close_seams(&cutting, MIDDLING_AREA, GROWTH, refusals);
    reroute_seams(&cutting);
    close_seams(&cutting, GROWTH, GROWTH, refusals);
    charts_t charts = {0};
    for (int t = 0; t < sheet->surface.triangle_count; t++)
        if (piece_beside(&cutting, 3 * t)->seed == t)
            PUSH(arena, charts, chart_at(arena, sheet, cutting.cut, t, cutting.places));
    arena_close(scratch);
    finish_charts(arena, sheet, &charts);
    return charts;
}
