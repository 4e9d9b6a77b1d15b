// The parts of the OBJ writer.
#pragma once

#include "io/writing.h"

// `name` as the rest of a line can hold it, and unlike the keys of `taken`, which it joins. `fallback` is for none.
const char *obj_name(arena_t *arena, json_t *taken, const char *name, const char *fallback);

typedef struct {
    const char *file;   // NULL if the document has no materials
    const char **names; // for each material, and at -1 for faces that have none
} obj_library_t;

// Adds the MTL file and its textures to `writing`.
obj_library_t obj_write_materials(writing_t *writing, const document_t *document);
