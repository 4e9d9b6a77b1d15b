// The working copy that analysis runs on: welded, and scaled to a unit box around the origin.
#pragma once

#include "base/arena.h"
#include "geom/soup.h"

typedef struct {
    vec3 *points;
    int *corners; // three distinct points a triangle
    int point_count, triangle_count;
    int used_count; // the first so many points are the corners of the soup's triangles
    int *point_of;  // for each of the soup's points, the one that it was welded into
    int source_count;
    vec3 centre; // world = centre + point * size
    float size;  // the longest side of the soup's bounding box
} surface_t;

// Fails if the soup has no triangle with any area.
surface_t surface_weld(arena_t *arena, const soup_t *soup);

static inline vec3 surface_to_world(const surface_t *surface, vec3 point)
{
    return v3_step(surface->centre, point, surface->size);
}

static inline vec3 surface_from_world(const surface_t *surface, vec3 point)
{
    return v3_scale(v3_sub(point, surface->centre), 1 / surface->size);
}

// Of the same triangle, in `corners`.
static inline int next_corner(int corner)
{
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

static inline vec3 triangle_corner(const surface_t *surface, int triangle, int corner)
{
    return surface->points[surface->corners[3 * triangle + corner]];
}

// The triangle's normal, as long as its area.
static inline vec3 triangle_area(const surface_t *surface, int triangle)
{
    const vec3 a = triangle_corner(surface, triangle, 0);
    const vec3 b = triangle_corner(surface, triangle, 1);
    const vec3 c = triangle_corner(surface, triangle, 2);
    return v3_scale(v3_cross(v3_sub(b, a), v3_sub(c, a)), 0.5f);
}
