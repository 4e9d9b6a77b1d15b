// Lets tails, ears and other loose chains lag behind the body, and swing on when it stops.
#pragma once

#include "motion/animate/performance.h"

// A loop stays about closed, and anything else starts and ends as it did.
void follow_through(arena_t *arena, const puppet_t *puppet, performance_t *performance);
