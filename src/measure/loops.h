// Closed loops of edges round the joints that bend most. A limb creases cleanly only where it has them.
#pragma once

#include "body/skeleton.h"
#include "geom/surface.h"

typedef struct {
    int joint; // of the skeleton: a shoulder or hip if its role's index is 0, else an elbow or knee
    int loops;
} joint_loops_t;

typedef LIST(joint_loops_t) loop_counts_t;

// For the first two joints of each arm and leg. A loop runs straight on at every point and comes back to where it
// began, so a spiral or a zigzag is none, and it does not matter whether quads have been cut into triangles. Loops in
// layers of clothing at one place count once. The skeleton is in world space.
loop_counts_t count_joint_loops(arena_t *arena, const surface_t *surface, const skeleton_t *skeleton);
