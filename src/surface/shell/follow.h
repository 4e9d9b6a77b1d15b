// Gives new triangles that lie on a scene's surface the looks of that surface.
#pragma once

#include "doc/rework.h"

// Each face takes its looks from one side of every seam. Edges are cut where they cross one, to about `fineness`, which
// leaves the shape as it is. The gathered spans are all of one object.
rework_t rework_following(arena_t *arena, const document_t *document, const gathered_t *gathered, const soup_t *shell,
                          float fineness);
