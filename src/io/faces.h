// Faces over a shared list of points, as PLY, STL and 3MF hold them, and the meshes that they become.
#pragma once

#include "io/reading.h"

typedef struct {
    int point;
    float uv[2];     // glTF's: v runs down
    uint8_t rgba[4]; // sRGB
} face_corner_t;

#define FACE_CORNER_WHITE ((face_corner_t){.rgba = {255, 255, 255, 255}})

// The faces of one material.
typedef struct {
    LIST(face_corner_t) corners; // round each face, one face after another
    LIST(int) sizes;
    int material; // or -1
    bool has_uvs, has_colors;
} faces_t;

typedef struct {
    const vec3 *points;
    const vec3 *normals; // one a point, or NULL
    int point_count;
    bool numbered; // the file refers to its points by these indices
} face_points_t;

// Counts the face against the limit on triangles.
void faces_add(arena_t *arena, reading_t *reading, faces_t *faces, const face_corner_t *corners, int size);

// Adds a mesh with a primitive for each group that has faces. Returns its index, or -1 if none has.
int faces_add_mesh(reading_t *reading, document_t *document, const char *name, const face_points_t *points,
                   const faces_t *groups, int group_count);

// Adds a matt material that shows an image, which is reported as missing if `bytes` is empty. Returns its index.
int faces_add_textured_material(reading_t *reading, document_t *document, const char *path, bytes_t bytes);

// For each point, a number that it shares with those at exactly its place. Numbers rise in order of first use.
int *number_places(arena_t *arena, const vec3 *points, int count);
