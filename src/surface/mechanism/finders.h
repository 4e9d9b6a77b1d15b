// Each finder adds the parts of one kind, from what earlier ones have left to the body.
#pragma once

#include "surface/mechanism/caps.h"
#include "surface/mechanism/shapes.h"

void find_wheels(assembly_t *assembly);
void find_rotors(assembly_t *assembly, const cells_t *cells);
void find_turrets(assembly_t *assembly, const cells_t *cells);
void find_cannon(assembly_t *assembly);
void find_flaps(assembly_t *assembly);
void find_lids(assembly_t *assembly);
void find_doors(assembly_t *assembly); // and drawers
void find_doorway(assembly_t *assembly, const cells_t *cells);
void find_pistons(assembly_t *assembly);

// These come last, and overrule what was found.
void heed_objects(assembly_t *assembly, const mechanism_hints_t *hints);
void heed_seeds(assembly_t *assembly, const mechanism_hints_t *hints);

// The likeliest joint for a piece that is known to move. Sets the part's pivot, and whichever of its type and axis
// are not known.
void guess_joint(const assembly_t *assembly, const piece_t *piece, moving_part_t *part, bool has_type, bool has_axis);

// Sets the range of each moving part, in the soup's space.
void sweep_parts(arena_t *arena, const soup_t *soup, mechanism_t *mechanism);
