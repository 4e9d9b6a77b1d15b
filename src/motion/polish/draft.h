// A clip that is being edited. Its events and windows follow each change.
#pragma once

#include "measure/contacts.h"

typedef struct {
    arena_t *arena; // holds all of it
    const document_t *document;
    const puppet_t *puppet;
    take_t take;     // for what the motion does not hold: scales, morph weights and other nodes
    motion_t motion; // with the same frames
    clip_terms_t terms;
    float start, end; // the part of its clip that it plays, in that clip's seconds
    bool states_loop; // its clip had terms, which say whether it loops
} draft_t;

draft_t draft_of_clip(arena_t *arena, const document_t *document, const puppet_t *puppet, const clip_t *clip);

// Keeps these frames and those between. `last` may be one past the end, which closes a loop that stops a frame short.
void draft_trim(draft_t *draft, int first, int last);

// Plays all of it in as near to that many seconds as whole frames at that rate allow.
void draft_retime(draft_t *draft, float seconds, float rate);

// Swaps left and right.
void draft_mirror(draft_t *draft);

// In `arena`, with keys reduced as by `clip_of_take_reduced`. What `source` drives besides nodes and morph weights
// comes along; it may be NULL.
clip_t clip_of_draft(arena_t *arena, draft_t *draft, const clip_t *source, float tolerance, float *error);
