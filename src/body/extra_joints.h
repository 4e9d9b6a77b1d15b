// Joints that serve the animator or the engine, and that no anatomy suggests.
#pragma once

#include "body/skeleton.h"
#include "geom/surface.h"

// Weightless, on the ground under the first joint.
void add_ground_root(arena_t *arena, skeleton_t *skeleton);

// On the upper and lower bone of each arm and leg: one, a third of the way from the end that rolls against its
// neighbour; or, with `chains`, one at the start of the bone and a second under that at its middle.
void add_twist_joints(arena_t *arena, skeleton_t *skeleton, bool chains);

// Weightless: in each palm, on top of the head, and on the back.
void add_sockets(arena_t *arena, skeleton_t *skeleton, const surface_t *surface);
