// Fills in weights smoothly from those around them.
#pragma once

#include "geom/surface.h"
#include "skin/weights.h"

// `weights` has a row for each of the surface's points. Those not `known` become harmonic between the known ones;
// a piece of the surface with no known point keeps what it has.
void inpaint_weights(arena_t *arena, const surface_t *surface, const bool *known, int joint_count, weights_t *weights);
