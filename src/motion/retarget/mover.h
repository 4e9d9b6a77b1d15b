// A rig on either side of a retargeting.
#pragma once

#include "pose/motion.h"

typedef struct {
    const document_t *document;
    known_rig_t rig;
    puppet_t puppet;
    const posture_t *stance; // the pose that all bodies of its plan can take, a T for a biped, standing on the ground
} mover_t;

// Its puppet has no bones if the document has no joints.
mover_t mover_of(arena_t *arena, const document_t *document);

const char *mover_joint_name(const mover_t *mover, int bone);

// The first bone with this name, else the one with this role; or -1.
int mover_bone(const mover_t *mover, const char *name);

// For messages: its plan, and its chains with their lengths, or the names of joints that have no role.
const char *mover_describe(arena_t *arena, const mover_t *mover);

// Gives a bone this turn, and the place where its parent holds it. What it carries is not moved.
void posture_hang(const puppet_t *puppet, posture_t *posture, int bone, quat turn);

// Moves the whole body but its root.
void posture_shift(const puppet_t *puppet, posture_t *posture, vec3 shift);
