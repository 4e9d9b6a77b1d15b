// What the anatomy network makes of a shape that stands a given way: its plan, its parts and its landmarks.
#pragma once

#include "body/compass.h"
#include "body/skeleton.h"

typedef enum {
    TISSUE_TRUNK,
    TISSUE_HEAD,
    TISSUE_TAIL,
    TISSUE_ARM,
    TISSUE_LEG,
    TISSUE_WING,
    TISSUE_FIN,
    TISSUE_EXTRA, // sticks out and should move
    TISSUE_PROP,  // sticks out and should not
    TISSUE_COUNT,
} tissue_t;

// The pairs of limbs that have landmarks. Forelimbs are arms or front legs; wings may be fins.
typedef enum { PAIR_FORE, PAIR_HIND, PAIR_WING, PAIR_COUNT } pair_t;

enum {
    LIMB_MARKS = 5,           // shoulder or hip, elbow or knee, wrist or ankle, knuckle or ball, and tip
    WING_MARKS = 4,           // shoulder, elbow, wrist and tip
    NO_CREATURE = PLAN_CHAIN, // takes that place among the plans
};

typedef enum {
    MARK_PELVIS,
    MARK_WAIST,
    MARK_CHEST,
    MARK_HEAD,
    MARK_HEAD_TIP,
    MARK_TAIL_TIP,
    MARK_LIMBS, // each pair's left limb, then its right
    MARK_COUNT = MARK_LIMBS + 4 * LIMB_MARKS + 2 * WING_MARKS,
} mark_t;

typedef struct {
    basis_t basis; // its origin is on the plane of symmetry, if there is one
    float spread;  // as the outline's
    float plans[PLAN_COUNT];
    float has_pair[PAIR_COUNT], has_tail;
    float tissues[MOST_NODES][TISSUE_COUNT];
    vec3 marks[MARK_COUNT];
    float doubts[MARK_COUNT]; // how far the nodes' votes for each are scattered, in spreads
} reading_t;

reading_t *read_body(arena_t *arena, const outline_t *outline, vec3 up, vec3 forward);

static inline int pair_mark_count(pair_t pair)
{
    return pair == PAIR_WING ? WING_MARKS : LIMB_MARKS;
}

static inline int limb_mark(pair_t pair, side_t side, int along)
{
    return MARK_LIMBS + 2 * LIMB_MARKS * (int)pair + (side == SIDE_RIGHT ? pair_mark_count(pair) : 0) + along;
}

// The same landmark on the other side.
int mark_opposite(int mark);
