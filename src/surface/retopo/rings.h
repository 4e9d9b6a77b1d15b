// Cuts closed loops into the working mesh, as creases. No later step can open a crease, so they cannot spiral.
#pragma once

#include "surface/retopo/guides.h"
#include "surface/retopo/net.h"

// `length` is the cage's usual edge.
void net_cut_rings(net_t *net, const guides_t *guides, float length);
