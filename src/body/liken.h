// Lays another rig's skeleton, joint for joint, over one that was fitted to a body.
#pragma once

#include "body/skeleton.h"
#include "math/mat4.h"

// Each array has an entry a joint of the reference.
typedef struct {
    skeleton_t skeleton; // the reference's joints in their order, on the new body, with no axes
    const quat *turns;   // in world space, from how a joint lies in the reference to how it lies here
    const int *leaders;  // the joint that it must stay with although it does not hang from it, or -1
    const bool *astray;  // a bone of a chain that the new body lacks
    float size;          // of the new body, in references
    transform_t floor;   // takes the reference's floor to the new one; the identity if the two are much alike
    int bearer;          // the joint that carries the pelvis and the legs, or -1
    vec3 lift;           // that it needs for the feet to stay on the floor once the legs lie as the reference's do
} likeness_t;

// Both skeletons have one plan, and a pelvis. A reference's rotations, each after its turn, are the rest pose in which
// its clips give the new limbs the directions that they gave its own.
likeness_t liken_skeleton(arena_t *arena, const skeleton_t *reference, const skeleton_t *fitted);
