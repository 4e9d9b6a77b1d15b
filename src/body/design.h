// From a shape and the user's wishes to a finished skeleton: fitted, pinned, completed, named and oriented.
#pragma once

#include "body/fit.h"
#include "body/hints.h"
#include "body/scheme.h"

typedef struct {
    fit_options_t fit; // without pins. Here `max_joints` counts every joint, weightless ones too.
    hints_t hints;     // its plan, up and forward hold where `fit` gives none
    const convention_t *convention;
    bool root, twist, sockets;
} wishes_t;

// Fails if a wish cannot be met.
fit_t design_skeleton(arena_t *arena, const surface_t *surface, const wishes_t *wishes);
