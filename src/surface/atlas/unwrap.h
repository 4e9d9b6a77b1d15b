// A UV atlas for a whole scene: few charts, seams where they are least seen, even texel density and no overlap.
#pragma once

#include "base/findings.h"
#include "doc/document.h"

enum { USUAL_TEXTURE_SIDE = 1024 };

typedef struct {
    int side;    // of the texture that the atlas is for, in pixels; 0 for USUAL_TEXTURE_SIDE
    int padding; // the least gap between two charts, in those pixels; 0 for one that suits the side
} unwrap_options_t;

typedef struct {
    int charts;
    int padding;   // as it was left, in pixels
    float fill;    // the share of the square that charts cover
    float stretch; // Sander's L2 stretch, which is 1 where every length is kept up to one scale
    float density; // pixels a metre
} unwrap_figures_t;

// Replaces the first UV set of all that the scene shows, and drops its tangents. Faces stay whole. Materials are left
// as they are, so a textured model must then be baked from `document`. `figures` may be NULL.
document_t *document_unwrap(arena_t *arena, const document_t *document, const unwrap_options_t *options,
                            unwrap_figures_t *figures, findings_t *findings);
