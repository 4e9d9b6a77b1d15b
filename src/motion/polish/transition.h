// A short clip that leads from one clip into another.
#pragma once

#include "motion/polish/draft.h"

// Starts as `from` ends, and ends as `to` starts, at the rate of `from`. Both are left in place. It travels if either
// did.
draft_t draft_transition(draft_t *from, draft_t *to, float seconds);
