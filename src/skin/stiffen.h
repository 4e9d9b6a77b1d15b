// Pieces that should not bend: buckles, plates, teeth, hats and what is held.
#pragma once

#include "skin/evidence.h"

// Gives a small piece to one bone alone, if that bone holds most of it or of what it rests on, and no other bone runs
// through it.
void stiffen_pieces(arena_t *arena, const evidence_t *evidence, blend_t *blends);
