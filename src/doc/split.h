// A model's clips, each as a document of its own.
#pragma once

#include "doc/document.h"

// Has every node and skin, and one clip. It has no meshes but the bare shapes of those that the clip morphs.
document_t *document_of_clip(arena_t *arena, const document_t *document, int clip);
