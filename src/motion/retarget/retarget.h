// Puts one clip of another rig on this one.
#pragma once

#include "motion/retarget/pairing.h"
#include "motion/retarget/source.h"

typedef struct {
    float rate;       // 0 for the clip's own
    bool root_motion; // travel goes on the target's root, which it must have
    bool in_place;    // all travel is taken out, and not only that of steady locomotion
    bool no_fixes;    // feet and hands are left where the angles put them
} retarget_options_t;

typedef struct {
    clip_t clip; // with terms
    float rate;
    int frame_count;
    float slide, sinking; // the worst, as shares of the target's size
} retargeted_t;

// Whether the clip moves a joint that drives one of the target's, or a node above such a joint.
bool clip_fits(arena_t *arena, const pairing_t *pairing, const clip_t *clip);

retargeted_t retarget_clip(arena_t *arena, const source_t *source, const pairing_t *pairing, const clip_t *clip,
                           const char *name, const retarget_options_t *options);
