// Freezes a document's transforms, with nothing seen to change at rest or in any clip.
#pragma once

#include "base/findings.h"
#include "doc/transform.h"

// Applies `change`, and then gives every node scale 1. Joints, nodes that clips move, cameras, lights, markers and all
// under them keep their places and axes. With `keep_pivots`, other objects keep their origins. The rest come to lie at
// the origin, with their transforms in their vertices. Indices, names and parents do not change.
document_t *document_settle(arena_t *arena, const document_t *document, similarity_t change, bool keep_pivots,
                            findings_t *findings);

// For each node, whether it shows in the scene with a transform that an engine would trip over, and that settling
// removes: a scale, a mirror, or a turn of the whole model.
bool *nodes_unsettled(arena_t *arena, const document_t *document, bool keep_pivots);
