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

typedef struct {
    const bool *planted; // an entry a limb: those stay, with all that carries them
    float limp;          // at 0 the joints bear no weight, and only what hangs from the trunk gives way
    float vigour;        // as it falls from 1 to 0, friction stops everything
} yield_t;

// Takes the next frame. Fills `gives` with how far each bone has given way, and then with one more for the whole body.
void slump_advance(slump_t *slump, const posture_t *keyed, yield_t yield, float seconds, vec3 *gives);

// Adds a share of them to a keyed posture, once the last frame has been taken.
void slump_impose(slump_t *slump, const vec3 *gives, float share, posture_t *posture);

float slump_lowest(const slump_t *slump, const posture_t *posture); // the height of the skin's lowest point
