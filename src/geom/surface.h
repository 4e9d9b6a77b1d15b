// The working copy that analysis runs on: welded, and scaled to a unit box around the origin.
#pragma once

#include "base/arena.h"
#include "geom/soup.h"

typedef struct {
    vec3 *points;
    int *corners; // three distinct points a triangle
    int point_count, triangle_count;
    int *point_of; // for each of the soup's points, the one that it was welded into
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
