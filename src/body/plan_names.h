// Body plans as users write them.
#pragma once

#include "body/skeleton.h"

// "auto", then the name of each plan in order, then NULL.
extern const char *const plan_choices[PLAN_COUNT + 2];

static inline const char *plan_name(plan_t plan)
{
    return plan_choices[1 + plan];
}
