// An anatomy with its proportions and pose applied: joints and capsules in their places.
#pragma once

#include "math/quat.h"
#include "samples/field.h"

typedef LIST(capsule_t) capsule_list_t;

typedef struct {
    skeleton_t skeleton;
    capsule_list_t *pieces; // one for each of the anatomy's; empty if it is not worn
} figure_t;

figure_t figure_build(arena_t *arena, const anatomy_t *anatomy, const sample_options_t *options);

// The joint's turn in the test clip, relative to its parent and about the world's axes. `time` is in cycles.
quat figure_swing(const anatomy_t *anatomy, role_t role, float time, float strength);
