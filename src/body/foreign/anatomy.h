// Reads an armature as a creature. Every way that it might stand and every plan get one score, to which shape, names
// and the mesh all add, and the best wins.
#pragma once

#include "body/foreign/armature.h"

enum { MOST_LIMB_PAIRS = 48 };

// Two chains that mirror each other: legs, arms, wings, fins, but also ears and eyes.
typedef struct {
    int tops[2]; // the first bone of each
    int mount;   // the bone in the middle that they hang from
    float likeness;
    part_t part; // PART_NONE if the plan has no use for them
} limb_pair_t;

typedef struct {
    limb_pair_t pairs[MOST_LIMB_PAIRS]; // tops[0] is the one towards `left`
    int pair_count;
    const bool *sided; // for each bone, whether it is in a pair
    vec3 left, up, forward;
    plan_t plan;
    int head;       // or -1
    int hind, fore; // the mounts of the hindmost legs and of the foremost limbs, or -1
    float score;
    float margin; // over the best reading with another plan or facing
} anatomy_t;

// The direction across the body that most of its like chains agree on, or zero.
vec3 likely_across(const armature_t *armature);

// Fills `pairs` and `sided` for a body whose sides lie along `left`.
anatomy_t pair_limbs(arena_t *arena, const armature_t *armature, vec3 left);

// `fitted` is our own skeleton for the mesh, in the armature's space, or NULL. The armature has at least one bone.
anatomy_t read_anatomy(arena_t *arena, const armature_t *armature, const skeleton_t *fitted);

// A role for each joint, all but PART_NONE unique.
role_t *cast_roles(arena_t *arena, const armature_t *armature, const anatomy_t *anatomy);

// Gives roles to the bones of one limb of a pair. `role` has the part, the pair and the side.
void cast_limb(arena_t *arena, const armature_t *armature, const anatomy_t *anatomy, const limb_pair_t *pair,
               role_t role, role_t *roles);

// Numbers the bones of a path from `first`, and makes a marker at its end the chain's end.
void cast_chain(const armature_t *armature, const int *path, int count, role_t first, role_t *roles);
