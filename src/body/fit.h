// Fits a skeleton to a shape.
#pragma once

#include "body/skeleton.h"
#include "geom/surface.h"

typedef struct {
    role_t role;
    vec3 position; // world space
} pin_t;

typedef struct {
    bool plan_given;
    plan_t plan;
    vec3 up, forward; // unit, or zero to find them
    bool no_fingers;
    int max_joints; // deforming ones; 0 for the default
    const pin_t *pins;
    int pin_count;
} fit_options_t;

typedef struct {
    skeleton_t skeleton; // one root, spine[0]; roles, positions and tips, with end markers, but no names or axes
    float confidence;    // that the skeleton is usable as it is, from 0 to 1
    bool plan_unsure;    // no plan fitted well, so the skeleton is a biped's
    plan_t runner_up;
    float creature_chance; // that the anatomy network gives the shape's being of any plan
    float bearing_chance;  // that it stands and faces as the skeleton does
} fit_t;

// Under this, a fit deserves a finding.
#define LOW_CONFIDENCE 0.5f

// A biped has spine[0..3], neck[0..], head, clavicle[0], arm[0][0..2] and leg[0][0..3]; other plans' chains are as long
// as the body needs. Any plan may have a tail, wings, fins, digits, a jaw, eyes and extras.
fit_t fit_skeleton(arena_t *arena, const surface_t *surface, const fit_options_t *options);
