// Moves, turns and scales a whole document, clips and all, with no node left to carry the change.
#pragma once

#include "doc/document.h"

// Scales, then rotates, then translates.
typedef struct {
    float scale; // positive
    quat rotation;
    vec3 translation;
} similarity_t;

// Every vertex, at every instant of every clip, ends where the similarity puts it. The scale goes into vertices and
// translations. A mesh on a root that does not move takes the rest into its vertices, as a skinned one does; any other
// root takes it into its transform.
document_t *document_transform(arena_t *arena, const document_t *document, similarity_t change);

// Unlike a placed mesh, it keeps its weights.
mesh_t mesh_transform(arena_t *arena, const mesh_t *mesh, mat4 matrix);
