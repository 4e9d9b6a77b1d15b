// The scene's objects as one.
#pragma once

#include "doc/document.h"

// Every object's primitives go into one mesh in world space, on a new root. It moves as they did: their skins become
// one, in which a rigid object follows the joint or the animated node that carried it. Morph targets of one name become
// one, driven by the first object that has it. A scene with one object comes back as it is.
document_t *document_join(arena_t *arena, const document_t *document);
