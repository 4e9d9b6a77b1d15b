// Rays against a set of triangles, through Embree.
#pragma once

#include "base/arena.h"
#include "geom/soup.h"

typedef struct rays rays_t;

typedef struct {
    int triangle;    // -1 for a miss
    float shares[3]; // of its corners, summing to 1
    float distance;  // in lengths of the direction
    bool from_behind;
} hit_t;

// Copies the soup. No ray slips between two triangles that share an edge.
const rays_t *rays_build(arena_t *arena, const soup_t *soup);

// Both may be called from any thread, and meet only what lies between `start` and `end` along the ray.
hit_t rays_cast(const rays_t *rays, vec3 from, vec3 direction, float start, float end);
bool rays_blocked(const rays_t *rays, vec3 from, vec3 direction, float start, float end);

// One of `count` unit directions that cover the sphere evenly.
vec3 sphere_direction(int index, int count);
