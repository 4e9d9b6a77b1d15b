// The scene as formats for scans and prints hold it: surfaces in world space, at rest, with one colour layer.
#pragma once

#include "geom/soup.h"
#include "io/writing.h"

typedef struct {
    const primitive_t *primitive; // of triangles
    const vec3 *points;
    const vec3 *normals;        // or NULL
    const float *uvs;           // those that the colour texture is read with, v running up; or NULL
    const material_t *material; // or NULL
    int image;                  // of the colour texture, or -1
} still_surface_t;

typedef struct {
    const char *name; // or NULL
    const still_surface_t *surfaces;
    int surface_count;
} still_object_t;

typedef struct {
    LIST(still_object_t) objects;
    LIST(still_surface_t) surfaces; // of all objects, in order
} still_t;

// Fails if the scene has no triangles.
still_t still_of(writing_t *writing, const document_t *document);

// The material's colour times the vertex's, in sRGB. Vertex -1 gives the material's alone.
void still_color(const still_surface_t *surface, int vertex, uint8_t rgba[4]);

// The surfaces' triangles, in order, over points that they share wherever they touch. A triangle may have collapsed.
soup_t still_weld(arena_t *arena, const still_surface_t *surfaces, int count);

// Reports a welded surface that a slicer would have to mend.
void still_check_closed(writing_t *writing, const soup_t *welded, const char *name);
