// Gives rebuilt objects the look that they had, on new UVs.
#pragma once

#include "base/findings.h"
#include "doc/document.h"

// Whether a `chosen` node (an entry a node) has a texture or vertex colours.
bool chosen_have_look(arena_t *arena, const document_t *document, const bool *chosen);

// Unwraps the chosen nodes of `rebuilt` and bakes them from the same nodes of `source`, into textures `side` pixels
// across. The other nodes keep their UVs, materials and images.
document_t *document_restore_look(arena_t *arena, const document_t *rebuilt, const document_t *source,
                                  const bool *chosen, int side, findings_t *findings);
