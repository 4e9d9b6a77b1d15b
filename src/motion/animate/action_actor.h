// One body playing a score: its chains with their tracks, and the pose that they give at any time.
#pragma once

#include "motion/animate/action_score.h"

typedef struct {
    track_t bend, coil;
    const int *bones; // from the root outwards
    int count;
} actor_chain_t;

typedef struct {
    const puppet_limb_t *limb;
    track_t tracks[CONTROL_COUNT];
    track_t extent; // the length of each key's `aim`, so that a hand swings in an arc
    float outward;  // 1 on the left, -1 on the right
    bool stands;
    vec3 heel, toe; // the ends of the sole, as it stands
} actor_limb_t;

typedef struct {
    const puppet_t *puppet;
    const posture_t *stand;  // in the mood
    const posture_t *spread; // with its wings open
    track_t body[CONTROL_COUNT];
    LIST(actor_chain_t) chains; // carriers first
    LIST(actor_limb_t) limbs;   // as the puppet's
    quat heading;               // turns the shifts, steps and leans
    posture_t *trunk;           // room for a posture
    vec3 pivot;                 // of the body's turn
    float stoop;                // the share of a forward pitch that the pelvis and the spine take
    float unit;                 // of shifts and steps, in metres
    float lunge;                // metres forward at a `lunge` of 1
} actor_t;

actor_t actor_of(arena_t *arena, const performer_t *performer, const score_t *score, const intent_t *intent);

// Where a foot is told to be, from where it stands.
typedef struct {
    vec3 shift;
    bool grounded;
} footing_t;

footing_t actor_footing(const actor_t *actor, const actor_limb_t *limb, float time);

// At a time as written. The trunk is above the ground, but what hangs from it may not be.
void actor_pose(const actor_t *actor, float time, posture_t *posture);

// A turn that is told for the body as it stands, as the bone has it now.
quat actor_carried(const actor_t *actor, const posture_t *posture, int bone, quat turn);
void actor_bend(const actor_t *actor, posture_t *posture, int bone, quat turn);

// How far the whole body, feet and all, has gone in a leap or a lunge.
vec3 actor_flight(const actor_t *actor, float time);

// The steps for limbs. The shortfall is how far the body must sink for a foot to reach its place; the kneeling, how far
// it must rise for the thigh and the shin to keep off the ground.
actor_limb_t actor_limb_of(arena_t *arena, const actor_t *actor, const score_t *score, const puppet_limb_t *limb,
                           bool stands);
float actor_shortfall(const actor_t *actor, const actor_limb_t *limb, float time, const posture_t *posture);
float actor_kneeling(const actor_t *actor, const actor_limb_t *limb, float time, const posture_t *posture);
void actor_pose_limb(const actor_t *actor, const actor_limb_t *own, float time, posture_t *posture);
