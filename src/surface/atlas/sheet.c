#include "surface/atlas/sheet.h"

#include "geom/sets.h"

enum { MOST_TRIED = 8 };                // sides on one edge that are weighed as a twin
static const float LEAST_SLACK = 0.01f; // two sides together exceed the third by this much of the shorter of them

static void keep_triangles(arena_t *arena, sheet_t *sheet, const soup_t *soup, const surface_t *welded)
{
    sheet->surface = *welded;
    sheet->origins = NEW(arena, int, welded->triangle_count);
    sheet->normals = NEW(arena, vec3, welded->triangle_count);
    for (int t = 0, kept = 0; t < soup->triangle_count; t++) {
        const int *own = soup->corners + 3 * t, *point_of = welded->point_of;
        const int a = point_of[own[0]], b = point_of[own[1]], c = point_of[own[2]];
        if (a == b || b == c || c == a)
            continue;
        sheet->normals[kept] = v3_unit(triangle_area(welded, kept));
        sheet->origins[kept++] = t;
    }
}

// Of the free sides that run back along this one: that of its own polygon, else the one that bends least.
static int best_twin(const sheet_t *sheet, const int *rings, const int *faces, int side, bool within_face)
{
    const int *corners = sheet->surface.corners;
    int best = -1;
    float flattest = -INFINITY;
    for (int other = rings[side], tried = 0; other != side && tried < MOST_TRIED; other = rings[other], tried++) {
        const bool same_face = faces[sheet->origins[side / 3]] == faces[sheet->origins[other / 3]];
        const float flatness = v3_dot(sheet->normals[side / 3], sheet->normals[other / 3]);
        if (sheet->twins[other] < 0 && corners[other] != corners[side] && same_face == within_face &&
            flatness > flattest) {
            best = other;
            flattest = flatness;
        }
    }
    return best;
}

static void pair_sides(arena_t *arena, sheet_t *sheet, const int *faces)
{
    const surface_t *surface = &sheet->surface;
    const int count = 3 * surface->triangle_count;
    sheet->twins = NEW(arena, int, count);
    sheet->inner = NEW(arena, bool, count);
    arena_t *scratch = arena_open(arena);
    const int *rings = edge_rings(scratch, surface->corners, surface->triangle_count, surface->point_count);
    for (int c = 0; c < count; c++)
        sheet->twins[c] = -1;
    for (int within_face = 1; within_face >= 0; within_face--)
        for (int c = 0; c < count; c++) {
            const int twin = sheet->twins[c] < 0 ? best_twin(sheet, rings, faces, c, within_face) : -1;
            if (twin < 0)
                continue;
            sheet->twins[c] = twin;
            sheet->twins[twin] = c;
            sheet->inner[c] = sheet->inner[twin] = within_face;
        }
    arena_close(scratch);
}

static void part_fans(arena_t *arena, sheet_t *sheet)
{
    surface_t *surface = &sheet->surface;
    const int count = 3 * surface->triangle_count;
    int *fans = sets_create(arena, count);
    for (int c = 0; c < count; c++)
        if (sheet->twins[c] >= 0)
            sets_join(fans, c, next_corner(sheet->twins[c]));
    surface->point_count = surface->used_count = sets_number(fans, count);
    vec3 *points = NEW(arena, vec3, surface->point_count);
    for (int c = 0; c < count; c++)
        points[fans[c]] = surface->points[surface->corners[c]];
    surface->points = points;
    surface->corners = fans;
    surface->point_of = NULL;
}

// Lengthening every edge at a point by one amount sharpens the angles there, and spoils no triangle.
static void ease_lengths(arena_t *arena, sheet_t *sheet)
{
    const surface_t *surface = &sheet->surface;
    const int count = 3 * surface->triangle_count, *corners = surface->corners;
    float *lengths = sheet->lengths = NEW(arena, float, count);
    arena_t *scratch = arena_open(arena);
    float *extras = NEW(scratch, float, surface->point_count);
    for (int c = 0; c < count; c++)
        lengths[c] = v3_distance(surface->points[corners[c]], surface->points[corners[next_corner(c)]]);
    for (int c = 0; c < count; c++) {
        const float a = lengths[c], b = lengths[previous_corner(c)], slack = a + b - lengths[next_corner(c)];
        const float wanted = LEAST_SLACK * greater(lesser(a, b), LEAST_SLACK * (a + b));
        extras[corners[c]] = greater(extras[corners[c]], (wanted - slack) / 2);
    }
    for (int c = 0; c < count; c++)
        lengths[c] += extras[corners[c]] + extras[corners[next_corner(c)]];
    arena_close(scratch);
}

static void measure_triangles(arena_t *arena, sheet_t *sheet)
{
    const int count = sheet->surface.triangle_count;
    sheet->angles = NEW(arena, float, 3 * count);
    sheet->cotangents = NEW(arena, float, 3 * count);
    sheet->areas = NEW(arena, float, count);
    for (int c = 0; c < 3 * count; c++) {
        const double a = sheet->lengths[c], b = sheet->lengths[previous_corner(c)],
                     far = sheet->lengths[next_corner(c)];
        const double sine = sqrt(fmax((a + b + far) * (a + b - far) * (a - b + far) * (b - a + far), 1e-36));
        const double cosine = a * a + b * b - far * far; // both times 2ab
        sheet->angles[c] = (float)atan2(sine, cosine);
        sheet->cotangents[c] = (float)(cosine / sine);
        sheet->areas[c / 3] = (float)(sine / 4);
        sheet->area += sine / 12;
    }
}

sheet_t sheet_of(arena_t *arena, const soup_t *soup, const surface_t *welded, const int *faces)
{
    sheet_t sheet = {0};
    keep_triangles(arena, &sheet, soup, welded);
    pair_sides(arena, &sheet, faces);
    part_fans(arena, &sheet);
    ease_lengths(arena, &sheet);
    measure_triangles(arena, &sheet);
    sheet.costs = seam_costs(arena, &sheet);
    return sheet;
}
