// Limbs that are welded to the body or to each other: where they are, and cutting them free.
#pragma once

#include "base/findings.h"
#include "body/design.h"
#include "body/recover.h"
#include "doc/gather.h"
#include "doc/rig.h"

typedef enum {
    FUSION_CREASED, // a crease runs between the two, along which they can be parted
    FUSION_DRAPED,  // one smooth surface covers both, as a robe does: nothing to part
    FUSION_TORN,    // creased, but the surface there has holes or flipped faces
} fusion_kind_t;

typedef struct {
    fusion_kind_t kind;
    role_t limb;  // the first bone of what is held
    role_t other; // the bone that holds most of it
    vec3 place;   // the middle of the contact, in world space
    float length; // of the seam round the contact, in metres
} fusion_t;
typedef LIST(fusion_t) fusions_t;

// Changes nothing. `weights` has a row for each point of the soup, and the skeleton has roles. Two limbs that hold each
// other are listed once.
fusions_t find_fused_limbs(arena_t *arena, const soup_t *soup, const skeleton_t *skeleton, rig_weights_t weights);

typedef struct {
    document_t *document; // shares everything with the one given if nothing was freed
    fusions_t fusions;    // all that were found; the creased ones were cut
    int freed;            // how many those are
} freed_limbs_t;

// Goes by the document's rig, and mends its weights along the cuts. With none, goes by one that is fitted to the wishes
// and thrown away. Reports `limb_freed`, `limb_draped` and `limb_not_freed`.
freed_limbs_t document_free_limbs(arena_t *arena, const document_t *document, const wishes_t *wishes,
                                  findings_t *findings);

// An arm that hangs close to the body lends it some weight, and would drag it along when raised. This leaves each only
// its own below the armpit. No vertex moves, and the joints stay as `rig` has them.
const document_t *document_unbleed_arms(arena_t *arena, const document_t *document, const known_rig_t *rig,
                                        findings_t *findings);
