// Finding places on a scene's surface without crossing a seam: a break in its material, UVs, colours or normals.
#pragma once

#include "doc/rework.h"
#include "geom/edges.h"
#include "geom/nearest.h"

typedef struct {
    const soup_t *soup;
    const nearest_tree_t *tree;
    const int *looks; // for each corner; those at one place with no seam between them have the same
    fans_t fans;      // of the looks
} seams_t;

seams_t seams_of(arena_t *arena, const document_t *document, const gathered_t *gathered);

// Walks from a triangle towards a point until it is within `enough` or can get no nearer. May be called from any
// thread.
nearest_t seams_walk(const seams_t *seams, int triangle, vec3 point, float enough);

// Whether two triangles share a look.
bool seams_touch(const seams_t *seams, int a, int b);
