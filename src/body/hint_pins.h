// Turns the user's hints into pins for the fit, and holds the skeleton to them.
#pragma once

#include "body/fit.h"
#include "body/hints.h"

typedef LIST(pin_t) pins_t;

// Whether any hint gives a name or asks for both sides, which only a first, unpinned skeleton can settle.
bool hints_need_skeleton(const hints_t *hints);

// `unpinned` may be NULL unless the hints need it. A joint's own hint wins over the mirror image of its twin's.
pins_t pins_from_hints(arena_t *arena, const hints_t *hints, const surface_t *surface, const skeleton_t *unpinned);

// Moves each pinned joint that the skeleton has to its pin.
void hold_to_pins(skeleton_t *skeleton, const pins_t *pins);

// Fails if the named skeleton lacks a joint that a hint gives by its role.
void require_hinted_joints(arena_t *arena, const hints_t *hints, const skeleton_t *skeleton);
