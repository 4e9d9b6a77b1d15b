// Brings a model's clips from the rig that it had to the one that replaces it.
#pragma once

#include "base/findings.h"
#include "doc/document.h"

// `after` is `before` with another rig on the same shape. Each new joint is turned so that its skin follows the old
// skin as nearly as it can, so the old rig needs no roles. Channels that outlived the old rig stay, as do terms.
void document_refit_clips(arena_t *arena, const document_t *before, document_t *after, findings_t *findings);
