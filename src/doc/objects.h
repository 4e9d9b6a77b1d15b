// The scene's objects, each a node that shows a mesh, and taking one out on its own.
#pragma once

#include "doc/document.h"

// For each object, what `document_keep_object` takes: its name, or #N with its node's index if that is not its alone.
typedef LIST(const char *) object_names_t;
object_names_t document_objects(arena_t *arena, const document_t *document);

// Drops the meshes of all other objects. The name may also be that of a mesh, or of a node with objects under it. Fails
// if it is none of these.
document_t *document_keep_object(arena_t *arena, const document_t *document, const char *name);
