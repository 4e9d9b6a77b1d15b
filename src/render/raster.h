// Triangles to rows of samples. The picture is cut into bands, each of which one thread draws, in the triangles' order.
#pragma once

#include "render/camera.h"

typedef struct {
    const spot_t *spots; // one a point
    const int *corners;
    int width, height, band_rows, band_count;
    const size_t *starts; // each band's run of `triangles`
    const int *triangles;
} raster_t;

raster_t raster_of(arena_t *arena, const soup_t *soup, const lens_t *lens, int band_rows);

// The nearest depth at each sample, from either side of the faces; INFINITY where there is none.
float *raster_depths(arena_t *arena, const soup_t *soup, const lens_t *lens);

// Twice the area; positive for a triangle that faces the eye.
static inline float raster_facing(const raster_t *raster, int triangle)
{
    const int *corners = raster->corners + 3 * triangle;
    const spot_t a = raster->spots[corners[0]], b = raster->spots[corners[1]], c = raster->spots[corners[2]];
    return (c.x - a.x) * (b.y - a.y) - (b.x - a.x) * (c.y - a.y);
}

// The first sample whose middle is at or past a coordinate, kept between `low` and `high`.
static inline int first_sample(float coordinate, int low, int high)
{
    const float place = clamp(coordinate - 0.5f, (float)low, (float)high);
    return (int)place + ((float)(int)place < place);
}

// A triangle's rows within one band.
typedef struct {
    spot_t top, middle, bottom;
    int first_row, end_row;
} scan_t;

// A run of samples in one row.
typedef struct {
    int first, end;
    float depth, slope; // at the first, and a step from one to the next
} run_t;

scan_t scan_of(const raster_t *raster, int triangle, int band);

// An edge is always followed downward, so the two triangles along it agree on every sample.
static inline run_t scan_row(const scan_t *scan, int row, int width)
{
    const float y = (float)row + 0.5f;
    const spot_t *from = y < scan->middle.y ? &scan->top : &scan->middle;
    const spot_t *to = y < scan->middle.y ? &scan->middle : &scan->bottom;
    const float along = (y - scan->top.y) / (scan->bottom.y - scan->top.y), part = (y - from->y) / (to->y - from->y);
    const float x0 = lerp(scan->top.x, scan->bottom.x, along), x1 = lerp(from->x, to->x, part);
    run_t run = {.first = first_sample(lesser(x0, x1), 0, width), .end = first_sample(greater(x0, x1), 0, width)};
    if (run.first < run.end) {
        const float depth = lerp(scan->top.depth, scan->bottom.depth, along);
        run.slope = (lerp(from->depth, to->depth, part) - depth) / (x1 - x0);
        run.depth = depth + ((float)run.first + 0.5f - x0) * run.slope;
    }
    return run;
}
