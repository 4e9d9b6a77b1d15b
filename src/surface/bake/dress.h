// Puts baked textures on a model's materials.
#pragma once

#include "surface/bake/paint.h"

// `document` has the meshes of the painting's model, in their order, and may be edited. Sets which `maps` were made.
void dress_model(arena_t *arena, document_t *document, const painting_t *painting, const painted_t *painted,
                 bool maps[MAP_COUNT], findings_t *findings);
