// How far a fit can be trusted.
#pragma once

#include "body/draft.h"

// The scatter of the votes for the landmarks that the plan uses, in spreads.
float reading_doubt(const reading_t *reading, plan_t plan);

// From 0 to 1. `plan_chance` and `bearing_chance` are the probabilities of the plan and the bearing that were taken.
float draft_confidence(const draft_t *draft, float plan_chance, float bearing_chance);
