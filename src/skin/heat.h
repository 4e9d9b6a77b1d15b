// Bone heat (Baran and Popovic 2007): each site is warmed by its nearest bones, and the warmth spreads over the
// surface.
#pragma once

#include "skin/proxy.h"

typedef struct {
    float *shares;   // site x bone; each row sums to 1
    float *distance; // from each site to its nearest bone
    float *apparent; // the least `apparent_distance`
} heat_t;

// A bone that the surface faces towards lies outside the flesh, and counts as farther away.
static inline float apparent_distance(const site_t *site, const bone_t *bone)
{
    const vec3 offset = v3_sub(site->place, bone_nearest(bone, site->place));
    const float distance = v3_length(offset) + 1e-4f;
    return distance / greater((1 + v3_dot(offset, site->normal) / distance) / 2, 0.05f);
}

heat_t heat_spread(arena_t *arena, const proxy_t *proxy, const bones_t *bones);
