// Mends what the integrity checks find, other than self-intersections and thin parts.
#pragma once

#include "doc/document.h"

typedef enum {
    MEND_MERGE,        // counted in points
    MEND_DEGENERATE,   // triangles
    MEND_NON_MANIFOLD, // edges
    MEND_FLIPPED,      // triangles
    MEND_HOLES,
    MEND_INTERNAL, // pieces
    MEND_LOOSE,
    MEND_KINDS,
} mend_t;

typedef struct {
    float merge_distance; // metres; 0 closes only hairline cracks
    bool skipped[MEND_KINDS];
} repair_options_t;

typedef struct {
    document_t *document; // shares the meshes that needed nothing
    int mended[MEND_KINDS];
    int left[MEND_KINDS]; // of the kinds not skipped; zeros unless the mesh defeated it
    int openings, pieces; // that look deliberate, and were kept
} repaired_t;

repaired_t document_repair(arena_t *arena, const document_t *document, const repair_options_t *options);
