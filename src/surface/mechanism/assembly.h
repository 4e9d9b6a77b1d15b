// A model as the finders of moving parts see it: scaled to a unit box, turned about Y to lie square to the axes, and
// divided into the pieces that it was built from. All lengths are shares of its longest side.
#pragma once

#include "geom/surface.h"
#include "math/basis.h"
#include "math/extent.h"
#include "surface/mechanism/mechanism.h"

enum { X, Y, Z };
enum { MOST_JUDGED = 400 }; // only so many pieces, the largest, are candidates; the rest go along as trim

typedef struct {
    vec3 place, normal; // the normal is unit, of either sign
    int triangle;
} speck_t;

typedef struct {
    extent_t box;
    vec3 centre; // of its surface
    float area;
    int *triangles, triangle_count;
    const speck_t *specks;
    int speck_count;
} piece_t;

typedef struct {
    arena_t *arena;
    surface_t surface; // has every triangle of the soup, in order, even those without area
    basis_t frame;     // its axes in the soup's space
    extent_t box;
    float area;
    vec3 *middles; // these four are by triangle
    float *areas;
    int *piece_of, *part_of;
    piece_t *pieces; // largest first
    speck_t *specks; // spread evenly over the surface, piece by piece
    int piece_count, judged_count, speck_count;
    LIST(moving_part_t) parts; // in the assembly's space, and named by kind alone
    int axle;                  // X or Z, once it is known to stand on wheels; else -1
} assembly_t;

assembly_t assembly_survey(arena_t *arena, const soup_t *soup, const int *object_of);

// For each triangle, its piece, numbered from 0; returns how many there are. Pieces part where more than two
// triangles meet at an edge, since that is where a door that was modelled flush touches its frame.
int split_pieces(arena_t *arena, const surface_t *surface, const int *object_of, int *piece_of);

vec3 assembly_from_world(const assembly_t *assembly, vec3 point);
vec3 assembly_to_world(const assembly_t *assembly, vec3 point);

// Whether no part has taken it yet.
static inline bool piece_is_free(const assembly_t *assembly, const piece_t *piece)
{
    return assembly->part_of[piece->triangles[0]] == 0;
}

static inline vec3 unit_axis(int axis, float sign)
{
    vec3 direction = {0};
    direction.at[axis] = sign;
    return direction;
}

// Of X and Z.
static inline int other_level_axis(int axis)
{
    return Z - axis;
}
