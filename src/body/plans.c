#include "body/plans.h"

static const layout_t layouts[PLAN_COUNT] = {
    [PLAN_BIPED] = {4, 0.74f, false, {{PART_ARM, 0, false}, {PART_LEG, 0, false}, {PART_WING, 0, true}}, 0},
    [PLAN_QUADRUPED] = {5, 0.95f, false, {{PART_LEG, 0, false}, {PART_LEG, 1, false}, {PART_WING, 0, true}}, 0},
    [PLAN_HEXAPOD] = {2, 0.7f, false, {[PAIR_WING] = {PART_WING, 0, true}}, 3},
    [PLAN_OCTOPOD] = {2, 0.7f, false, {[PAIR_WING] = {PART_WING, 0, true}}, 4},
    [PLAN_AVIAN] = {3, 0.9f, false, {[PAIR_HIND] = {PART_LEG, 0, false}, {PART_WING, 0, false}}, 0},
    [PLAN_SERPENTINE] = {0, 1, true, {[PAIR_WING] = {PART_WING, 0, true}}, 0},
    [PLAN_AQUATIC] = {5, 1, true, {[PAIR_WING] = {PART_FIN, 0, true}}, 0},
};

const layout_t *plan_layout(plan_t plan)
{
    return &layouts[plan];
}
