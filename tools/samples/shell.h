// The surface of a field, as triangles.
#pragma once

#include "samples/field.h"

// Closed, and wound outwards. It is traced on a grid no coarser than `cell` metres, then reduced to `triangles`.
soup_t shell_of(arena_t *arena, const field_t *field, float cell, int triangles);
