// Keeps a document's clips what they were when its rest pose changes.
#pragma once

#include "doc/document.h"

// Gives each clip a key for whatever it left at a rest value that `before` had and the document no longer has.
void clips_keep_old_rest(arena_t *arena, document_t *document, const document_t *before);

// The furthest apart that the two documents' clips put a vertex, over instants spread through each. The documents have
// the same nodes, vertices and clips.
float rest_skin_deviation(arena_t *arena, const document_t *document, const document_t *before);
