// Keeps planted feet and hands where they landed, and the body out of the ground, which is at height 0.
#pragma once

#include "measure/contacts.h"

// Soles keep their roll from heel to toe, and a deliberate pivot. The body sinks where a leg would fall short. A loop
// must be closed first, and stays so. With no spans, this only keeps the body out of the ground.
void plant(arena_t *arena, const puppet_t *puppet, motion_t *motion, const contacts_t *contacts);

// Moves the pelvis, and all that it carries, up in every frame.
void motion_raise(const puppet_t *puppet, motion_t *motion, float height);

// Brings a standing body's weight over its feet, if a lean will do that. Plant it afterwards.
void motion_balance(arena_t *arena, const puppet_t *puppet, motion_t *motion, const contacts_t *contacts);
