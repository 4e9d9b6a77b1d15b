// New vertices as mixtures of a mesh's old ones.
#pragma once

#include "doc/influences.h"

// Heaviest first; a vertex that is not used has share 0 and repeats the first.
typedef struct {
    int primitive;
    int vertices[3];
    float shares[3];
} mix_t;

mix_t mix_of(int primitive, const int vertices[3], const float shares[3]);

// A row for each mixture, from the array that `arrays` has for its primitive, or zeros where that is NULL. Whole
// numbers that are not coordinates come from the heaviest vertex.
const array_t *mix_attribute(arena_t *arena, const char *name, const array_t *const *arrays, const mix_t *mixes,
                             int count);

// With no more joints a vertex than the mesh had. The width is 0 if it has no weights.
influences_t mix_influences(arena_t *arena, const mesh_t *mesh, const mix_t *mixes, int count);
