// Puts a copy of another model's skeleton on a document, with that model's clips.
#pragma once

#include "body/liken.h"
#include "body/recover.h"

typedef struct {
    const document_t *document;
    known_rig_t rig;
    likeness_t likeness;
    bool with_clips;
} reference_t;

// Like `document_attach_rig`, with weights for the reference's joints. The nodes above, between and at the tips of
// those are copied too, with their scales, and the skin lists the joints in the reference's order. A floor that is not
// the identity goes on a node above them all. Nothing of the reference is shared.
document_t *document_attach_like(arena_t *arena, const document_t *document, const gathered_t *gathered,
                                 rig_weights_t weights, const reference_t *reference, findings_t *findings);
