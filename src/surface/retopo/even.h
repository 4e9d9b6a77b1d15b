// Prepares the working mesh: even triangles whose knots all lie on the source.
#pragma once

#include "surface/retopo/net.h"

// Marks the sharp edges that are part of a line at least `shortest` long.
void net_mark_sharp(net_t *net, float shortest);

// Splits every edge that is longer than `longest` times the span of its ends.
void net_refine(net_t *net, float longest);

// A copy whose edges are about `length` long, and shorter where the shape needs it. Spoils `net`.
net_t net_even(arena_t *arena, net_t *net, float length);
