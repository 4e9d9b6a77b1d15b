// A symmetric object is halved, remeshed and mirrored, so that its two sides match exactly.
#pragma once

#include "surface/retopo/net.h"

typedef struct {
    vec3 normal; // unit, towards the half that is kept
    float offset;
    const bool *halved; // for each object
} mirror_t;

static inline float mirror_height(const mirror_t *mirror, vec3 point)
{
    return v3_dot(point, mirror->normal) - mirror->offset;
}

static inline vec3 mirror_image(const mirror_t *mirror, vec3 point)
{
    return v3_step(point, mirror->normal, -2 * mirror_height(mirror, point));
}

// Finds the plane, which stands along `up`, and the objects that are their own images in it.
mirror_t mirror_find(arena_t *arena, const facets_t *facets, int object_count, vec3 up);

facets_t mirror_halve(arena_t *arena, const facets_t *facets, const mirror_t *mirror);

// Turns the borders that halving made into creases of their own kind.
void mirror_mark(net_t *net, const mirror_t *mirror);
