// Tells a creature from a thing by its shape: by what the rigger makes of it, and by the marks of being built.
#pragma once

#include "body/fit.h"

typedef enum {
    CUE_ANATOMY,     // the anatomy network's log odds of a creature
    CUE_FIT,         // the logarithm of the rigger's confidence
    CUE_SQUARE,      // the share of the surface that faces along one of its three axes
    CUE_BOXY,        // how near to its box the surface keeps
    CUE_ROUND,       // how near its level sections are to circles, as a vase's or a tree's are
    CUE_TWO_MIRRORS, // how alike it is across a second plane: a creature has a front and a back
    CUE_COUNT,
} creature_cue_t;

void creature_cues(arena_t *arena, const surface_t *surface, const fit_t *fit, float cues[CUE_COUNT]);

// From 0 to 1. `fit` is the surface's, with no plan given.
float creature_chance(arena_t *arena, const surface_t *surface, const fit_t *fit);
