// A mechanism of nodes as a skeleton and one mesh.
#pragma once

#include "doc/document.h"

// The document has parts and no skin. Its parts, and the nodes that clips move, become the joints of a rig with one
// root and no scale, and keep their clips. Each vertex follows one joint. An object with morph targets stays a mesh of
// its own.
document_t *parts_as_bones(arena_t *arena, const document_t *document);
