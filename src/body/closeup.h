// The limb graph of one end of a limb, on a grid fine enough to tell fingers apart.
#pragma once

#include "body/limb_graph.h"

// In a space of its own, in which the ball that it was cut from has diameter 1 about the origin.
typedef struct {
    surface_t surface;
    solid_t solid;
    limb_graph_t graph; // has no nodes if nothing was there
} closeup_t;

// Looks at what lies beyond `base`, as far as `tip` and somewhat farther.
closeup_t closeup_of(arena_t *arena, const surface_t *surface, vec3 base, vec3 tip);
