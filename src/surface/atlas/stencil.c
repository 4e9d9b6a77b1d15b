#include "surface/atlas/stencil.h"

// Marks the cells that an edge passes through, and flips `inside` from where it crosses the middle of each row.
static void draw_edge(flat_t a, flat_t b, int width, bool *touched, bool *inside)
{
    const flat_t low = a.y < b.y ? a : b, high = a.y < b.y ? b : a;
    const double slope = high.y > low.y ? (high.x - low.x) / (high.y - low.y) : 0;
    for (int row = (int)low.y; row <= (int)high.y; row++) {
        const int from = clamp_int((int)(row > low.y ? low.x + slope * (row - low.y) : low.x), 0, width - 1);
        const int to = clamp_int((int)(row + 1 < high.y ? low.x + slope * (row + 1 - low.y) : high.x), 0, width - 1);
        for (int x = from < to ? from : to; x <= (from < to ? to : from); x++)
            touched[row * width + x] = true;
        if (low.y <= row + 0.5 && row + 0.5 < high.y)
            inside[row * width + clamp_int((int)(low.x + slope * (row + 0.5 - low.y)), 0, width - 1)] ^= true;
    }
}

static void collect_runs(arena_t *arena, stencil_t *stencil, const bool *touched, const bool *flips)
{
    double cells = 0;
    for (int row = 0; row < stencil->height; row++) {
        bool inside = false;
        for (int x = 0, first = 0, at = row * stencil->width; x <= stencil->width; x++, at++) {
            inside ^= x < stencil->width && flips[at];
            if (x < stencil->width && (inside || touched[at]))
                continue;
            if (x > first) {
                PUSH(arena, stencil->runs, {row, first, x - first});
                if (x - first > stencil->runs.items[stencil->longest].length)
                    stencil->longest = stencil->runs.count - 1;
                stencil->middle += (double)row * (x - first);
                cells += x - first;
            }
            first = x + 1;
        }
    }
    stencil->middle /= cells;
}

stencil_t stencil_of(arena_t *arena, const chart_t *chart, flat_t turn, int cells)
{
    const int count = chart->border_count ? chart->border_count : chart->vertex_count;
    flat_t *points = NEW(arena, flat_t, count), low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (int v = 0; v < count; v++) {
        points[v] = turned(chart->flats[v], turn);
        low = (flat_t){fmin(low.x, points[v].x), fmin(low.y, points[v].y)};
        high = (flat_t){fmax(high.x, points[v].x), fmax(high.y, points[v].y)};
    }
    if (!(fmax(high.x - low.x, high.y - low.y) < cells))
        return (stencil_t){0};
    stencil_t stencil = {.width = (int)(high.x - low.x) + 1, .height = (int)(high.y - low.y) + 1, .corner = low};
    const int area = stencil.width * stencil.height;
    bool *touched = NEW(arena, bool, area), *flips = NEW(arena, bool, area);
    for (int v = 0; v < count; v++)
        points[v] = (flat_t){points[v].x - low.x, points[v].y - low.y};
    for (int v = 0; v < chart->border_count; v++)
        draw_edge(points[v], points[(v + 1) % count], stencil.width, touched, flips);
    for (int i = 0; !chart->border_count && i < area; i++)
        touched[i] = true;
    collect_runs(arena, &stencil, touched, flips);
    return stencil;
}
