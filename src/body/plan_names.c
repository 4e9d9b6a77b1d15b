#include "body/plan_names.h"

const char *const plan_choices[PLAN_COUNT + 2] = {
    "auto",
    [1 + PLAN_BIPED] = "biped",
    [1 + PLAN_QUADRUPED] = "quadruped",
    [1 + PLAN_HEXAPOD] = "hexapod",
    [1 + PLAN_OCTOPOD] = "octopod",
    [1 + PLAN_AVIAN] = "avian",
    [1 + PLAN_SERPENTINE] = "serpentine",
    [1 + PLAN_AQUATIC] = "aquatic",
    [1 + PLAN_CHAIN] = "chain",
};
