// Ways to pose a part of any body, however many bones it has. Angles are in radians.
#pragma once

#include "motion/animate/performance.h"
#include "motion/stance.h"

// Tips forward, rolls its left side up, and then turns to its left.
quat attitude(float pitch, float yaw, float roll);

// Turns from `base`, in the body's space. The bones between share out the difference.
typedef struct {
    quat pelvis, chest, head;
    float neck; // lowers the neck under a head that keeps its turn
} carriage_t;
void carry_trunk(const puppet_t *puppet, const posture_t *base, posture_t *posture, carriage_t carriage);

// 1 for a trunk that stands on end, and 0 for one that lies level.
float trunk_uprightness(const puppet_t *puppet, const posture_t *posture);

// Each adds to an arm that hangs: forward at the shoulder, away from the body, and at the elbow and the wrist.
typedef struct {
    float swing, spread, elbow, wrist;
    float fist; // at each joint of the fingers
} arm_pose_t;
void carry_arm(const puppet_t *puppet, posture_t *posture, const puppet_limb_t *arm, quat chest, arm_pose_t pose);

// For each bone from the tail to the head, how far its middle lies ahead of the pelvis, along them; else -infinity.
float *backbone_distances(arena_t *arena, const puppet_t *puppet);

int chain_count(const puppet_t *puppet, int first);                                // of bones; 0 for -1
void curl_chain(const puppet_t *puppet, posture_t *posture, int first, vec3 turn); // shares it out; accepts -1

vec3 bone_tip(const puppet_t *puppet, const posture_t *posture, int bone);

// Turns a wing or a fin as a whole, until it lies flat and points out to its side, swept by no more than `sweep`.
void lay_wing_level(const puppet_t *puppet, posture_t *posture, const puppet_limb_t *wing, float sweep);

// Reaches until the sole's lowest point is at that height, with the grip over `goal`.
void set_foot(const puppet_t *puppet, posture_t *posture, const puppet_limb_t *leg, vec3 goal, float height);

// Bends tails, wings, arms, necks and extra chains up, no further than keeps them out of the ground.
void lift_off_ground(const puppet_t *puppet, posture_t *posture);
void motion_lift_off_ground(arena_t *arena, const puppet_t *puppet, motion_t *motion, bool loop); // smoothly

// The height of the spine's flesh, and of a snake's tail, on which it may stand; infinity if there is none.
float trunk_lowest(const puppet_t *puppet, const posture_t *posture);

static inline float side_sign(const puppet_t *puppet, int bone)
{
    return puppet->bones[bone].role.side == SIDE_RIGHT ? -1 : 1;
}

static inline part_t limb_part(const puppet_t *puppet, const puppet_limb_t *limb)
{
    return puppet->bones[limb->first].role.part;
}
