// Polygon meshes. A vertex carries one value of each attribute, so corners that differ in normal or UV have a vertex
// each, at the same position.
#pragma once

#include "doc/array.h"
#include "math/vec3.h"

typedef struct {
    const char *name; // glTF's: POSITION, NORMAL, TANGENT, TEXCOORD_0, COLOR_0, JOINTS_0, WEIGHTS_0, _CUSTOM
    const array_t *values;
} attribute_t;

typedef struct {
    const attribute_t *items;
    int count;
} attributes_t;

typedef enum { SHAPE_POINTS, SHAPE_LINES, SHAPE_LINE_LOOP, SHAPE_LINE_STRIP, SHAPE_TRIANGLES } primitive_shape_t;

enum { MOST_FACE_CORNERS = 1 << 14 }; // work on a face grows with the square of its corners

// The part of a mesh that has one material.
//
// A face of n corners is n - 2 consecutive triangles. Each after the first is (a, b, c), where the outline so far
// runs from b to a, and c is a new corner between them. A fan is in that form.
typedef struct {
    primitive_shape_t shape;
    int vertex_count;
    attributes_t attributes;     // POSITION is always there
    const attributes_t *targets; // the displacements of each of the mesh's morph targets
    const int *corners;          // vertex indices; three a triangle
    int corner_count;
    const int *face_sizes;      // NULL if every face is a triangle
    int face_count;             // of `face_sizes`
    const int *source_vertices; // each vertex's index in a file that numbers them otherwise, or NULL
    int material;               // or -1
    const json_t *source;
} primitive_t;

typedef struct {
    const char *name;
    const primitive_t *primitives; // at least one
    int primitive_count;
    int target_count;
    const float *morph_weights; // one a target, or NULL for zeros
    const json_t *source;
} mesh_t;

// NULL if there is none of that name.
const array_t *attributes_find(attributes_t attributes, const char *name);

// A copy with one attribute replaced or added; with NULL values, removed.
attributes_t attributes_with(arena_t *arena, attributes_t attributes, const char *name, const array_t *values);

// For instance JOINTS_1, from "JOINTS" and 1.
const array_t *attributes_find_set(attributes_t attributes, const char *kind, int set);

// Morph targets' names are kept where glTF's tools look for them: in the mesh's extras.targetNames.
const char *mesh_target_name(const mesh_t *mesh, int target);                   // or NULL
void mesh_name_targets(arena_t *arena, mesh_t *mesh, const char *const *names); // one for each; NULL keeps a name

int primitive_triangle_count(const primitive_t *primitive);

// Whether a primitive draws from the same vertices as the one before it, as in files with one buffer a mesh.
bool mesh_repeats_vertices(const mesh_t *mesh, int primitive);

// The vertices round each face, one face after another. NULL if the triangles do not make up faces of those sizes.
const int *primitive_outlines(arena_t *arena, const primitive_t *primitive);
