// The surface that is to be cut up: an oriented manifold, whatever the model was. Edges where it is not one are
// borders. Corner c also stands for the side that runs from it to `next_corner(c)`.
#pragma once

#include "doc/gather.h"
#include "geom/edges.h"

typedef struct {
    surface_t surface; // has a point for each fan of triangles, so several may coincide
    int *origins;      // each triangle's number in the soup, rising; those with two corners in one place are left out
    int *twins;        // for each side, the one that runs back along it, or -1
    bool *inner;       // for each side, whether it lies within a polygon, and so may not be cut
    float *lengths;    // of each side, eased so that no triangle is quite flat
    float *angles, *cotangents; // at each corner, by those lengths
    float *areas;               // of each triangle, likewise
    vec3 *normals;              // of each triangle; unit, or zero
    float *costs;               // of a seam along each side: its length, times how plainly it would be seen
    double area;
} sheet_t;

// `welded` is the soup's surface, and `faces` has the first triangle of each soup triangle's face.
sheet_t sheet_of(arena_t *arena, const soup_t *soup, const surface_t *welded, const int *faces);

float *seam_costs(arena_t *arena, const sheet_t *sheet); // for `sheet_of`

static inline int previous_corner(int corner)
{
    return next_corner(next_corner(corner));
}
