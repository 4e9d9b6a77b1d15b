// Tells what each joint of anyone's rig is for: by names where they help, and by shape where they do not.
#pragma once

#include "base/findings.h"
#include "body/skeleton.h"
#include "doc/rig.h"

// A document's rig, understood. Joint j of `skeleton` is joint j of `found`, which has its node and its rotation.
typedef struct {
    found_skeleton_t found;
    skeleton_t skeleton; // with roles, tips, a plan, up, forward and ground; no joints if the document has no rig
    bool unsure;         // another plan or facing read nearly as well, or none did
} known_rig_t;

// Roles that the document has saved are taken as they are. A document of motion alone needs no mesh, and its nodes
// need no skin. A joint that serves nothing known, such as a control, has PART_NONE.
//
// Roles are unique, and follow the anatomy, while `parent` stays the file's. So the next bone of a chain need not be a
// child: a foot may hang from an IK goal or the root, a split bone's second half (USE_TWIST) lies between two bones,
// and spine[0] of a beast or a snake may lie under its chest or its head. Find joints by role (body/bearings.h). A
// chain's indices run from 0 with no gaps, but it may be short, the two sides may differ, and any role may be missing.
// A rig that is no creature's gets PLAN_CHAIN.
known_rig_t recover_rig(arena_t *arena, const document_t *document);

// Warns if the rig is `unsure`.
void report_unsure_roles(const known_rig_t *rig, findings_t *findings);

// Saves the roles and the plan in the document that the rig was recovered from, or in one derived from it.
void document_keep_roles(arena_t *arena, document_t *document, const known_rig_t *rig);
