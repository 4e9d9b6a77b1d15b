// Which joint of the source drives each joint of the target.
#pragma once

#include "motion/retarget/mover.h"

typedef struct {
    int from;     // a bone of the source; or -1, and then the joint keeps its rest pose under its parent
    int toward;   // with a share, another whose turn is blended in
    float share;  // from 0 to 1
    vec3 offset;  // a further turn at the joint, in degrees about the body's X, then Y, then Z at rest
    bool ignored; // nothing at all may move it
    bool edited;  // the user has changed the pair
} pair_t;

// Takes the source's body space to the target's.
typedef struct {
    quat turn;
    float scale;
    vec3 shift;
} similarity_t;

typedef struct {
    const mover_t *source, *target;
    pair_t *pairs; // one a bone of the target
    bool is_copy;  // the two are one skeleton, whatever its names, joint axes, size and place
    similarity_t copy;
} pairing_t;

// Joint for joint between copies of one skeleton; else by roles, and along their length where chains differ in count.
// Nothing is paired between two plans.
pairing_t pairing_of(arena_t *arena, const mover_t *source, const mover_t *target);

// Its first step. Leaves the pairing as it was unless the two are copies.
void pair_copies(arena_t *arena, pairing_t *pairing);

// The source's limb that drives one of the target's; NULL if the user has had a hand in any of its pairs.
const puppet_limb_t *paired_limb(const pairing_t *pairing, const puppet_limb_t *limb);
