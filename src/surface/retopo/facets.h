// The triangles that are to be remeshed, in the unit box of a welded surface. Their objects are nodes.
#pragma once

#include "doc/gather.h"
#include "surface/retopo/net.h"

// Of the `chosen` nodes, with cracks, chance holes, flipped faces and specks mended.
facets_t facets_gather(arena_t *arena, const document_t *document, const gathered_t *gathered, const surface_t *surface,
                       const bool *chosen);

// Each object as one closed shell, which has no gap or handle finer than a mesh of so many faces could show.
facets_t facets_wrap(arena_t *arena, const facets_t *facets, int faces);
