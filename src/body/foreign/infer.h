// Works out the roles of a rig that has none saved.
#pragma once

#include "body/skeleton.h"
#include "doc/rig.h"

// Sets the skeleton's roles, plan, up and forward, and which joints deform. Its joints are those of `found`. The soup
// may be empty. Returns whether one reading was clearly the best.
bool infer_roles(arena_t *scratch, const document_t *document, const found_skeleton_t *found, const soup_t *soup,
                 rig_weights_t weights, skeleton_t *skeleton);
