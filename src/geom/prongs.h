// The prongs of a patch: the peaks of its distance that persist, each followed down to where it meets another.
#pragma once

#include "geom/curve.h"
#include "geom/patch.h"

typedef struct {
    curve_t line; // along its middle, from the fork to the tip
    float reach;  // the tip's distance over the surface
    float length; // of the part that stands alone
    float radius;
    bool cut_off; // it runs out of the patch
} prong_t;

// Finds up to `most` prongs that stand at least `least` above the fork to a higher one, and returns how many.
int find_prongs(arena_t *arena, const patch_t *patch, float least, prong_t *prongs, int most);
