// Cuts a limb free.
#pragma once

#include "surface/limbs/seams.h"

// Opens each creased seam, closes both sides with a patch, rounds their lips and parts their weights.
void sever_limb(hide_t *hide, const limb_t *limb, const outline_t *outline);

// Takes the limb's weight off skin that merely lies near it, and the body's off the limb. Nothing is cut.
void unbleed_limb(arena_t *arena, hide_t *hide, const limb_t *limb, const outline_t *outline);

// The last step of severing. `sides` has an entry for each triangle, and `lips` lists corners along both sides of the
// cuts.
void part_weights(arena_t *arena, hide_t *hide, const limb_t *limb, const bool *sides, border_t lips);
