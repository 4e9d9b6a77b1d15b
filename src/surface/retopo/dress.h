// Ties new quads to the places on the source from which their weights, morphs, materials and UVs come.
#pragma once

#include "doc/rework.h"
#include "surface/retopo/quads.h"

// The quads lie in the unit box of `surface`, and their objects are nodes. With `keeps_uvs`, no face takes its corners
// from both sides of a seam.
rework_t quads_dress(arena_t *arena, const document_t *document, const gathered_t *gathered, const surface_t *surface,
                     const quads_t *quads, bool keeps_uvs);
