// Minimises the symmetric Dirichlet energy (Smith and Schaefer 2015), which is infinite at a fold, by L-BFGS with the
// chart's Laplacian as its first guess at the Hessian (Zhu, Bridson and Kaufman 2018).
#include "surface/atlas/chart.h"

#include "math/sparse.h"

#include <string.h>

enum { MOST_STEPS = 30, MOST_HALVINGS = 16, MEMORY = 5 };
static const double SETTLED = 2e-5;   // of the energy: a step that gains less is the last
static const double STIFFNESS = 4;    // the energy's Hessian, in Laplacians, near an isometry
static const double LEAST_ENERGY = 4; // for each unit of area

// Vectors have x and y for each vertex.
typedef struct {
    const sheet_t *sheet;
    const chart_t *chart;
    const factor_t *factor;
    int size;
    double *moves[MEMORY], *changes[MEMORY]; // of place and of gradient, in the latest steps
    int remembered;
} descent_t;

static const factor_t *factor_whole(arena_t *arena, const sheet_t *sheet, const chart_t *chart)
{
    const int count = chart->vertex_count, sides = 3 * chart->triangle_count, border = chart->border_count;
    const fans_t fans = point_fans(arena, chart->corners, sides, count);
    const sparse_t links = {count, NEW(arena, int, count + 1), NEW(arena, int, sides + border),
                            NEW(arena, float, sides + border)};
    for (int v = 0, at = 0; v < count; links.starts[++v] = at) {
        for (int i = fans.starts[v]; i < fans.starts[v + 1]; i++, at++) {
            links.columns[at] = chart->corners[next_corner(fans.corners[i])];
            links.values[at] = chart->weights[fans.corners[i]];
        }
        if (v < border) { // no side runs back along the border
            links.columns[at] = (v + border - 1) % border;
            links.values[at] = sheet->cotangents[previous_corner(chart->border[links.columns[at]])] / 2;
            at++;
        }
    }
    float *diagonal = NEW(arena, float, count);
    diagonal[count - 1] = 1;
    return factor_laplacian(arena, &links, diagonal);
}

static double energy_of(const descent_t *descent, const flat_t *places, flat_t *gradient)
{
    const chart_t *chart = descent->chart;
    double energy = 0;
    memset(gradient, 0, (size_t)chart->vertex_count * sizeof *gradient);
    for (int i = 0; i < chart->triangle_count; i++) {
        const int *at = chart->corners + 3 * i, t = chart->triangles[i];
        const double area = doubled_area(places[at[0]], places[at[1]], places[at[2]]) / 2;
        if (!(area > 0))
            return INFINITY;
        const float *cotangents = descent->sheet->cotangents + 3 * t;
        const double ratio = descent->sheet->areas[t] / area, both_ways = 1 + ratio * ratio;
        flat_t across[3];
        double dirichlet = 0;
        for (int k = 0; k < 3; k++) {
            const flat_t a = places[at[(k + 1) % 3]], b = places[at[(k + 2) % 3]];
            across[k] = (flat_t){b.x - a.x, b.y - a.y};
            dirichlet += cotangents[k] * (across[k].x * across[k].x + across[k].y * across[k].y) / 2;
        }
        energy += dirichlet * both_ways;
        const double swell = dirichlet * ratio * ratio / area;
        for (int k = 0; k < 3; k++) {
            const int a = (k + 1) % 3, b = (k + 2) % 3;
            gradient[at[k]].x +=
                both_ways * (cotangents[a] * across[a].x - cotangents[b] * across[b].x) + swell * across[k].y;
            gradient[at[k]].y +=
                both_ways * (cotangents[a] * across[a].y - cotangents[b] * across[b].y) - swell * across[k].x;
        }
    }
    return energy;
}

static double dot(const double *a, const double *b, int size)
{
    double sum = 0;
    for (int i = 0; i < size; i++)
        sum += a[i] * b[i];
    return sum;
}

// to = a + b * s
static void step(double *to, const double *a, const double *b, double s, int size)
{
    for (int i = 0; i < size; i++)
        to[i] = a[i] + b[i] * s;
}

// Turns a gradient into the way uphill to go against.
static void find_way(arena_t *arena, const descent_t *descent, double *way, float *spare)
{
    const int size = descent->size, oldest = descent->remembered > MEMORY ? descent->remembered - MEMORY : 0;
    double shares[MEMORY] = {0}, curvatures[MEMORY] = {0};
    for (int i = descent->remembered - 1; i >= oldest; i--) {
        const int m = i % MEMORY;
        curvatures[m] = dot(descent->moves[m], descent->changes[m], size);
        shares[m] = curvatures[m] > 0 ? dot(descent->moves[m], way, size) / curvatures[m] : 0;
        step(way, way, descent->changes[m], -shares[m], size);
    }
    for (int i = 0; i < size; i++)
        spare[i] = (float)(way[i] / STIFFNESS);
    factor_solve(arena, descent->factor, spare, 2);
    for (int i = 0; i < size; i++)
        way[i] = spare[i];
    for (int i = oldest; i < descent->remembered; i++) {
        const int m = i % MEMORY;
        if (curvatures[m] > 0)
            step(way, way, descent->moves[m], shares[m] - dot(descent->changes[m], way, size) / curvatures[m], size);
    }
}

static void descend(arena_t *arena, descent_t *descent, flat_t *best)
{
    const int size = descent->size;
    const size_t bytes = (size_t)size * sizeof(double);
    double *place = COPY(arena, double, best, size), *gradient = NEW(arena, double, size);
    double *next = NEW(arena, double, size), *next_gradient = NEW(arena, double, size), *way = NEW(arena, double, size);
    float *spare = NEW(arena, float, size);
    double energy = energy_of(descent, (flat_t *)place, (flat_t *)gradient);
    for (double gain = energy - LEAST_ENERGY * descent->chart->area;
         descent->remembered < MOST_STEPS && gain > SETTLED * energy; descent->remembered++) {
        find_way(arena, descent, memcpy(way, gradient, bytes), spare);
        gain = 0;
        for (int halvings = 0; halvings < MOST_HALVINGS && !(gain > 0); halvings++) {
            step(next, place, way, -ldexp(1, -halvings), size);
            gain = energy - energy_of(descent, (flat_t *)next, (flat_t *)next_gradient);
        }
        if (!(gain > 0))
            return;
        energy -= gain;
        step(descent->moves[descent->remembered % MEMORY], next, place, -1, size);
        step(descent->changes[descent->remembered % MEMORY], next_gradient, gradient, -1, size);
        memcpy(place, next, bytes);
        memcpy(gradient, next_gradient, bytes);
        if (!outline_crosses(arena, (flat_t *)place, descent->chart->border_count))
            memcpy(best, place, bytes);
    }
}

void chart_relax(arena_t *arena, const sheet_t *sheet, chart_t *chart)
{
    arena_t *scratch = arena_open(arena);
    descent_t descent = {sheet, chart, factor_whole(scratch, sheet, chart), .size = 2 * chart->vertex_count};
    for (int m = 0; m < MEMORY; m++) {
        descent.moves[m] = NEW(scratch, double, descent.size);
        descent.changes[m] = NEW(scratch, double, descent.size);
    }
    descend(scratch, &descent, chart->flats);
    arena_close(scratch);
}
