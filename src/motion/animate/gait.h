// A gait as a clip file gives it, and the legs that step it out. Lengths in a gait are in lengths of the leg.
#pragma once

#include "motion/animate/sway.h"

enum { MOST_FOOTFALLS = 16 };

// What a foot does. Pitch is in radians, and raises the heel.
typedef struct {
    cycle_curve_t roll; // its pitch while it is down
    cycle_curve_t lift; // its height while it swings,
    cycle_curve_t tilt; // its pitch,
    cycle_curve_t curl; // and the fold at the wrist or the hock of a leg that has one
    float lead;         // the share of its time on the ground that it spends ahead of where it stands
} footwork_t;

typedef struct {
    float froude; // of the usual speed: its square, over gravity and the leg's length. 0 for a turn on the spot.
    float stride; // covered in a cycle at that speed
    float period; // seconds: of a cycle on the spot, and the least at the usual speed
    float duty;   // the share of the cycle that each foot is down
    float grip;   // 1 if a foot leaves and meets the ground at rest, and less if it is snatched
    float width, crouch;
    float facing; // the share of a sideways heading that the hips turn to
    float turn;   // radians, unless the intent has its own
    float prone;  // radians that a swimmer lies forward
    int cycles;
    float footfalls[MOST_FOOTFALLS][2]; // when the left and the right foot of each pair land, from the front
    int footfall_count;                 // further pairs go through them again
    footwork_t hind, fore;
    sway_t sway;
} gait_t;

gait_t gait_read(form_t variant);

typedef struct {
    const puppet_limb_t *limb;
    const footwork_t *step;
    int landing, down; // the frame of the cycle at which it lands, and the frames from then until it leaves
    vec3 home;         // its grip, with the foot flat, as it passes under the body
    vec3 heel, ball;   // what the foot rocks on, from the grip
    int toes;          // a bone that stays flat as the heel rises, or -1
    float rocking;     // the share of the gait's pitch that a foot of this length can take
} walking_leg_t;

// A gait, fitted to one body at one pace.
typedef struct {
    const performer_t *performer;
    const gait_t *gait;
    manner_t manner;
    pace_t pace;
    int frames;   // in a cycle
    float rate;   // frames a second
    float height; // metres of a foot's lift, to the gait's unit
    float vigour; // the share of the gait's roll that the feet take
    LIST(walking_leg_t) legs;
} walker_t;

// `sideways` is the distance in a cycle across the hips, which the feet must be far enough apart not to cross in.
void walker_find_legs(arena_t *arena, walker_t *walker, float duty, float sideways);

// How far the body must sink for every planted foot to reach the ground in this frame.
float walker_shortfall(const walker_t *walker, const posture_t *posture, int frame);

void walker_place_feet(const walker_t *walker, posture_t *posture, int frame);
