// Which triangles meet at each edge, however many they are and however they are wound.
#pragma once

#include "geom/surface.h"

// Corner c stands for the side of its triangle that runs from it to `next_corner(c)`. The result links the sides that
// lie on one edge in a ring: ring[c] is c on a border, and ring[ring[c]] is c where two triangles meet.
int *edge_rings(arena_t *arena, const int *corners, int triangle_count, int point_count);

// The corners at each point: point p's are corners[starts[p]] to corners[starts[p + 1] - 1], in rising order.
typedef struct {
    int *starts, *corners;
} fans_t;

fans_t point_fans(arena_t *arena, const int *corners, int corner_count, int point_count);
