// Makes one side's weights the mirror image of the other's.
#pragma once

#include "body/skeleton.h"
#include "geom/surface.h"
#include "skin/weights.h"

// `surface` is the soup's. Returns how many vertices were left alone, because the `source` side has no skin opposite.
int mirror_weights(arena_t *arena, const skeleton_t *skeleton, const soup_t *soup, const surface_t *surface,
                   side_t source, weights_t *weights);
