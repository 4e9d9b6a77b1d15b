// One closed skin round any triangles: open, crossing, flipped, nested or as thin as paper.
//
// The result is manifold, also once welded by position, faces outward, and has no cavities. It lies on the surface that
// can be seen from outside, but for lids over holes and for parts that are thinner than `wall`, which swell to it.
#pragma once

#include "base/arena.h"
#include "geom/soup.h"

// Lengths are in the soup's units. Zero gives each field a default.
typedef struct {
    int cells;          // about how many grid cells the surface's area is divided into; time and memory go with it
    float wall;         // the least thickness; never under a cell and a half
    float longest_edge; // that simplifying may make
    bool dense;         // leave it as the grid made it, at about three triangles a cell
    bool bridged;       // join separate pieces by struts
} wrap_options_t;

typedef struct {
    soup_t soup;     // every point is used
    float cell;      // a grid cell's side: narrower gaps may have closed
    float wall;      // the least thickness that was applied
    float thickened; // the share of the surface that swelled to it
    int lids, struts;
    int pieces;    // closed surfaces in the result
    int crossings; // triangles that still pass through another
} wrap_t;

// Fails if the soup has no triangle with any area.
wrap_t wrap_soup(arena_t *arena, const soup_t *soup, wrap_options_t options);
