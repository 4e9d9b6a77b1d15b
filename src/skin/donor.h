// A rigged model that lends its weights, and perhaps its skeleton, to another.
#pragma once

#include "base/findings.h"
#include "body/skeleton.h"
#include "doc/gather.h"
#include "skin/weights.h"

typedef struct {
    soup_t soup;
    skeleton_t skeleton;
    weights_t weights;
} donor_t;

// Fails if the document has no skeleton.
donor_t donor_read(arena_t *arena, const document_t *document);

// The donor's skeleton as one that can be attached: with unique names, and under a new root if it has several.
// The donor's weights are renumbered to suit.
skeleton_t donor_lend_skeleton(arena_t *arena, donor_t *donor);

// Renumbers the donor's weights for another skeleton, matching joints by name or else by role. The weight of a joint
// with no match goes to the nearest above it that has one, with a finding; it fails if none does.
void donor_match_skeleton(arena_t *arena, donor_t *donor, const skeleton_t *skeleton, findings_t *findings);
