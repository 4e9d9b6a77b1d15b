// Cuts loops round the joints of a mesh that otherwise stays as it is.
#pragma once

#include "body/skeleton.h"
#include "doc/document.h"

typedef struct {
    int loops;        // that were cut
    int faces, quads; // of the chosen objects, afterwards
    float regular;    // the share of their points that have four edges
} loop_figures_t;

// Elbows and knees come to have three loops, and other joints one, where the limb stands free. Only `chosen` nodes (an
// entry each) are cut. The skeleton is in world space.
document_t *document_add_joint_loops(arena_t *arena, const document_t *document, const skeleton_t *skeleton,
                                     const bool *chosen, loop_figures_t *figures);
