// The result: each polygon of the cage divided into quads, and those laid on the source.
#pragma once

#include "surface/retopo/cage.h"
#include "surface/retopo/mirror.h"

typedef struct {
    vec3 at;
    vec3 foot; // on the source
    int home;  // a knot of the working mesh near the foot; on the crease, if the point is on one
    int object;
    rank_t rank;
    unsigned creases; // that it lies on
} quad_point_t;

typedef struct {
    int points[4];       // anticlockwise. The quad bends along the line from the first to the third.
    unsigned creases[4]; // of the edge from each to the next
} quad_face_t;

typedef struct {
    LIST(quad_point_t) points; // the first so many are the cage's knots
    LIST(quad_face_t) quads;
    int *owners; // for each knot of the working mesh, a point that it is near along the surface
} quads_t;

quads_t quads_of(arena_t *arena, const cage_t *cage, const net_t *working);

// Evens the quads out and fits them to the working mesh. Returns how far outside them each of its knots is left, or
// if it is inside, how far, as a negative number.
float *quads_fit(arena_t *arena, quads_t *quads, const net_t *working, const mirror_t *mirror);

// Adds the other half of each object that was halved.
void quads_mirror(arena_t *arena, quads_t *quads, const mirror_t *mirror);
