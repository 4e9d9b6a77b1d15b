// Where a limb's surface ends and the rest begins.
#pragma once

#include "surface/limbs/hide.h"
#include "surface/limbs/limbs.h"

// A stretch of the limb's outline beyond its root. One that is not closed sets out from the armpit or crotch, and comes
// back to it on the other side.
typedef struct {
    const int *corners; // of the limb's triangles, whose sides run on from each other
    int count;
    bool closed;
    int other; // the joint that lies across most of it
    fusion_t fusion;
} seam_t;

typedef struct {
    const bool *sides;   // for each triangle, whether it is the limb's
    const float *depths; // and how far it lies from the outline, if that is near
    LIST(seam_t) seams;
} outline_t;

// For each triangle, whether it is the limb's. The weights say roughly, and creases say exactly. NULL if the limb meets
// nothing beyond its root.
bool *limb_sides(arena_t *arena, const hide_t *hide, const limb_t *limb);

// The corners of the limb's triangles whose sides have another's triangle across them.
typedef LIST(int) border_t;
border_t limb_border(arena_t *arena, const hide_t *hide, const bool *sides);

outline_t limb_outline(arena_t *arena, const hide_t *hide, const limb_t *limb);

// From a triangle on the outline, one on the same side that is clear of the crease.
int step_inland(const hide_t *hide, const limb_t *limb, const outline_t *outline, int triangle);
