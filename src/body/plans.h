// What each body plan is made of.
#pragma once

#include "body/reading.h"

typedef struct {
    part_t part; // PART_NONE if the plan has no such pair
    int pair;    // which of that part's pairs, from the front
    bool optional;
} pair_layout_t;

typedef enum {
    TRUNK_NECKED,
    TRUNK_NECKLESS,
    TRUNK_SNAKE, // these two are one line from the head to the tail, with as many bones as it needs
    TRUNK_FISH,
} trunk_t;

typedef struct {
    trunk_t trunk;
    int spine_bones;
    float spine_reach;               // how far from the pelvis to the chest the last spine joint lies
    pair_layout_t pairs[PAIR_COUNT]; // the limbs that are placed by landmarks
    int traced_legs;                 // pairs of legs that are followed through the limb graph instead
} layout_t;

const layout_t *plan_layout(plan_t plan);
