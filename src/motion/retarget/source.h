// Reads the motion in a file, whatever state its rest pose is in.
#pragma once

#include "motion/retarget/mover.h"

typedef struct {
    const document_t *document; // as it was read
    mover_t mover;              // in the best rest pose that is to be had; its document has the same nodes
} source_t;

// `rest`, unless NULL, has the same skeleton, by name, in a good pose. Failing that, a first frame that stands apart
// from its clip serves, as motion capture often begins with a T pose.
source_t source_of(arena_t *arena, const document_t *document, const document_t *rest);

// Whether a clip begins with such a frame.
bool clip_leads_with_pose(arena_t *arena, const source_t *source, const clip_t *clip);

// The clip without that frame, from end to end in the whole number of frames that is nearest to this rate.
take_t source_take(arena_t *arena, const source_t *source, const clip_t *clip, float rate);
