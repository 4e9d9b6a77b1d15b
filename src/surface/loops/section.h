// The rings in which a plane meets a limb: one for its skin, and one for each layer of clothing.
#pragma once

#include "surface/loops/knife.h"

typedef struct {
    vec3 centre, normal; // on the bone; of unit length
    float reach;         // no ring strays further from the centre
} slice_t;

typedef struct {
    face_list_t faces; // all that the plane may touch
    notches_t notches; // those of the rings are chosen
    int ring_count;
    float radius;    // of the rings, on average
    float clearance; // how far from them, across the plane, the nearest points lie on average
} section_t;

// `wholes` are the uncut faces to look at. What does not go round the bone alone, such as the trunk, is no ring. Where
// a closed strip of quads runs near the plane, the ring follows that instead, so that cutting it leaves only quads.
section_t section_of(arena_t *arena, const knife_t *knife, face_list_t wholes, slice_t slice);
