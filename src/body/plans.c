#include "body/plans.h"

static const layout_t layouts[PLAN_COUNT] = {
    [PLAN_BIPED] = {TRUNK_NECKED, 4, 0.74f, {{PART_ARM, 0, false}, {PART_LEG, 0, false}, {PART_WING, 0, true}}, 0},
    [PLAN_QUADRUPED] = {TRUNK_NECKED, 5, 0.95f, {{PART_LEG, 0, false}, {PART_LEG, 1, false}, {PART_WING, 0, true}}, 0},
    [PLAN_HEXAPOD] = {TRUNK_NECKLESS, 2, 0.7f, {[PAIR_WING] = {PART_WING, 0, true}}, 3},
    [PLAN_OCTOPOD] = {TRUNK_NECKLESS, 2, 0.7f, {[PAIR_WING] = {PART_WING, 0, true}}, 4},
    [PLAN_AVIAN] = {TRUNK_NECKED, 3, 0.9f, {[PAIR_HIND] = {PART_LEG, 0, false}, {PART_WING, 0, false}}, 0},
    [PLAN_SERPENTINE] = {TRUNK_SNAKE, .pairs = {[PAIR_WING] = {PART_WING, 0, true}}},
    [PLAN_AQUATIC] = {TRUNK_FISH, .pairs = {[PAIR_WING] = {PART_FIN, 0, true}}},
};

const layout_t *plan_layout(plan_t plan)
{
    return &layouts[plan];
}
