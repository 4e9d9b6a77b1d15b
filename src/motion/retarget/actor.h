// A rig on either side of a retargeting.
#pragma once

#include "pose/motion.h"

typedef struct {
    const document_t *document;
    known_rig_t rig;
    puppet_t puppet;
    const posture_t *stance; // the pose that all bodies of its plan can take, a T for a biped, standing on the ground
} actor_t;

// Its puppet has no bones if the document has no joints.
actor_t actor_of(arena_t *arena, const document_t *document);

const char *actor_joint_name(const actor_t *actor, int bone);

// The first bone with this name, else the one with this role; or -1.
int actor_bone(const actor_t *actor, const char *name);

// For messages: its plan, and its chains with their lengths, or the names of joints that have no role.
const char *actor_describe(arena_t *arena, const actor_t *actor);

// Gives a bone this turn, and the place where its parent holds it. What it carries is not moved.
void posture_hang(const puppet_t *puppet, posture_t *posture, int bone, quat turn);

// Moves the whole body but its root.
void posture_shift(const puppet_t *puppet, posture_t *posture, vec3 shift);
