// Keeps a document's clips what they were when its rest pose changes.
#pragma once

#include "doc/document.h"

// Gives each clip a key for whatever it left at a rest value that `before` had and the document no longer has.
void clips_keep_old_rest(arena_t *arena, document_t *document, const document_t *before);
