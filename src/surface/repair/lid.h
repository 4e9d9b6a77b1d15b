// The shape of a patch over a hole.
#pragma once

#include "measure/integrity_survey.h"

typedef struct {
    vec3 place;
    int nearest; // the point of the rim that it takes after
    float depth; // from 0 on the rim to 1 in the middle
} lid_point_t;

typedef struct {
    LIST(lid_point_t) points; // the rim's come first: point i starts the loop's side i
    LIST(int) corners;        // three a triangle
    bool creased;             // it meets the surface at an angle, as a box's missing face does
} lid_t;

// `fans` are those of the survey's points.
lid_t lid_over(arena_t *arena, const survey_t *survey, const loop_t *loop, const fans_t *fans);
