// Covers a solid with balls, deepest first, as Pinocchio does (Baran and Popovic 2007).
#pragma once

#include "body/limb_graph.h"

// Sets the graph's `count` and `owner`, and each node's centre and radius.
void pack_balls(arena_t *arena, const solid_t *solid, limb_graph_t *graph);
