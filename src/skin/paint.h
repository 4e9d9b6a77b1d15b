// Painted weights. They are kept by place and by role, so they can be laid over any rig of the same mesh.
#pragma once

#include "base/bytes.h"
#include "body/skeleton.h"
#include "geom/soup.h"
#include "skin/blend.h"
#include "skin/weights.h"

typedef struct {
    vec3 position; // in world space
    blend_t blend; // of joints; never empty
    float depth;   // along the direction that the dabs are sorted in
    int order;     // in the file
} dab_t;

typedef struct {
    LIST(dab_t) dabs;
    const char *stranger; // a joint that the file names and the skeleton lacks, or NULL
} paint_t;

paint_t paint_read(arena_t *arena, const char *path, bytes_t text, const skeleton_t *skeleton);

// Gives each vertex that lies on a dab its weights; of two in one place, the later. `size` is the model's. Returns how
// many dabs lie on no vertex.
int paint_apply(arena_t *arena, const paint_t *paint, const soup_t *soup, float size, int influences,
                weights_t *weights);
