// Carries the cuts from the working surface back to the document.
#pragma once

#include "surface/limbs/hide.h"

// The hide was made from `gathered`. Objects that no cut touched are left as they are.
document_t *hide_store_faces(arena_t *arena, const document_t *document, const gathered_t *gathered,
                             const hide_t *hide);

// For the result of that, if the hide's weights were the document's.
document_t *hide_store_weights(arena_t *arena, const document_t *document, const hide_t *hide, findings_t *findings);
