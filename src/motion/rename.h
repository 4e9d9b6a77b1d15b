// Brings an existing rig, ours or anyone's, to a naming convention.
#pragma once

#include "base/findings.h"
#include "body/recover.h"
#include "body/scheme.h"

// Renames the joints that have roles, adds those that the convention requires, and gives them its frames. With `root`,
// adds a ground root if there is none; with no `convention`, names and frames stay. Joints end with scale 1, identity
// above the root and exact inverse binds. Clips are carried along, so that every posed vertex stays where it was. No
// node is renumbered. Fails if the document has no rig.
document_t *document_rename_rig(arena_t *arena, const document_t *document, const known_rig_t *rig,
                                const convention_t *convention, bool root, findings_t *findings);
