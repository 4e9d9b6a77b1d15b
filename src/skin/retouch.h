// Changes to weights that exist already.
#pragma once

#include "base/arena.h"
#include "skin/weights.h"

// Drops negligible weights and those over the cap, and scales the rest to sum to 1.
void clean_weights(weights_t *weights, int influences);

// Gives the `chosen` joints their `fresh` weights, and the other joints what is left, in their old proportions. A row
// in which no chosen joint has weight, before or after, is not touched, unless it is empty. Returns how many were.
int renew_region(arena_t *arena, weights_t *weights, const weights_t *fresh, const bool *chosen, int joint_count,
                 int influences);
