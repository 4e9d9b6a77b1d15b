// What a joint's name suggests, in any of the usual conventions. A cue is evidence, never a verdict.
#pragma once

#include "body/role.h"

typedef enum {
    SEGMENT_UNKNOWN,
    SEGMENT_GIRDLE, // clavicle, shoulder blade; on the spine, the pelvis
    SEGMENT_UPPER,
    SEGMENT_LOWER,
    SEGMENT_HAND, // or foot
    SEGMENT_PALM,
    SEGMENT_DIGIT,
} segment_t;

typedef struct {
    part_t part; // PART_NONE if the name does not say
    segment_t segment;
    side_t side;
    int digit; // as in a role; 0 if the name does not say which
    bool twist, socket, marker;
    bool facial;   // a brow, a lid, a lip or the like
    bool control;  // a pole, a target or a rig's machinery
    bool goal;     // an IK goal, which some rigs weight a foot to
    bool deformer; // Rigify's DEF
} cue_t;

cue_t cue_of(const char *name);
