// The parts that a document has, in world space.
#pragma once

#include "doc/document.h"

typedef struct {
    const char *name;
    const char *parent; // the part or joint that carries it, or NULL
    bool on_part;       // that is a part
    node_part_t motion;
    vec3 pivot; // its origin; for a skinned mesh, which has none, that of the joint that moves it most
} listed_part_t;
typedef LIST(listed_part_t) listed_parts_t;

// Those in the scene, parents first.
listed_parts_t list_parts(arena_t *arena, const document_t *document);

// As in a report and in a hints file, where a `parent` must be a part.
void listed_parts_to_json(arena_t *arena, json_t *list, const listed_parts_t *parts, bool as_hints);
