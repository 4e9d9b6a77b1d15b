// What a pose does to a skin, region by region.
#pragma once

#include "measure/regions.h"
#include "pose/posture.h"

typedef enum {
    STRAIN_VOLUME,   // the share of the region's volume that is lost
    STRAIN_PINCH,    // the share of its area that is crushed
    STRAIN_TEAR,     // the widest gap that opens at a seam, in sizes
    STRAIN_STRETCH,  // the share of its area that is drawn far out
    STRAIN_TEXTURE,  // the share of its area whose texture is smeared one way
    STRAIN_CROSSING, // the length of the lines where it newly passes through itself, in sizes
    STRAIN_DRAG,     // how far a stranger draws it out, in sizes
    STRAIN_KINDS,
} strain_kind_t;

typedef struct {
    float amount;
    int triangle; // the worst, if there is any amount
} strain_t;

typedef struct {
    strain_t (*of)[STRAIN_KINDS]; // for each bone, its region's
    uint8_t *kinds;               // for each triangle, a bit for each kind that it suffers
} strains_t;

// `points` are the soup's in that posture.
strains_t strains_of(arena_t *arena, const regions_t *regions, const posture_t *posture, const vec3 *points);
