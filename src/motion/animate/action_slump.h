// Lets a posed body give way to the ground, and to its own weight, frame after frame.
//
// Each joint is a damped spring about its keyed angle. A step moves the joints as their springs and the weight that
// they carry would, and then corrects that, by projected Gauss-Seidel, until no point of the skin is under the ground.
// So a limp body comes to rest on whatever its own shape offers: a belly, a shield, a head larger than its trunk.
#pragma once

#include "pose/limits.h"

typedef struct slump slump_t;

// `skin` may add to the outline, which misses the bulges at the joints of a body that lies on them.
slump_t *slump_create(arena_t *arena, const puppet_t *puppet, skin_points_t skin);

// Changes the keyed posture of the next frame. At a `limp` of 0 the joints bear no weight, and only what hangs from the
// trunk gives way. `planted` has an entry a limb: those stay, with all that carries them.
void slump_advance(slump_t *slump, posture_t *posture, const bool *planted, float limp, float seconds);
