// Mends and edits one clip. A step whose flaw is too slight to see leaves the clip alone.
#pragma once

#include "measure/motion.h"
#include "motion/polish/draft.h"

typedef enum { MEND_CONTACTS, MEND_BALANCE, MEND_POPS, MEND_NOISE, MEND_SEAM, MEND_LIMITS, MEND_KEYS, MENDS } mend_t;

typedef struct {
    bool skips[MENDS];
    bool loop, no_loop, cycle, mirrored, root_motion, in_place;
    float speed, rate; // 0 to keep the clip's
} polish_wishes_t;

// Lengths are in metres and angles in radians.
typedef struct {
    flaw_t slide, penetration, imbalance, breach, pops, noise;
    float seam;  // `seam_ratio`, or 0 if it is no loop
    float drift; // how far a loop in place ends from its start
    float duration;
} clip_flaws_t;

typedef struct {
    clip_flaws_t before, after;
    int contacts;
} polish_report_t;

// Gives a draft that has no terms those that its name and its motion suggest, and returns when its feet are planted.
contacts_t draft_read(draft_t *draft, const char *name);
clip_flaws_t draft_flaws(const draft_t *draft, const contacts_t *contacts);
bool name_says_loop(arena_t *arena, const char *name);

#define MOST_FLAW 0.005f // in sizes: more slide or penetration than this shows

// Leaves the draft's terms saying what was found: its loop, travel, speed and footsteps. `name` hints at whether it
// loops or flies, if it has no terms.
polish_report_t draft_polish(draft_t *draft, const char *name, const polish_wishes_t *wishes, findings_t *findings);
