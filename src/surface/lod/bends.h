// Poses that try a mesh: every joint is bent and every morph target is in play.
#pragma once

#include "body/recover.h"
#include "pose/pose.h"

enum { GUIDING_BENDS = 2 };

typedef struct {
    pose_t guiding[GUIDING_BENDS]; // what the reduction looks at
    pose_t trial;                  // another, in which its result is measured
    bool deforms;                  // false if there is neither a rig nor a morph target
} bends_t;

bends_t bends_of(arena_t *arena, const document_t *document, const known_rig_t *rig);

// A point for each of the gathered soup's.
vec3 *points_in_pose(arena_t *arena, const document_t *document, const gathered_t *gathered, const pose_t *pose);
