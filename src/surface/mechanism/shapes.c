#include "surface/mechanism/shapes.h"

enum { BEARINGS = 24, MOST_FITTED = 4000, POWER_STEPS = 60 };
static const float MOSTLY = 0.6f; // of a piece in a region, and of a region in whole pieces

// The centre is the outline's Steiner point, which lies on the axis of any regular polygon.
float fit_drum(const assembly_t *assembly, const piece_t *piece, vec3 axis, drum_t *drum)
{
    const vec3 u = v3_perpendicular(axis), v = v3_cross(axis, u);
    vec3 bearings[BEARINGS];
    float reach[BEARINGS], low = INFINITY, high = -INFINITY;
    for (int b = 0; b < BEARINGS; b++) {
        const float angle = 2 * PI * (float)b / BEARINGS;
        bearings[b] = v3_step(v3_scale(u, cosf(angle)), v, sinf(angle));
        reach[b] = -INFINITY;
    }
    for (int i = 0; i < piece->triangle_count; i += 1 + piece->triangle_count / MOST_FITTED) {
        for (int k = 0; k < 3; k++) {
            const vec3 point = triangle_corner(&assembly->surface, piece->triangles[i], k);
            low = lesser(low, v3_dot(point, axis));
            high = greater(high, v3_dot(point, axis));
            for (int b = 0; b < BEARINGS; b++)
                reach[b] = greater(reach[b], v3_dot(point, bearings[b]));
        }
    }
    *drum = (drum_t){v3_scale(axis, (low + high) / 2), axis, 0, (high - low) / 2};
    for (int b = 0; b < BEARINGS; b++)
        drum->centre = v3_step(drum->centre, bearings[b], 2 * reach[b] / BEARINGS);
    float least = INFINITY;
    for (int b = 0; b < BEARINGS; b++) {
        const float radius = reach[b] - v3_dot(drum->centre, bearings[b]);
        least = lesser(least, radius);
        drum->radius = greater(drum->radius, radius);
    }
    return drum->radius > 0 ? least / drum->radius : 0;
}

// The symmetric matrix's leading direction at right angles to `taken`, by power iteration from its longest row.
static vec3 leading_direction(const basis_t *matrix, vec3 taken)
{
    vec3 direction = {0};
    for (int k = 0; k < 3; k++)
        if (v3_length(v3_reject(matrix->axes[k], taken)) > v3_length(direction))
            direction = v3_reject(matrix->axes[k], taken);
    for (int step = 0; step < POWER_STEPS; step++)
        direction = v3_unit(v3_reject(direction_into(matrix, v3_unit(direction)), taken));
    return v3_length(direction) > 0.5f && fabsf(v3_dot(direction, taken)) < 0.01f ? direction : v3_perpendicular(taken);
}

basis_t piece_spread(const assembly_t *assembly, const piece_t *piece)
{
    basis_t moments = {0};
    for (int i = 0; i < piece->triangle_count; i++) {
        const int t = piece->triangles[i];
        const float share = piece->area > 0 ? assembly->areas[t] / piece->area : 0;
        for (int k = 0; k < 4; k++) { // a triangle's second moments are those of its corners and nine times its middle
            const vec3 place = k < 3 ? triangle_corner(&assembly->surface, t, k) : assembly->middles[t];
            const vec3 arm = v3_sub(place, piece->centre);
            for (int row = 0; row < 3; row++)
                moments.axes[row] = v3_step(moments.axes[row], arm, arm.at[row] * share * (k < 3 ? 1.0f : 9.0f));
        }
    }
    const vec3 widest = leading_direction(&moments, v3(0, 0, 0)), next = leading_direction(&moments, widest);
    return (basis_t){{widest, next, v3_cross(widest, next)}, piece->centre};
}

piece_t piece_of_triangles(const assembly_t *assembly, int *triangles, int count)
{
    piece_t piece = {.box = NO_EXTENT, .triangle_count = count};
    piece.triangles = triangles;
    for (int i = 0; i < count; i++) {
        const int t = triangles[i];
        for (int k = 0; k < 3; k++)
            piece.box = extent_with(piece.box, triangle_corner(&assembly->surface, t, k));
        piece.area += assembly->areas[t];
        piece.centre = v3_step(piece.centre, assembly->middles[t], assembly->areas[t]);
    }
    piece.centre = piece.area > 1e-20f ? v3_scale(piece.centre, 1 / piece.area) : extent_middle(piece.box);
    return piece;
}

int add_part(assembly_t *assembly, const char *kind, part_type_t type, vec3 pivot, vec3 axis, float confidence)
{
    PUSH(assembly->arena, assembly->parts,
         (moving_part_t){kind, 0, type, pivot, axis, .confidence = confidence, .object = -1, .seed = -1});
    return assembly->parts.count - 1;
}

void claim_piece(assembly_t *assembly, int part, const piece_t *piece)
{
    for (int i = 0; i < piece->triangle_count; i++)
        if (assembly->part_of[piece->triangles[i]] == assembly->parts.items[part].parent)
            assembly->part_of[piece->triangles[i]] = part;
}

void claim_trim(assembly_t *assembly, int part, extent_t box)
{
    for (int p = 0; p < assembly->piece_count; p++)
        if (extent_encloses(box, assembly->pieces[p].box))
            claim_piece(assembly, part, &assembly->pieces[p]);
}

void claim_region(assembly_t *assembly, int part, region_t *holds, const void *shape)
{
    arena_t *scratch = arena_open(assembly->arena);
    const int parent = assembly->parts.items[part].parent, count = assembly->surface.triangle_count;
    bool *inside = NEW(scratch, bool, count);
    float *held = NEW(scratch, float, assembly->piece_count), total = 0, whole = 0;
    for (int t = 0; t < count; t++) {
        inside[t] = assembly->part_of[t] == parent && holds(shape, assembly->middles[t]);
        if (inside[t])
            held[assembly->piece_of[t]] += assembly->areas[t];
    }
    for (int p = 0; p < assembly->piece_count; p++) {
        total += held[p];
        if (held[p] > MOSTLY * assembly->pieces[p].area && assembly->pieces[p].area < 0.95f * assembly->area) {
            whole += held[p];
            claim_piece(assembly, part, &assembly->pieces[p]);
        }
    }
    for (int t = 0; t < count && whole < MOSTLY * total; t++)
        if (inside[t])
            assembly->part_of[t] = part;
    arena_close(scratch);
}

bool in_drum(const void *shape, vec3 point)
{
    return drum_holds(shape, point);
}

bool in_extent(const void *shape, vec3 point)
{
    return extent_holds(*(const extent_t *)shape, point);
}
