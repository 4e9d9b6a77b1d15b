// The end of a limb cut from a surface, with each point's distance over the surface from the cut.
#pragma once

#include "geom/surface.h"

typedef struct {
    vec3 place;
    float distance; // INFINITY on what does not belong to the limb
    int bridge;     // the point that a loose piece was reached from, or -1
    bool on_rim;    // the surface carries on from here, out of the patch
} patch_point_t;

typedef struct {
    patch_point_t *points;
    int count;
    int *starts, *neighbours; // point p's are [starts[p], starts[p + 1])
} patch_t;

// Takes what lies beyond `base`, as far as `tip` and somewhat farther. Loose pieces that lie wholly within it are
// bridged, as claws and jointed fingers need; one that leads out of it is something held, and is left out.
patch_t patch_cut(arena_t *arena, const surface_t *surface, vec3 base, vec3 tip);
