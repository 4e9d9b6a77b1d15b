// Attributes that are given by corner. Every triangle stays as it is, and so does every other attribute.
#pragma once

#include "doc/gather.h"

// Sets an attribute from `width` floats a corner, splitting the vertices whose corners differ. Within one face, the
// corners on a vertex must agree.
void primitive_set_corners(arena_t *arena, primitive_t *primitive, int target_count, const char *name,
                           const float *values, int width);

// The same for all that was gathered, from values in the order of the soup's corners. A mesh that several nodes show
// becomes one for each.
document_t *document_set_corners(arena_t *arena, const document_t *document, const gathered_t *gathered,
                                 const char *name, const float *values, int width);

// From its morph targets too.
void primitive_drop_attribute(arena_t *arena, primitive_t *primitive, int target_count, const char *name);

// For each triangle, the first triangle of its face.
int *primitive_face_starts(arena_t *arena, const primitive_t *primitive);
