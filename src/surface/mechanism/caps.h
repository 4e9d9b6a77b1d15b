// The surface on a grid, and what sticks out of it: as a plane sinks through the model, each connected lump that it
// has passed is a cap. This sees a fused model and one in pieces alike.
#pragma once

#include "surface/mechanism/assembly.h"

#define CELL (1.0f / 128)

typedef struct {
    vec3 origin;
    int size[3], strides[3]; // with an empty cell all round
    int *number;             // for each cell of the grid: 1 + its place in the lists below, or 0 if it is empty
    LIST(int) filled;        // the grid's cells that the surface passes through
    int *triangles;          // one that passes through each of those
    vec3 *places;
} cells_t;

cells_t cells_fill(arena_t *arena, const assembly_t *assembly);
int cell_at(const cells_t *cells, vec3 point); // its place in the lists, or -1

typedef struct {
    extent_t box, section; // of its cells' middles: all of them, and those in the plane
    int first, count;      // a run of `next`
    int below;             // the cap that it is part of one step on, or -1
} cap_t;

typedef struct {
    LIST(cap_t) list; // outermost first
    int *next;        // by cell
} caps_t;

// The plane comes from the side of the axis that `sign` gives. Cells that a part has taken are left out.
caps_t sweep_caps(arena_t *arena, const assembly_t *assembly, const cells_t *cells, int axis, int sign);

// Writes the places of its `count` cells.
void cap_places(const cells_t *cells, const caps_t *caps, const cap_t *cap, vec3 *places);
