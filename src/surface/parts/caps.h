// Closes the holes that cutting a surface into parts leaves.
#pragma once

#include "doc/rework.h"
#include "surface/parts/partition.h"

// Appends triangles to the rework, each with the look of one spot on its rim: the triangle of its corners' origin,
// whose part it belongs to. Openings that the model had are left. Returns how many holes were closed.
int cap_cuts(arena_t *arena, const partition_t *partition, rework_t *rework);
