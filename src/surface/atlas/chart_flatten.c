// Boundary first flattening (Sawhney and Crane 2017), with the border's lengths kept: of all conformal maps, that one
// changes areas least. One factorisation gives both the outline and what lies within it.
#include "surface/atlas/chart.h"

#include "math/sparse.h"

// Of the vertices within the border, which is held.
static const factor_t *factor_interior(arena_t *arena, const chart_t *chart)
{
    const int held = chart->border_count, count = chart->vertex_count - held, sides = 3 * chart->triangle_count;
    const fans_t fans = point_fans(arena, chart->corners, sides, chart->vertex_count);
    const sparse_t links = {count, NEW(arena, int, count + 1), NEW(arena, int, sides), NEW(arena, float, sides)};
    float *diagonal = NEW(arena, float, count);
    for (int v = 0, at = 0; v < count; links.starts[++v] = at)
        for (int i = fans.starts[held + v]; i < fans.starts[held + v + 1]; i++) {
            const int c = fans.corners[i], other = chart->corners[next_corner(c)] - held;
            if (other < 0) {
                diagonal[v] += chart->weights[c];
            } else {
                links.columns[at] = other;
                links.values[at++] = chart->weights[c];
            }
        }
    return factor_laplacian(arena, &links, diagonal);
}

// By how much the outline turns at each of its vertices, once the curvature within has flowed out to it.
static double *find_turns(arena_t *arena, const sheet_t *sheet, const chart_t *chart, const factor_t *factor)
{
    const int held = chart->border_count, count = chart->vertex_count - held;
    double *turns = NEW(arena, double, chart->vertex_count);
    for (int c = 0; c < 3 * chart->triangle_count; c++)
        turns[chart->corners[c]] -= sheet->angles[chart_side(chart, c)];
    for (int v = 0; v < held; v++)
        turns[v] += PI;
    if (!count)
        return turns;
    float *shrinkings = NEW(arena, float, count); // logarithms of scale
    for (int v = 0; v < count; v++)
        shrinkings[v] = (float)(turns[held + v] + 2 * PI);
    factor_solve(arena, factor, shrinkings, 1);
    for (int c = 0; c < 3 * chart->triangle_count; c++) {
        const int from = chart->corners[c], to = chart->corners[next_corner(c)];
        if (from >= held && to < held)
            turns[to] += chart->weights[c] * shrinkings[from - held];
    }
    return turns;
}

// The outline keeps its turns, and closes by the least change to its lengths.
static void lay_outline(arena_t *arena, const sheet_t *sheet, chart_t *chart, const double *turns)
{
    flat_t *ways = NEW(arena, flat_t, chart->border_count), gap = {0, 0};
    double heading = 0, xx = 0, xy = 0, yy = 0;
    for (int v = 0; v < chart->border_count; v++) {
        const double length = sheet->lengths[chart->border[v]];
        heading += v ? turns[v] : 0;
        const flat_t way = ways[v] = (flat_t){cos(heading), sin(heading)};
        gap = (flat_t){gap.x + length * way.x, gap.y + length * way.y};
        xx += length * way.x * way.x;
        xy += length * way.x * way.y;
        yy += length * way.y * way.y;
    }
    const double determinant = xx * yy - xy * xy;
    const flat_t pull = {(yy * gap.x - xy * gap.y) / determinant, (xx * gap.y - xy * gap.x) / determinant};
    for (int v = 0; v + 1 < chart->border_count; v++) {
        const double length = sheet->lengths[chart->border[v]] * (1 - ways[v].x * pull.x - ways[v].y * pull.y);
        chart->flats[v + 1] = (flat_t){chart->flats[v].x + length * ways[v].x, chart->flats[v].y + length * ways[v].y};
    }
}

static void fill_outline(arena_t *arena, chart_t *chart, const factor_t *factor)
{
    const int held = chart->border_count, count = chart->vertex_count - held;
    float *places = NEW(arena, float, 2 * count);
    for (int c = 0; c < 3 * chart->triangle_count; c++) {
        const int from = chart->corners[c] - held, to = chart->corners[next_corner(c)];
        if (from >= 0 && to < held) {
            places[2 * from] += (float)(chart->weights[c] * chart->flats[to].x);
            places[2 * from + 1] += (float)(chart->weights[c] * chart->flats[to].y);
        }
    }
    factor_solve(arena, factor, places, 2);
    for (int v = 0; v < count; v++)
        chart->flats[held + v] = (flat_t){places[2 * v], places[2 * v + 1]};
}

void chart_flatten(arena_t *arena, const sheet_t *sheet, chart_t *chart)
{
    arena_t *scratch = arena_open(arena);
    const factor_t *factor = chart->vertex_count > chart->border_count ? factor_interior(scratch, chart) : NULL;
    lay_outline(scratch, sheet, chart, find_turns(scratch, sheet, chart, factor));
    if (factor)
        fill_outline(scratch, chart, factor);
    arena_close(scratch);
}
