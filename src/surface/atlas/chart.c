#include "surface/atlas/chart.h"

#include "geom/sets.h"

#include <stdlib.h>

enum { BOX_DIRECTIONS = 15 };
static const double THINNEST = 1e-3; // of its true area: a triangle that is left less counts as folded

static void flood(arena_t *arena, const sheet_t *sheet, const bool *cut, int seed, int *places, chart_t *chart)
{
    LIST(int) found = {0};
    PUSH(arena, found, seed);
    places[seed] = 1;
    for (int i = 0; i < found.count; i++) {
        const int t = found.items[i];
        chart->area += sheet->areas[t];
        for (int side = 3 * t; side < 3 * t + 3; side++)
            if (!cut[side] && !places[sheet->twins[side] / 3]) {
                PUSH(arena, found, sheet->twins[side] / 3);
                places[sheet->twins[side] / 3] = found.count;
            }
    }
    chart->triangles = found.items;
    chart->triangle_count = found.count;
}

// Numbers the vertices of a disc afresh: first those of its border, in order.
static void order_border(arena_t *arena, const bool *cut, chart_t *chart, int first_corner)
{
    chart->border = NEW(arena, int, chart->border_count);
    int *leaving = NEW(arena, int, chart->vertex_count), *numbers = NEW(arena, int, chart->vertex_count), count = 0;
    for (int c = 0; c < 3 * chart->triangle_count; c++)
        if (cut[chart_side(chart, c)])
            leaving[chart->corners[c]] = c;
    for (int c = first_corner; count < chart->border_count; c = leaving[chart->corners[next_corner(c)]]) {
        chart->border[count] = chart_side(chart, c);
        numbers[chart->corners[c]] = ++count;
    }
    for (int c = 0; c < 3 * chart->triangle_count; c++) {
        int *number = &numbers[chart->corners[c]];
        *number = *number ? *number : ++count;
        chart->corners[c] = *number - 1;
    }
}

chart_t chart_at(arena_t *arena, const sheet_t *sheet, const bool *cut, int seed, int *places)
{
    chart_t chart = {0};
    flood(arena, sheet, cut, seed, places, &chart);
    const int count = 3 * chart.triangle_count;
    int cut_count = 0, first_cut = 0;
    chart.corners = sets_create(arena, count);
    chart.weights = NEW(arena, float, count);
    for (int c = 0; c < count; c++) {
        const int side = chart_side(&chart, c), twin = sheet->twins[side];
        chart.weights[c] = sheet->cotangents[previous_corner(side)] / 2;
        if (cut[side]) {
            first_cut = cut_count++ ? first_cut : c;
            chart.perimeter += sheet->lengths[side];
            continue;
        }
        chart.weights[c] += sheet->cotangents[previous_corner(twin)] / 2;
        sets_join(chart.corners, c, next_corner(3 * (places[twin / 3] - 1) + twin % 3));
    }
    for (int i = 0; i < chart.triangle_count; i++)
        places[chart.triangles[i]] = 0;
    chart.vertex_count = sets_number(chart.corners, count);
    chart.flats = NEW(arena, flat_t, chart.vertex_count);
    const int euler = chart.vertex_count - (count + cut_count) / 2 + chart.triangle_count;
    chart.border_count = euler == 1 && cut_count >= 3 ? cut_count : 0;
    if (chart.border_count)
        order_border(arena, cut, &chart, first_cut);
    return chart;
}

void chart_project(const sheet_t *sheet, chart_t *chart)
{
    const surface_t *surface = &sheet->surface;
    vec3 normal = v3(0, 0, 0);
    for (int i = 0; i < chart->triangle_count; i++)
        normal = v3_add(normal, triangle_area(surface, chart->triangles[i]));
    normal = v3_length(normal) > 0 ? v3_unit(normal) : v3(0, 0, 1);
    const vec3 right = v3_perpendicular(normal), up = v3_cross(normal, right);
    for (int c = 0; c < 3 * chart->triangle_count; c++) {
        const vec3 point = surface->points[surface->corners[chart_side(chart, c)]];
        chart->flats[chart->corners[c]] = (flat_t){v3_dot(point, right), v3_dot(point, up)};
    }
}

