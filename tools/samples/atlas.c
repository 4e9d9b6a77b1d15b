#include "samples/atlas.h"

#include <float.h>
#include <stdlib.h>

typedef struct {
    int first_vertex, vertex_count;
    float low[2], size[2]; // before packing
    float place[2];
} chart_t;

typedef struct {
    const soup_t *soup;
    int *last_corner;    // for each point, 1 + a corner on it, or 0
    int *earlier_corner; // for each corner, the next in that list
    int *facings;        // for each triangle; -1 once it is in a chart
    int *vertex_of;      // for each point, 1 + its newest vertex
    int *queue;
    atlas_t atlas;
} cutter_t;

// 0 to 2 for the positive axes, 3 to 5 for the negative.
static int facing(const soup_t *soup, int triangle)
{
    const int *corners = &soup->corners[3 * triangle];
    const vec3 a = soup->points[corners[0]];
    const vec3 normal = v3_cross(v3_sub(soup->points[corners[1]], a), v3_sub(soup->points[corners[2]], a));
    int axis = 0;
    for (int i = 1; i < 3; i++)
        axis = fabsf(normal.at[i]) > fabsf(normal.at[axis]) ? i : axis;
    return normal.at[axis] < 0 ? axis + 3 : axis;
}

static void project(cutter_t *cutter, int point, int side, float zoom)
{
    atlas_t *atlas = &cutter->atlas;
    const vec3 place = v3_scale(cutter->soup->points[point], zoom);
    atlas->uvs[2 * atlas->vertex_count] = place.at[(side + (side < 3 ? 2 : 1)) % 3];
    atlas->uvs[2 * atlas->vertex_count + 1] = place.at[(side + (side < 3 ? 1 : 2)) % 3];
    atlas->point_of[atlas->vertex_count++] = point;
    cutter->vertex_of[point] = atlas->vertex_count;
}

// Takes every triangle that faces the seed's way and touches the chart.
static chart_t grow_chart(cutter_t *cutter, int seed, float zoom)
{
    const int side = cutter->facings[seed], first = cutter->atlas.vertex_count;
    int queued = 0;
    cutter->queue[queued++] = seed;
    cutter->facings[seed] = -1;
    for (int i = 0; i < 3 * queued; i++) {
        const int corner = 3 * cutter->queue[i / 3] + i % 3, point = cutter->soup->corners[corner];
        if (cutter->vertex_of[point] <= first)
            project(cutter, point, side, zoom);
        cutter->atlas.corners[corner] = cutter->vertex_of[point] - 1;
        for (int other = cutter->last_corner[point]; other; other = cutter->earlier_corner[other - 1])
            if (cutter->facings[(other - 1) / 3] == side) {
                cutter->facings[(other - 1) / 3] = -1;
                cutter->queue[queued++] = (other - 1) / 3;
            }
    }
    return (chart_t){.first_vertex = first, .vertex_count = cutter->atlas.vertex_count - first};
}

static void measure_chart(chart_t *chart, const float *uvs)
{
    for (int axis = 0; axis < 2; axis++) {
        float low = FLT_MAX, high = -FLT_MAX;
        for (int i = chart->first_vertex; i < chart->first_vertex + chart->vertex_count; i++) {
            low = lesser(low, uvs[2 * i + axis]);
            high = greater(high, uvs[2 * i + axis]);
        }
        chart->low[axis] = low;
        chart->size[axis] = high - low;
    }
}

static int taller_first(const void *first, const void *second)
{
    const chart_t *a = first, *b = second;
    if (a->size[1] != b->size[1])
        return a->size[1] > b->size[1] ? -1 : 1;
    return a->first_vertex - b->first_vertex;
}

// Lays the charts out in rows. Returns whether they fit.
static bool shelve(chart_t *charts, int count, float scale, float gap)
{
    float x = gap, y = gap, row = 0;
    for (chart_t *chart = charts; chart < charts + count; chart++) {
        const float width = scale * chart->size[0] + gap;
        if (x + width > 1) {
            x = gap;
            y += row;
            row = 0;
        }
        chart->place[0] = x;
        chart->place[1] = y;
        x += width;
        row = greater(row, scale * chart->size[1] + gap);
        if (x > 1 || y + row > 1)
            return false;
    }
    return true;
}

static void pack(atlas_t *atlas, chart_t *charts, int count, float gap)
{
    qsort(charts, count, sizeof *charts, taller_first);
    // The gap shrinks too, slowly, so that any number of charts fits in the end.
    float scale = 1 / charts[0].size[1];
    for (; !shelve(charts, count, scale, gap); gap *= 0.998f)
        scale *= 0.97f;
    for (const chart_t *chart = charts; chart < charts + count; chart++)
        for (int i = 2 * chart->first_vertex; i < 2 * (chart->first_vertex + chart->vertex_count); i++)
            atlas->uvs[i] = chart->place[i % 2] + scale * (atlas->uvs[i] - chart->low[i % 2]);
}

atlas_t atlas_build(arena_t *arena, const soup_t *soup, const float *zoom, float gap)
{
    arena_t *scratch = arena_open(arena);
    const int corners = 3 * soup->triangle_count;
    cutter_t cutter = {
        .soup = soup,
        .last_corner = NEW(scratch, int, soup->point_count),
        .earlier_corner = NEW(scratch, int, corners),
        .facings = NEW(scratch, int, soup->triangle_count),
        .vertex_of = NEW(scratch, int, soup->point_count),
        .queue = NEW(scratch, int, soup->triangle_count),
        .atlas = {NEW(arena, int, corners), NEW(arena, int, corners), NEW(arena, float, 2 * corners), 0}};
    for (int i = 0; i < corners; i++) {
        cutter.earlier_corner[i] = cutter.last_corner[soup->corners[i]];
        cutter.last_corner[soup->corners[i]] = i + 1;
    }
    for (int i = 0; i < soup->triangle_count; i++)
        cutter.facings[i] = facing(soup, i);

    LIST(chart_t) charts = {0};
    for (int i = 0; i < soup->triangle_count; i++)
        if (cutter.facings[i] >= 0) {
            PUSH(scratch, charts, grow_chart(&cutter, i, zoom[i]));
            measure_chart(&charts.items[charts.count - 1], cutter.atlas.uvs);
        }
    if (charts.count)
        pack(&cutter.atlas, charts.items, charts.count, gap);
    arena_close(scratch);
    return cutter.atlas;
}
