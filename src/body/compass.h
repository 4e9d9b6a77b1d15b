// Finds which way a body stands and faces: from its shape, with the usual conventions of files as a prior.
#pragma once

#include "body/description.h"

enum { MOST_BEARINGS = 3 };

typedef struct {
    vec3 up, forward;
    float odds; // a log probability
} bearing_t;

// The likeliest ways, best first; returns how many. `up` and `forward` are unit vectors where known, else zero.
int find_bearings(arena_t *arena, const outline_t *outline, vec3 up, vec3 forward, bearing_t bearings[MOST_BEARINGS]);