double chart_flat_area(const chart_t *chart)
{
    double sum = 0;
    for (const int *at = chart->corners; at < chart->corners + 3 * chart->triangle_count; at += 3)
        sum += fabs(doubled_area(chart->flats[at[0]], chart->flats[at[1]], chart->flats[at[2]]));
    return sum / 2;
}

double chart_stretch(const sheet_t *sheet, const chart_t *chart)
{
    double sum = 0, flat_area = 0;
    for (int i = 0; i < chart->triangle_count; i++) {
        const int *at = chart->corners + 3 * i, t = chart->triangles[i];
        const double area = doubled_area(chart->flats[at[0]], chart->flats[at[1]], chart->flats[at[2]]) / 2;
        if (!(area > THINNEST * sheet->areas[t]))
            return INFINITY;
        double dirichlet = 0;
        for (int k = 0; k < 3; k++) {
            const flat_t a = chart->flats[at[(k + 1) % 3]], b = chart->flats[at[(k + 2) % 3]];
            dirichlet += sheet->cotangents[3 * t + k] * ((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y)) / 4;
        }
        sum += dirichlet * (sheet->areas[t] / area) * (sheet->areas[t] / area);
        flat_area += area;
    }
    return sum * flat_area / (chart->area * chart->area);
}

typedef struct {
    double left, right;
    int from, to;
} segment_t;

static int compare_segments(const void *first, const void *second)
{
    const segment_t *a = first, *b = second;
    return a->left != b->left ? (a->left > b->left) - (a->left < b->left) : a->from - b->from;
}

static bool straddles(const flat_t *points, segment_t line, segment_t other)
{
    const flat_t a = points[line.from], b = points[line.to];
    return doubled_area(a, b, points[other.from]) * doubled_area(a, b, points[other.to]) < 0;
}

bool outline_crosses(arena_t *arena, const flat_t *points, int count)
{
    arena_t *scratch = arena_open(arena);
    segment_t *segments = NEW(scratch, segment_t, count);
    for (int i = 0; i < count; i++) {
        const int next = (i + 1) % count;
        segments[i] = (segment_t){fmin(points[i].x, points[next].x), fmax(points[i].x, points[next].x), i, next};
    }
    qsort(segments, (size_t)count, sizeof *segments, compare_segments);
    bool crosses = false;
    for (int i = 0; i < count && !crosses; i++)
        for (int j = i + 1; j < count && segments[j].left <= segments[i].right && !crosses; j++)
            crosses = straddles(points, segments[i], segments[j]) && straddles(points, segments[j], segments[i]);
    arena_close(scratch);
    return crosses;
}

static chart_box_t box_along(const flat_t *points, int count, flat_t along)
{
    float low[2] = {INFINITY, INFINITY}, high[2] = {-INFINITY, -INFINITY};
    for (const flat_t *point = points; point < points + count; point++) {
        const double turned[2] = {point->x * along.x + point->y * along.y, point->y * along.x - point->x * along.y};
        for (int axis = 0; axis < 2; axis++) {
            low[axis] = lesser(low[axis], (float)turned[axis]);
            high[axis] = greater(high[axis], (float)turned[axis]);
        }
    }
    const double length = high[0] - low[0], width = high[1] - low[1];
    return length >= width ? (chart_box_t){along, length, width} : (chart_box_t){{-along.y, along.x}, width, length};
}

// The fan starts along the longest side of the border, so that a straight-sided chart lies square.
chart_box_t chart_box(const chart_t *chart)
{
    const int count = chart->border_count ? chart->border_count : chart->vertex_count;
    flat_t longest = {0, 0};
    for (int v = 0; v < count; v++) {
        const flat_t a = chart->flats[v], b = chart->flats[(v + 1) % count], side = {b.x - a.x, b.y - a.y};
        if (side.x * side.x + side.y * side.y > longest.x * longest.x + longest.y * longest.y)
            longest = side;
    }
    chart_box_t best = {0};
    for (int i = 0; i < BOX_DIRECTIONS; i++) {
        const double angle = atan2(longest.y, longest.x) + (double)PI / 2 * i / BOX_DIRECTIONS;
        const chart_box_t box = box_along(chart->flats, count, (flat_t){cos(angle), sin(angle)});
        if (i == 0 || box.length * box.width < best.length * best.width)
            best = box;
    }
    return best;
}
