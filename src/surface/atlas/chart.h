// One piece of the sheet, laid flat.
#pragma once

#include "surface/atlas/sheet.h"

// In the plane, with y up.
typedef struct {
    double x, y;
} flat_t;

typedef struct {
    int *triangles; // of the sheet
    int *corners;   // three vertices a triangle
    float *weights; // for each side, its edge's cotangent weight within the chart
    int triangle_count, vertex_count;
    int border_count; // the first so many vertices run anticlockwise round it; 0 unless it is a disc
    int *border;      // the side of the sheet that leaves each of those
    flat_t *flats;    // for each vertex, in the sheet's units
    double area, perimeter;
} chart_t;

// All that can be reached from a triangle across sides that are not `cut`, as every border is. It is not yet flat.
// `places` is scratch space: an entry a triangle of the sheet, zero before and after.
chart_t chart_at(arena_t *arena, const sheet_t *sheet, const bool *cut, int seed, int *places);

static inline int chart_side(const chart_t *chart, int corner)
{
    return 3 * chart->triangles[corner / 3] + corner % 3;
}

// Positive where the three run anticlockwise.
static inline double doubled_area(flat_t a, flat_t b, flat_t c)
{
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

// Lays a disc flat, keeping its angles and the lengths of its border. It may fold or overlap.
void chart_flatten(arena_t *arena, const sheet_t *sheet, chart_t *chart);

// Casts it on the plane that it faces: for one polygon that cannot be flattened otherwise.
void chart_project(const sheet_t *sheet, chart_t *chart);

// Lowers the stretch of a chart that neither folds nor overlaps, and keeps it so.
void chart_relax(arena_t *arena, const sheet_t *sheet, chart_t *chart);

// The square of Sander's L2 stretch, at the scale that keeps the area: 1 at best, and infinite if a triangle is folded.
double chart_stretch(const sheet_t *sheet, const chart_t *chart);

double chart_flat_area(const chart_t *chart);

// Whether the closed outline through the points crosses itself.
bool outline_crosses(arena_t *arena, const flat_t *points, int count);

// The smallest box round a chart, among a fan of directions.
typedef struct {
    flat_t along; // unit
    double length, width;
} chart_box_t;

chart_box_t chart_box(const chart_t *chart);
