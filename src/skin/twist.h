// Spreads each bone's weight over its twist joints, by where a vertex lies along the bone.
#pragma once

#include "body/skeleton.h"
#include "geom/soup.h"
#include "skin/weights.h"

// No other bone's weight is given up for room, so until a twist joint is turned the skin moves exactly as before.
void spread_over_twists(arena_t *arena, const skeleton_t *skeleton, const soup_t *soup, weights_t *weights);
