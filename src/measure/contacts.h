// When each foot and hand is planted on the ground.
#pragma once

#include "pose/course.h"

// In a loop `first` is before the last frame, and `last` may lie up to a lap later: frame f is then `contact_frame`.
typedef struct {
    int limb;        // of the puppet
    int first, last; // frames, both planted
} contact_t;

typedef struct {
    LIST(contact_t) spans; // those of one limb do not overlap
    bool loop;             // the last frame repeats the first, but for travel
    pace_t pace;           // a planted foot moves against this
    float floor;           // the height at which the feet were found to stand; `plant` brings them to 0
} contacts_t;

// Tells them by height and speed, in place or travelling. `pace` is NULL to have it estimated. A skinned body that
// stays well above the ground has none.
contacts_t contacts_find(arena_t *arena, const puppet_t *puppet, const motion_t *motion, bool loop, const pace_t *pace);

// From a clip's footsteps, loop, speed, heading and turn. A footstep names any joint of its limb, by role or by name.
contacts_t contacts_of_terms(arena_t *arena, const document_t *document, const puppet_t *puppet, const motion_t *motion,
                             const clip_terms_t *terms);

// Replaces the footsteps, in a new list, and keeps the other events.
void terms_set_footsteps(arena_t *arena, clip_terms_t *terms, const puppet_t *puppet, const motion_t *motion,
                         const contacts_t *contacts);

// Sets the speed, the heading and the turn.
void terms_set_pace(clip_terms_t *terms, pace_t pace, float duration);

// The frame that stands for one outside the motion: a loop goes round, and anything else holds its ends.
static inline int contact_frame(const motion_t *motion, bool loop, int frame)
{
    const int lap = motion->frame_count - 1;
    return loop && lap > 0 ? (frame % lap + lap) % lap : clamp_int(frame, 0, lap);
}

// Takes the points of that frame to where they are over the ground, with the pace and any laps before it.
stead_t contact_stead(const puppet_t *puppet, const motion_t *motion, const contacts_t *contacts, int frame);

// How the part of a sole that is lowest moves over the ground from one frame to the next. Rolling is no slip.
typedef struct {
    vec3 place, shift; // over the ground; the shift is level
    float yaw;         // about that place
} slip_t;
slip_t sole_slip(const puppet_t *puppet, const motion_t *motion, const contacts_t *contacts, int limb, int frame);

float sole_height(const puppet_t *puppet, const posture_t *posture, const puppet_limb_t *limb); // of its lowest point
