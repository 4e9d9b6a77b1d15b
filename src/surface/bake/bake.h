// Carries the look of one model over to the UVs of another in the same place.
#pragma once

#include "base/findings.h"
#include "doc/document.h"

typedef struct {
    int side;          // of the textures, in pixels; 0 for USUAL_TEXTURE_SIDE
    bool no_occlusion; // cast no ambient occlusion; a source's own map is still carried over
    bool same_shape;   // the model has the source's very faces, in their order: only its UVs differ
    bool lines_up;     // the model was made from the source, so is never refused for lying far from it
} bake_options_t;

typedef struct {
    bool maps[MAP_COUNT]; // which were made: what is the same everywhere becomes a factor instead
    float distance;       // from the model to its source, on average, in metres
    float missed;         // the share of the model's surface that has no source near it
} bake_figures_t;

// Whether anything that the scene shows has a texture or vertex colours, which new faces or UVs would spoil.
bool document_has_look(arena_t *arena, const document_t *document);
bool document_has_textures(arena_t *arena, const document_t *document); // which new UVs alone would spoil

// A side, from USUAL_TEXTURE_SIDE to 4096, that keeps the detail of the document's largest image.
int texture_side_for(const document_t *document);

// `model` has an atlas in its first UV set. Its material slots keep their names and share the new textures; it loses
// its vertex colours, and gets tangents for a normal map. Fails if `source` does not line up with it. `figures` may be
// NULL.
document_t *document_bake(arena_t *arena, const document_t *model, const document_t *source,
                          const bake_options_t *options, bake_figures_t *figures, findings_t *findings);
