// Joints that serve the animator or the engine, and that no anatomy suggests.
#pragma once

#include "body/scheme.h"
#include "geom/surface.h"

// Weightless, on the ground under the pelvis, unless there is one. With `link`, a second lies at the pelvis, above it.
void add_ground_root(arena_t *arena, skeleton_t *skeleton, bool link);

// On the upper and lower bone of each arm and leg, where they are missing. A single one lies a third of the way from
// the end that rolls against its neighbour, and a pair's second at two thirds. A chain has one at the start of the bone
// and a second under that at its middle.
void add_twist_joints(arena_t *arena, skeleton_t *skeleton, twists_t twists);

// To a skeleton that has names and frames. One that it has already only takes its leader's frame, and one whose parent
// or leader it lacks is left out.
void add_followers(arena_t *arena, skeleton_t *skeleton, const scheme_t *scheme);

// Weightless: in each palm, on top of the head, and on the back.
void add_sockets(arena_t *arena, skeleton_t *skeleton, const surface_t *surface);
