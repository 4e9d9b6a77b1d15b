// The nearest place that can be reached by walking downhill over a surface. Unlike the nearest of all, it is never on
// the next finger or the other side of an ear.
#pragma once

#include "geom/edges.h"
#include "geom/nearest.h"
#include "surface/retopo/net.h"

typedef struct {
    soup_t soup;
    fans_t fans;
} ground_t;

ground_t ground_of(arena_t *arena, soup_t soup);
ground_t ground_of_net(arena_t *arena, const net_t *net); // its points are numbered as the knots

// A triangle that has this point, which must be in one.
int ground_triangle_at(const ground_t *ground, int point);

nearest_t ground_walk(const ground_t *ground, int triangle, vec3 goal);
vec3 ground_place(const ground_t *ground, nearest_t place);

// The same along creases of the given kinds. `knot` lies on one, and is moved to an end of the edge that was reached.
vec3 crease_walk(const net_t *net, int *knot, unsigned creases, vec3 goal);
