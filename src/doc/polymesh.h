// A mesh as modelling programs hold it: one list of points that faces share, with normals, UVs and colours on the
// faces' corners. Vertices become one point where their position, weights and morph shifts agree.
//
// Such programs delete a face that has a point twice, or the same points as another face, so those get spare points.
#pragma once

#include "doc/influences.h"

typedef struct {
    int primitive, vertex;
} mesh_vertex_t;

// Has no faces if the mesh has only points and lines, which are left out, as are vertices that no face uses.
typedef struct {
    const mesh_t *mesh;
    const vec3 *points;
    const mesh_vertex_t *point_vertices; // one of the vertices that each point stands for
    int point_count;
    const int *face_sizes;
    const int *face_materials; // the document's, or -1; a primitive's faces are consecutive
    int face_count;
    const int *corner_points; // round each face, one face after another
    const mesh_vertex_t *corner_vertices;
    int corner_count;
} polymesh_t;

// `mesh` must outlive the result.
polymesh_t polymesh_of(arena_t *arena, const mesh_t *mesh);

// An attribute on the corners, as its distinct rows and the row of each corner.
typedef struct {
    const float *rows; // NULL if no face has the attribute
    int row_count;
    const int *corner_rows;
} corner_values_t;

// A row has `width` numbers, at most 4. `fallback` is a row that supplies those that a primitive lacks.
corner_values_t polymesh_corner_values(arena_t *arena, const polymesh_t *polymesh, const char *attribute, int width,
                                       const float *fallback);

// The same for NORMAL. Where only some primitives have normals, the others' faces are flat, as glTF shows them.
corner_values_t polymesh_normals(arena_t *arena, const polymesh_t *polymesh);

// A row a point, heaviest first. The width is 0 if the mesh has no weights.
influences_t polymesh_influences(arena_t *arena, const polymesh_t *polymesh);

// How far a morph target moves each point.
const vec3 *polymesh_shifts(arena_t *arena, const polymesh_t *polymesh, int target);
