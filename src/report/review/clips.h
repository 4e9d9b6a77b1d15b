// What the tests of clips share.
#pragma once

#include "motion/polish/polish.h"
#include "report/review/examiner.h"

enum { KEPT_POSTURES = 9 };

// All that is kept of a clip once it has been tested.
typedef struct {
    const clip_t *clip;
    const char *label;
    clip_terms_t terms; // stated or guessed; the events and windows are the clip's own
    float duration;
    motion_t postures; // in place, and spread evenly from its first frame to its last
} clip_sketch_t;

// Raises a concern that shows at a bone, at a time in a clip. The bone may be -1.
void raise_in_clip(examiner_t *examiner, const clip_sketch_t *sketch, concern_t concern, int bone, float time);

void check_events(examiner_t *examiner, const clip_sketch_t *sketch, const draft_t *draft);
void check_transitions(examiner_t *examiner, const clip_sketch_t *sketches, int count);
