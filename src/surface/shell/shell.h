// Solids from surfaces: one closed shell, thickness for cloth, and a figure ready to print. Lengths are in metres.
#pragma once

#include "base/findings.h"
#include "doc/document.h"
#include "geom/wrap.h"

// Replaces the scene's objects by one mesh, as `wrap_soup` makes it. Looks, weights and morph targets follow.
document_t *document_watertight(arena_t *arena, const document_t *document, wrap_options_t options,
                                findings_t *findings);

// Gives each open sheet that shows both its sides a back and a rim, and counts them. A thickness of 0 suits the model.
document_t *document_solidify(arena_t *arena, const document_t *document, float thickness, int *sheet_count);

typedef struct {
    float height; // with the base; 0 keeps the size
    float wall;
    bool base;
} print_options_t;

// One shell in one piece, at its rest shape, with no rig or clips, standing on a printer's bed.
document_t *document_for_print(arena_t *arena, const document_t *document, print_options_t options,
                               findings_t *findings);

// Scaled about the origin, rig and clips included.
document_t *document_at_height(arena_t *arena, const document_t *document, float height);
