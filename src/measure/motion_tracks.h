// One joint's curve as its steps from frame to frame, in which pops and noise show.
#pragma once

#include "pose/motion.h"

typedef struct {
    vec3 *steps; // turns in the joint's own frame; or shifts, as the angle that they span at half the body's size
    int count;
    bool loop;
} track_t;

// `joints` has been through `motion_to_joints`.
track_t track_of(arena_t *arena, const puppet_t *puppet, const motion_t *joints, int bone, bool shifts, bool loop);

// Whether the joint's curves show on the body, and ought to be smooth: an eye or a control may jump.
bool bone_has_track(const puppet_t *puppet, int bone);

// A loop goes round, and anything else keeps its first and last steps.
vec3 track_step(const track_t *track, int step);

// The part of a step that is out of line with those round it, or zero if it is no pop.
vec3 track_pop(const track_t *track, int step);

// The standard deviation of the jitter on each axis; 0 for a curve that is only quick.
float track_noise(arena_t *arena, const track_t *track);

// The value that this share of them lie under. Sorts them, and needs at least one.
float quantile_of(float *values, int count, float share);
