// Keeps skins deforming as they did once their joints have new frames.
#pragma once

#include "base/findings.h"
#include "doc/document.h"

// `after` is `before` reframed. Moves skinned meshes into world space, appends the `added` nodes to the scene's skins,
// and makes the binds the exact inverses of the rest pose. A skin that has clips and rests in another pose than it was
// bound in keeps that difference, since baking it in would change them, and `rest_not_bind` is reported.
void skins_follow_frames(arena_t *arena, document_t *after, const document_t *before, const int *added, int added_count,
                         findings_t *findings);
