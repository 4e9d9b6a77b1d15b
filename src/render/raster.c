#include "render/raster.h"

#include "base/pool.h"

// The bands that a triangle covers a sample's row in; none if it is out of sight.
typedef struct {
    int first, end;
} bands_t;

static bands_t bands_of(const raster_t *raster, int triangle)
{
    const int *corners = raster->corners + 3 * triangle;
    const spot_t a = raster->spots[corners[0]], b = raster->spots[corners[1]], c = raster->spots[corners[2]];
    const int top = first_sample(lesser(a.y, lesser(b.y, c.y)), 0, raster->height);
    const int bottom = first_sample(greater(a.y, greater(b.y, c.y)), 0, raster->height);
    const int left = first_sample(lesser(a.x, lesser(b.x, c.x)), 0, raster->width);
    const int right = first_sample(greater(a.x, greater(b.x, c.x)), 0, raster->width);
    if (top == bottom || left == right || a.zoom == 0 || b.zoom == 0 || c.zoom == 0)
        return (bands_t){0};
    return (bands_t){top / raster->band_rows, (bottom - 1) / raster->band_rows + 1};
}

raster_t raster_of(arena_t *arena, const soup_t *soup, const lens_t *lens, int band_rows)
{
    spot_t *spots = NEW(arena, spot_t, soup->point_count);
    for (int p = 0; p < soup->point_count; p++)
        spots[p] = lens_project(lens, soup->points[p]);
    raster_t raster = {.spots = spots,
                       .corners = soup->corners,
                       .width = lens->width,
                       .height = lens->height,
                       .band_rows = band_rows,
                       .band_count = (lens->height + band_rows - 1) / band_rows};
    bands_t *covered = NEW(arena, bands_t, soup->triangle_count);
    size_t *starts = NEW(arena, size_t, raster.band_count + 2);
    for (int t = 0; t < soup->triangle_count; t++) {
        covered[t] = bands_of(&raster, t);
        for (int band = covered[t].first; band < covered[t].end; band++)
            starts[band + 2]++;
    }
    for (int band = 0; band < raster.band_count; band++)
        starts[band + 2] += starts[band + 1];
    int *triangles = NEW(arena, int, starts[raster.band_count + 1]);
    for (int t = 0; t < soup->triangle_count; t++)
        for (int band = covered[t].first; band < covered[t].end; band++)
            triangles[starts[band + 1]++] = t;
    raster.starts = starts;
    raster.triangles = triangles;
    return raster;
}

static void order_downward(spot_t *upper, spot_t *lower)
{
    const spot_t first = *upper, second = *lower;
    *upper = first.y <= second.y ? first : second;
    *lower = first.y <= second.y ? second : first;
}

scan_t scan_of(const raster_t *raster, int triangle, int band)
{
    const int *corners = raster->corners + 3 * triangle;
    const int first = band * raster->band_rows, end = clamp_int(first + raster->band_rows, 0, raster->height);
    scan_t scan = {
        .top = raster->spots[corners[0]], .middle = raster->spots[corners[1]], .bottom = raster->spots[corners[2]]};
    order_downward(&scan.top, &scan.middle);
    order_downward(&scan.middle, &scan.bottom);
    order_downward(&scan.top, &scan.middle);
    scan.first_row = first_sample(scan.top.y, first, end);
    scan.end_row = first_sample(scan.bottom.y, first, end);
    return scan;
}

typedef struct {
    raster_t raster;
    float *depths;
} sounding_t;

static void sound_bands(void *shared, int begin, int end, int worker)
{
    (void)worker;
    const sounding_t *sounding = shared;
    const raster_t *raster = &sounding->raster;
    for (int band = begin; band < end; band++)
        for (size_t i = raster->starts[band]; i < raster->starts[band + 1]; i++) {
            const scan_t scan = scan_of(raster, raster->triangles[i], band);
            for (int row = scan.first_row; row < scan.end_row; row++) {
                const run_t run = scan_row(&scan, row, raster->width);
                float *depths = sounding->depths + row * raster->width + run.first;
                for (int x = 0; x < run.end - run.first; x++)
                    depths[x] = lesser(run.depth + (float)x * run.slope, depths[x]);
            }
        }
}

float *raster_depths(arena_t *arena, const soup_t *soup, const lens_t *lens)
{
    enum { BAND_ROWS = 32 };
    float *depths = NEW(arena, float, lens->width * lens->height);
    for (int i = 0; i < lens->width * lens->height; i++)
        depths[i] = INFINITY;
    arena_t *scratch = arena_open(arena);
    sounding_t sounding = {raster_of(scratch, soup, lens, BAND_ROWS), depths};
    parallel_for(arena, sounding.raster.band_count, 1, sound_bands, &sounding);
    arena_close(scratch);
    return depths;
}
