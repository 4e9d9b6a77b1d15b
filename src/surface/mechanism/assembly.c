#include "surface/mechanism/assembly.h"

#include "geom/scatter.h"

#include <stdlib.h>

enum { SPECKS = 40000 };
static const float SQUARENESS = 0.35f; // how much of the upright surface must agree on a heading to turn the model
static const float LEAST_TURN = 0.03f; // radians

vec3 assembly_from_world(const assembly_t *assembly, vec3 point)
{
    return direction_into(&assembly->frame, surface_from_world(&assembly->surface, point));
}

vec3 assembly_to_world(const assembly_t *assembly, vec3 point)
{
    return surface_to_world(&assembly->surface, direction_out_of(&assembly->frame, point));
}

// The mean of the walls' headings, taken four times round so that walls at right angles agree.
static basis_t square_frame(const surface_t *surface)
{
    double along = 0, across = 0, total = 0;
    for (int t = 0; t < surface->triangle_count; t++) {
        const vec3 normal = triangle_area(surface, t);
        const double x = normal.x, z = normal.z, squared = x * x + z * z;
        if (squared <= 0)
            continue;
        const double cosine = (z * z - x * x) / squared, sine = 2 * x * z / squared, weight = sqrt(squared);
        along += weight * (cosine * cosine - sine * sine);
        across += weight * 2 * sine * cosine;
        total += weight;
    }
    float turn = (float)atan2(across, along) / 4;
    if (hypot(along, across) < SQUARENESS * total || fabsf(turn) < LEAST_TURN)
        turn = 0;
    return basis_facing(v3(0, 1, 0), v3(sinf(turn), 0, cosf(turn)), v3(0, 0, 0));
}

static int larger_first(const void *a, const void *b)
{
    const piece_t *first = a, *second = b;
    if (first->area != second->area)
        return first->area > second->area ? -1 : 1;
    return first->triangles[0] - second->triangles[0];
}

static void measure_pieces(assembly_t *assembly)
{
    const surface_t *surface = &assembly->surface;
    for (int t = 0; t < surface->triangle_count; t++)
        assembly->pieces[assembly->piece_of[t]].triangle_count++;
    int *triangles = NEW(assembly->arena, int, surface->triangle_count);
    for (int p = 0; p < assembly->piece_count; p++) {
        const int count = assembly->pieces[p].triangle_count;
        assembly->pieces[p] = (piece_t){.box = NO_EXTENT, .triangles = triangles};
        triangles += count;
    }
    for (int t = 0; t < surface->triangle_count; t++) {
        piece_t *piece = &assembly->pieces[assembly->piece_of[t]];
        piece->triangles[piece->triangle_count++] = t;
        assembly->areas[t] = v3_length(triangle_area(surface, t));
        for (int k = 0; k < 3; k++) {
            assembly->middles[t] = v3_step(assembly->middles[t], triangle_corner(surface, t, k), 1.0f / 3);
            if (assembly->areas[t] > 0 || piece->triangle_count == 1)
                piece->box = extent_with(piece->box, triangle_corner(surface, t, k));
        }
        piece->area += assembly->areas[t];
        piece->centre = v3_step(piece->centre, assembly->middles[t], assembly->areas[t]);
    }
    qsort(assembly->pieces, (size_t)assembly->piece_count, sizeof(piece_t), larger_first);
    for (int p = 0; p < assembly->piece_count; p++) {
        piece_t *piece = &assembly->pieces[p];
        piece->centre = piece->area > 1e-20f ? v3_scale(piece->centre, 1 / piece->area) : extent_middle(piece->box);
        assembly->area += piece->area;
        assembly->box = extent_joined(assembly->box, piece->box);
        for (int i = 0; i < piece->triangle_count; i++)
            assembly->piece_of[piece->triangles[i]] = p;
    }
}

static void scatter_specks(assembly_t *assembly)
{
    assembly->specks = NEW(assembly->arena, speck_t, SPECKS);
    double passed = 0;
    int count = 0;
    for (int p = 0; p < assembly->piece_count; p++) {
        piece_t *piece = &assembly->pieces[p];
        piece->specks = &assembly->specks[count];
        for (int i = 0; i < piece->triangle_count; i++) {
            const int t = piece->triangles[i];
            passed += assembly->areas[t];
            for (; count < SPECKS && (count + 0.5) * assembly->area < passed * SPECKS; count++, piece->speck_count++)
                assembly->specks[count] = (speck_t){point_within(&assembly->surface, t, count),
                                                    v3_unit(triangle_area(&assembly->surface, t)), t};
        }
    }
    assembly->speck_count = count;
}

assembly_t assembly_survey(arena_t *arena, const soup_t *soup, const int *object_of)
{
    const int count = soup->triangle_count;
    assembly_t assembly = {.arena = arena, .surface = surface_weld(arena, soup), .box = NO_EXTENT, .axle = -1};
    surface_t *surface = &assembly.surface;
    surface->triangle_count = count;
    for (int c = 0; c < 3 * count; c++)
        surface->corners[c] = surface->point_of[soup->corners[c]];
    assembly.frame = square_frame(surface);
    for (int p = 0; p < surface->point_count; p++)
        surface->points[p] = direction_into(&assembly.frame, surface->points[p]);

    assembly.middles = NEW(arena, vec3, count);
    assembly.areas = NEW(arena, float, count);
    assembly.part_of = NEW(arena, int, count);
    assembly.piece_of = NEW(arena, int, count);
    assembly.piece_count = split_pieces(arena, surface, object_of, assembly.piece_of);
    assembly.judged_count = clamp_int(assembly.piece_count, 0, MOST_JUDGED);
    assembly.pieces = NEW(arena, piece_t, assembly.piece_count);
    measure_pieces(&assembly);
    scatter_specks(&assembly);
    return assembly;
}
