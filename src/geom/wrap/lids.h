// Lids over a surface's holes. The rim of a cape or a fin is no hole, and gets none.
#pragma once

#include "geom/surface.h"

// The surface's triangles, then the lids'.
soup_t with_lids(arena_t *arena, const surface_t *surface, int *lid_count);
