// A snake at ease.
#pragma once

#include "pose/posture.h"

// Takes a posture at rest, uncoils what lies on the ground with its back up, and keeps a front that rears.
void uncoil_serpent(arena_t *arena, const puppet_t *puppet, posture_t *posture);
