// How far a change to a rig has moved the skin in its clips.
#pragma once

#include "doc/document.h"

// The furthest apart that the two put a vertex, in metres, at instants spread over all the clips. They have the same
// meshes on the same nodes, and the same clips in the same order.
float clips_deviation(arena_t *arena, const document_t *before, const document_t *after);
