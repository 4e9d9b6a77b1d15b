// Which way a model stands and faces, where its origin belongs, and whether its size can be meant.
#pragma once

#include "surface/kind.h"

typedef struct {
    vec3 up, forward; // unit, at right angles; exactly +Y and +Z for a model that is right, or that gives no sign
    bool unsure;      // it may stand otherwise
    vec3 extent;      // its width, height and depth, standing so
    vec3 foot;        // the point on the ground beneath it
    vec3 centre;      // of its box
} upright_t;

// In world space. `up` and `forward` are unit where the user has given them, else zero. Fails if they are in line.
upright_t find_upright(arena_t *arena, const model_survey_t *survey, vec3 up, vec3 forward);

static inline bool is_upright(const upright_t *upright)
{
    return upright->up.y == 1 && upright->forward.z == 1;
}

// Whether a model of this plan is so large or small, in metres, that its file must be in other units.
bool size_is_unlikely(plan_t plan, vec3 extent);
