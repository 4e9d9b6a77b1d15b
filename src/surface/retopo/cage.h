// The cage: polygons, mostly quads, with edges twice as long as the result's. It is the working mesh with the knots
// round each node of the lattice collapsed into one, so it has the source's topology and all of its creases.
#pragma once

#include "surface/retopo/field.h"

typedef struct {
    net_t net;    // its knots are numbered as the working mesh's, and lie at their nodes
    int *owners;  // for each knot of the working mesh, the one that it went into
    bool *hidden; // for each side, whether it lies inside a polygon
} cage_t;

cage_t cage_of(arena_t *arena, const net_t *working, const lattice_site_t *sites, float length);

// The step of `cage_of` that joins its triangles into polygons.
void cage_hide_diagonals(arena_t *arena, cage_t *cage, const lattice_site_t *sites, float length);

// The next side round the polygon of one that is not hidden.
static inline int cage_next(const cage_t *cage, int side)
{
    side = next_corner(side);
    while (cage->hidden[side])
        side = next_corner(side_twin(&cage->net, side));
    return side;
}

// Whether the side has a polygon and bounds it. Each such side gives the result one quad.
static inline bool cage_shows(const cage_t *cage, int side)
{
    return side_has_face(&cage->net, side) && !cage->hidden[side];
}
