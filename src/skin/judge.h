// Corrects bone heat towards what artists paint, with a small network fitted by tools/fit/fit_skin.py.
#pragma once

#include "skin/evidence.h"

// A blend for each site.
blend_t *judge_sites(arena_t *arena, const evidence_t *evidence);
