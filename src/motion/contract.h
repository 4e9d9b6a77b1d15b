// Contracts: what a game relies on in a skeleton and its clips, as a file that people edit. docs/contracts.md has the
// format.
#pragma once

#include "base/findings.h"
#include "body/recover.h"
#include "doc/clip_names.h"

enum { CONTRACT_VERSION = 1 };

// The keys of "skeleton". The rig has joints.
void contract_put_skeleton(arena_t *arena, const document_t *document, const known_rig_t *rig, json_t *object);

// The whole file, with a line for each joint and event.
const char *contract_print(arena_t *arena, const document_t *document, const known_rig_t *rig);

// Checks every key, so that those who read it need not. `path` is for messages.
form_t contract_open(arena_t *arena, const char *path, bytes_t text);

// Gives the document the clips that the contract lists: cut to their ranges, renamed, and with their terms.
void contract_apply(arena_t *arena, document_t *document, form_t contract, findings_t *findings);

// Reports each way in which the document falls short of the contract, and returns how many there are.
int contract_check(arena_t *arena, const document_t *document, const known_rig_t *rig, form_t contract,
                   findings_t *findings);

// The most joints that move one vertex.
int most_influences(arena_t *arena, const document_t *document);
