// Gives nodes new frames and parents, and rewrites the clips so that nothing is seen to move differently.
#pragma once

#include "base/findings.h"
#include "doc/document.h"

// What a node is to be. At every instant it is held rigidly to its leader, as that moved before the change.
typedef struct {
    int leader; // a node of the old document, usually itself; or -1 to stand still
    mat4 world; // at rest
    bool clean; // has scale 1 under a parent that has too
} seat_t;

// `after` is derived from `before`. It may have more nodes and other parents, and has a seat for each node. Sets its
// nodes' transforms and its clips. Reports `scale_approximated` where a clip would now need shear.
void document_reframe(arena_t *arena, document_t *after, const document_t *before, const seat_t *seats,
                      findings_t *findings);
