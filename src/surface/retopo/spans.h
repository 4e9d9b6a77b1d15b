// How long the cage's edges should be at each knot: shorter on thin parts, at joints, and on hands and the face.
#pragma once

#include "surface/retopo/guides.h"
#include "surface/retopo/net.h"

// `length` is about the cage's usual edge.
void net_set_spans(net_t *net, const guides_t *guides, float length);

// Shortens spans until none is much longer than its neighbour's.
void net_grade_spans(net_t *net, float length);

// Evens the normals out, so that bumps that are smaller than a face do not turn the flow. Creases keep theirs.
void net_smooth_normals(net_t *net, int rounds);
