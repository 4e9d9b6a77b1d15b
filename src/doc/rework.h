// New faces for a scene's objects. Each new corner says where on the old surface it came from, so that UVs, colours,
// weights and morph targets follow whatever was done to the shape.
#pragma once

#include "doc/gather.h"
#include "geom/nearest.h"

// A place on a gathered soup. Shares sum to 1, and lie outside 0 to 1 for a place beyond the triangle's sides.
typedef struct {
    int triangle; // or -1
    float shares[3];
} spot_t;

typedef struct {
    vec3 position; // world space
    spot_t origin; // of its weights and morph shifts, on the same object as its faces; with none, each corner's own
} work_point_t;

typedef struct {
    int point;
    spot_t origin; // of all else, on a triangle of its face's span
} work_corner_t;

typedef enum {
    SHADE_KEEP,   // normals are those of the corners' origins
    SHADE_ALIGN,  // the same, but reversed where they point into the face
    SHADE_SMOOTH, // from the new faces round each point
    SHADE_FLAT,
} shade_t;

typedef struct {
    int first_corner, size; // anticlockwise from outside, in world space. A face of size 0 is left out.
    int span;               // gives it its object, material and set of attributes
    shade_t shade;
} work_face_t;

typedef struct {
    LIST(work_point_t) points;
    LIST(work_corner_t) corners;
    LIST(work_face_t) faces;
    const float *uvs; // two a corner, to replace the first UV set; or NULL
} rework_t;

// The faces as they are, polygons included, on the soup's points. A face has the next `size` - 2 triangles of the soup.
rework_t rework_of(arena_t *arena, const document_t *document, const gathered_t *gathered);

// The faces on one node's spans, as a mesh for that node. It has no primitives if nothing is left.
mesh_t rework_mesh(arena_t *arena, const document_t *document, const gathered_t *gathered, const rework_t *rework,
                   int node);

// Gives each gathered node that is `chosen` (an entry a node; NULL for all) its new mesh, or none if nothing is left.
document_t *document_rework(arena_t *arena, const document_t *document, const gathered_t *gathered,
                            const rework_t *rework, const bool *chosen);

static inline spot_t spot_of_nearest(nearest_t nearest)
{
    return (spot_t){nearest.triangle, {nearest.shares[0], nearest.shares[1], nearest.shares[2]}};
}

static inline spot_t spot_at_corner(int corner)
{
    spot_t spot = {.triangle = corner / 3};
    spot.shares[corner % 3] = 1;
    return spot;
}
