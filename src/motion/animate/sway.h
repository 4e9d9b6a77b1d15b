// What the trunk, the head, the tail and the arms do over a cycle of any kind of locomotion.
#pragma once

#include "motion/animate/carriage.h"
#include "motion/animate/cycle_curve.h"

#define SWAY_KEYS "body", "pelvis", "chest", "head", "tail", "arms"

typedef struct {
    cycle_curve_t pitch, yaw, roll;
} turn_curves_t;

// Angles are in radians, and lengths in the maker's unit.
typedef struct {
    cycle_curve_t rise, shift, surge; // up, left and forward
    cycle_curve_t flex;               // arches the back
    turn_curves_t pelvis, chest, head, tail;
    cycle_curve_t neck;
    cycle_curve_t swing, spread, elbow, wrist, fist; // of the left arm
    float arm_delay;                                 // of the right, in cycles
} sway_t;

sway_t sway_read(form_t variant);

// How one performance takes those curves.
typedef struct {
    mood_t mood;
    float unit;     // metres
    float along;    // 1 for travel straight ahead, and less where the swing that goes with that is to be played down
    float hips;     // radians that the hips turn towards the travel, while the head looks ahead
    float steering; // radians that the head leads into a turn to the left
    float bank;     // radians that the body leans to its left
} manner_t;

// Adds to a posture that is a copy of `base`.
void sway_body(const puppet_t *puppet, const sway_t *sway, const manner_t *manner, float phase, const posture_t *base,
               posture_t *posture);

// The pace of a performance that has its frames: the intent's heading and turn, at this speed.
pace_t pace_of_intent(const intent_t *intent, const motion_t *motion, float speed, float turn);

// Leads and leans into the pace's turn.
void manner_steer(manner_t *manner, pace_t pace);
