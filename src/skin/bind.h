// Smooth weights for a skeleton, ours or anyone's.
#pragma once

#include "body/skeleton.h"
#include "geom/surface.h"
#include "skin/weights.h"

// A row for each point of the soup that the surface was welded from; none is left empty. Only joints that deform get
// weight, and the skeleton must have one. Twist joints are passed over.
weights_t bind_weights(arena_t *arena, const surface_t *surface, const skeleton_t *skeleton, int influences);
