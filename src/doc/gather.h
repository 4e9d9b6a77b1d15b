// The scene's geometry in one piece, in world space, at its rest shape: as a viewer shows it with no clip playing and
// no morph target applied.
#pragma once

#include "doc/document.h"
#include "geom/soup.h"

// One primitive on one node. Primitives that share their vertices share their points too.
typedef struct {
    int node, mesh, primitive;
    int first_point, point_count; // in the order of its vertices
    int first_triangle, triangle_count;
} span_t;

typedef struct {
    soup_t soup; // has the vertices of points and lines too, in no triangle
    const span_t *spans;
    int span_count;
} gathered_t;

// With a name, takes only the objects that `object_is_named`, and fails if there is none. Fails if there is no
// triangle.
gathered_t document_gather(arena_t *arena, const document_t *document, const char *name);

// Whether the node, its mesh or a node above it has this name.
bool object_is_named(const document_t *document, int node, const char *name);

int span_of_triangle(const gathered_t *gathered, int triangle);
const primitive_t *span_primitive(const document_t *document, const span_t *span);

// Whether gathering reversed the span's triangles, as it does under a mirroring transform.
bool span_is_mirrored(const document_t *document, const gathered_t *gathered, const span_t *span);
