// All that is known of a model before anything is assumed about its anatomy or which way it stands.
#pragma once

#include "body/limb_graph.h"
#include "body/symmetry.h"

enum { MOST_UPS = 3 };

typedef struct {
    const surface_t *surface;
    int up_count;
    vec3 ups[MOST_UPS]; // the axes that may be vertical, in either sense
    symmetry_t symmetries[MOST_UPS];
    solid_t solid;
    limb_graph_t graph;
} shape_t;

// `up` is a unit vector, or zero to consider each of the file's axes.
shape_t shape_analyse(arena_t *arena, const surface_t *surface, vec3 up);
