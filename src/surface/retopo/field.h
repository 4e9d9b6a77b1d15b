// A square lattice on the tangent plane of each knot, made to agree with its neighbours', the creases and the bones.
// After Jakob, Tarini, Panozzo and Sorkine-Hornung, "Instant field-aligned meshes" (2015).
#pragma once

#include "surface/retopo/guides.h"
#include "surface/retopo/net.h"

typedef struct {
    vec3 way;  // unit: one of the lattice's four directions
    vec3 node; // the point of the lattice that is nearest to the knot
} lattice_site_t;

typedef struct field field_t;

// Finds the directions. The net has nothing that is gone.
field_t *field_of(arena_t *arena, const net_t *net, const guides_t *guides);

// A site for each knot, on lattices whose edges are `length` times its span.
lattice_site_t *field_lay(arena_t *arena, field_t *field, float length);
