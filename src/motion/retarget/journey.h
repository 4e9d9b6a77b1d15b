// What becomes of a retargeted clip's travel.
#pragma once

#include "measure/contacts.h"

// Brings a take that starts somewhere on the studio's floor to the origin, facing forward. One that starts about there
// is left alone.
void journey_start_at_origin(arena_t *arena, const puppet_t *puppet, motion_t *motion, bool loop);

// Steady locomotion ends up in place, and other travel stays on the hips; or all of it goes where `wanted` says. Sets
// the pace of the contacts, and the travel and pace of the terms.
void journey_settle(arena_t *arena, const puppet_t *puppet, motion_t *motion, contacts_t *contacts, travel_t wanted,
                    clip_terms_t *terms);
