// More material slots, each a copy of the material that its faces had, so that the look does not change.
#pragma once

#include "doc/document.h"

// Gives each part materials that no other has, if there is more than one object. The first to use one keeps it.
void give_parts_slots(arena_t *arena, document_t *document);

typedef enum { SLOTS_AUTO, SLOTS_BY_PIECE, SLOTS_BY_COLOR } slot_rule_t;

// Divides the faces of each material of each mesh. SLOTS_AUTO goes by piece where there are a few, else by colour.
// Returns how many slots were added.
int split_slots(arena_t *arena, document_t *document, slot_rule_t rule);
