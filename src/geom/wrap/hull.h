// Work on a closed, manifold mesh. Lengths are in cells.
#pragma once

#include "geom/wrap/lattice.h"

// For each point its connected piece; the one with most points is 0.
int *hull_pieces(arena_t *arena, const hull_t *hull, int *count);

// Drops the pieces that are no more than a node or two of the grid.
void hull_tidy(arena_t *arena, hull_t *hull);

// Gives each of the `suspects` (NULL for all) a triangle that it passes through or all but shares a corner with, and
// the rest -1. Of two suspects, only the earlier is given the other. Returns how many have one.
int hull_crossings(arena_t *arena, const hull_t *hull, const bool *suspects, int *crossed);

// Restores the creases that the grid cut off, and gains no crossing. The new arrays are in `arena`.
void hull_sharpen(arena_t *arena, hull_t *hull, const nearest_tree_t *source);

// Collapses edges. It stays manifold, and gains no crossing.
void hull_simplify(arena_t *arena, hull_t *hull, float longest_edge);
