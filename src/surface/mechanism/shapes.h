// What shape a piece has, and giving the triangles of a shape to a part.
#pragma once

#include "surface/mechanism/assembly.h"

typedef struct {
    vec3 centre, axis;
    float radius, half_length;
} drum_t;

static inline float drum_along(const drum_t *drum, vec3 point)
{
    return v3_dot(v3_sub(point, drum->centre), drum->axis);
}
static inline float drum_off_axis(const drum_t *drum, vec3 point)
{
    return v3_length(v3_reject(v3_sub(point, drum->centre), drum->axis));
}
static inline bool drum_holds(const drum_t *drum, vec3 point)
{
    return fabsf(drum_along(drum, point)) <= drum->half_length && drum_off_axis(drum, point) <= drum->radius;
}

// The drum about this direction that holds the piece. Returns how round its outline is: the least radius over the
// greatest, which is 0.71 for a square and 0.87 for a hexagon.
float fit_drum(const assembly_t *assembly, const piece_t *piece, vec3 axis, drum_t *drum);
#define ROUND 0.85f

// The directions in which the piece's surface spreads, widest first, about its centre.
basis_t piece_spread(const assembly_t *assembly, const piece_t *piece);

// Some triangles as one piece, which has no specks. There is at least one.
piece_t piece_of_triangles(const assembly_t *assembly, int *triangles, int count);

// Returns the new part's number. It has no triangles yet.
int add_part(assembly_t *assembly, const char *kind, part_type_t type, vec3 pivot, vec3 axis, float confidence);
void claim_piece(assembly_t *assembly, int part, const piece_t *piece);

// Takes the parent's pieces that lie wholly in the box.
void claim_trim(assembly_t *assembly, int part, extent_t box);

// Takes what the part's parent has in a region: whole pieces where they make up most of it, else cut out.
typedef bool region_t(const void *shape, vec3 point);
void claim_region(assembly_t *assembly, int part, region_t *holds, const void *shape);
region_t in_drum, in_extent;
