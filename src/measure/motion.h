// What is wrong with a motion, how badly, and where. The skin is the puppet's outline, and the ground is at height 0.
#pragma once

#include "measure/contacts.h"

// Lengths are in metres and angles in radians.
typedef struct {
    float worst, mean;
    int bone;   // of the worst, or -1 if nothing is wrong
    float time; // of the worst, in seconds
} flaw_t;

// The furthest that a planted sole gets from where it landed. The mean is over contacts.
flaw_t motion_slide(const puppet_t *puppet, const motion_t *motion, const contacts_t *contacts);

// The depth of the lowest point under the ground. The mean of this and of those below is over frames.
flaw_t motion_penetration(const puppet_t *puppet, const motion_t *motion);

// How far the centre of mass lies outside what touches the ground, while the body stands still.
flaw_t motion_imbalance(const puppet_t *puppet, const motion_t *motion, const contacts_t *contacts);
vec3 motion_overhang(const puppet_t *puppet, const motion_t *motion, const contacts_t *contacts, int frame);

// The angle by which a joint is past its limits.
flaw_t motion_breach(arena_t *arena, const puppet_t *puppet, const motion_t *motion);

// The angle by which a joint jumps in one frame, against the run of its curve. An impact, which only stops, is no pop.
flaw_t motion_pops(arena_t *arena, const puppet_t *puppet, const motion_t *motion, bool loop);

// The jitter of the noisiest joint, as a standard deviation. The mean is over joints, and there is no time.
flaw_t motion_noise(arena_t *arena, const puppet_t *puppet, const motion_t *motion, bool loop);

// A loop is seamless if `gap` is at most `step`, and `kink` at most `swerve`. Travel is left out of the first two.
typedef struct {
    float gap, kink;    // from the last frame to the first: the most that a bone's tip jumps, and that its step changes
    float step, swerve; // the most that one moves between other frames, and that its step changes there
    int bone;           // of the worse of the two
} seam_t;
seam_t motion_seam(const puppet_t *puppet, const motion_t *motion);
float seam_ratio(seam_t seam); // the greater of the two shares: at most 1 if it is seamless

// How unlike two frames are, travel aside: the most that a bone's tip lies from its place in the other.
float frames_apart(const puppet_t *puppet, const motion_t *motion, int one, int other);
