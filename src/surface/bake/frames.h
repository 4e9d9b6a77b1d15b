// The normals and tangents that a normal map is read against.
#pragma once

#include "doc/gather.h"

// Normals, for a primitive that has none: smooth, but for edges whose faces' normals have a cosine under `crease`.
void primitive_add_normals(arena_t *arena, primitive_t *primitive, int target_count, float crease);

// MikkTSpace's tangents (Mikkelsen 2008) on the triangles as they are, for a primitive with normals and this UV set.
void primitive_add_tangents(arena_t *arena, primitive_t *primitive, int target_count, int uv_set);

// A scene's surface in world space.
typedef struct {
    const document_t *document;
    gathered_t gathered;
    int *spans;               // for each triangle
    vec3 *normals, *tangents; // for each point; zero where it has none
    float *signs;             // of its bitangent
    vec3 *facings;            // each triangle's unit normal
    float size;               // the longest side of its box
} framed_t;

framed_t framed_of(arena_t *arena, const document_t *document);

// As shaders have it: interpolated, and not made square again.
typedef struct {
    vec3 tangent, bitangent, normal;
} tangent_frame_t;

tangent_frame_t frame_at(const framed_t *framed, int triangle, const float shares[3]);

static inline vec3 blend_at(const soup_t *soup, const vec3 *values, int triangle, const float shares[3])
{
    const int *at = soup->corners + 3 * triangle;
    return v3_step(v3_step(v3_scale(values[at[0]], shares[0]), values[at[1]], shares[1]), values[at[2]], shares[2]);
}

// A triangle's normal, as long as twice its area.
static inline vec3 soup_cross(const soup_t *soup, int triangle)
{
    const int *at = soup->corners + 3 * triangle;
    return v3_cross(v3_sub(soup->points[at[1]], soup->points[at[0]]), v3_sub(soup->points[at[2]], soup->points[at[0]]));
}
