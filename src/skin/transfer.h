// Copies weights from one mesh to another that lies near it, as clothes do on a body.
//
// After Abdrashitov, Raichstat, Monsen and Hill, "Robust Skin Weights Transfer via Weight Inpainting" (2023): weights
// are copied only where the closest point is near and faces the same way, and are filled in smoothly elsewhere.
#pragma once

#include "geom/surface.h"
#include "skin/weights.h"

typedef struct {
    weights_t weights; // a row for each point of the soup that the target was welded from
    float matched;     // the share of the target's points that were copied rather than filled in
} transfer_t;

// The source is in world space. Its triangles with an empty row are passed over; it fails if that leaves none.
transfer_t transfer_weights(arena_t *arena, const soup_t *source, const weights_t *source_weights, int joint_count,
                            const surface_t *target, int influences);
