// A skeleton in world space, as the rigger makes it and the weight solver reads it.
#pragma once

#include "base/arena.h"
#include "body/role.h"
#include "math/vec3.h"

typedef enum {
    PLAN_BIPED,
    PLAN_QUADRUPED,
    PLAN_HEXAPOD,
    PLAN_OCTOPOD,
    PLAN_AVIAN,
    PLAN_SERPENTINE,
    PLAN_AQUATIC,
    PLAN_CHAIN, // only bends, from an anchored end: one spine and nothing else. Never detected.
    PLAN_COUNT,
} plan_t;

typedef struct {
    const char *name; // NULL until a naming is applied
    role_t role;
    int parent; // an earlier joint, or -1
    vec3 position;
    vec3 tip;     // where the bone ends; `position` for a marker, or where a foreign rig does not say
    vec3 axes[3]; // the joint's X, Y and Z, once it has been oriented
    bool deforms; // may be given weight
} joint_t;

// A line through flesh that belongs to a bone although another lies nearer: a shield, a hat's brim, a big cheek.
typedef struct {
    role_t bone;
    vec3 from, to;
} claim_t;

typedef struct {
    LIST(joint_t) joints;
    LIST(claim_t) claims;
    plan_t plan;
    vec3 up, forward; // unit, at right angles
    float ground;     // the model's lowest point along `up`
} skeleton_t;
