// Where a node's mesh lies in the world at rest: moved by the node's transform, or by its skin.
#pragma once

#include "doc/influences.h"
#include "doc/tree.h"

typedef struct {
    mat4 whole;         // moves every vertex, unless there are `joints`
    const mat4 *joints; // of a skin that does not rest in its bind pose, or NULL
} placement_t;

placement_t placement_of(arena_t *arena, const document_t *document, const tree_t *tree, int node);

// The matrix that moves one vertex. The influences are read only if there are `joints`.
mat4 placement_at(const placement_t *placement, const influences_t *influences, int vertex);

// Fills a point a vertex, and fails if one is not finite. Returns whether the primitive is mirrored on the way.
bool place_points(arena_t *arena, const placement_t *placement, const primitive_t *primitive, vec3 *points);

// The mesh in world space, with normals, tangents, morph targets and winding to match, and no weights.
mesh_t place_mesh(arena_t *arena, const placement_t *placement, const mesh_t *mesh);
