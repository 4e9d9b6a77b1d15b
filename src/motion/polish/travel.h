// Root motion: takes ground travel and yaw out of a motion, and puts them back.
#pragma once

#include "pose/course.h"

typedef struct {
    stead_t *steads; // one a frame
    pace_t pace;     // from the first to the last, on average
    bool steady;     // the steads keep to that pace
    bool moves;      // else the body only sways where it stands
} course_t;

// Where the body goes, without its sway, bob or tumbling, and at a bounded rate of turn. A loop's course is steady.
course_t course_of_motion(arena_t *arena, const puppet_t *puppet, const motion_t *motion, bool loop);
course_t course_of_pace(arena_t *arena, const motion_t *motion, pace_t pace);

// What carries the body along this course of its own: the root, the hips, or nothing.
travel_t motion_travel(const puppet_t *puppet, const motion_t *motion, const course_t *course);

// Leaves the motion in place at the origin, with its root at rest. Its feet then move against the course's pace.
void motion_remove_course(const puppet_t *puppet, motion_t *motion, const course_t *course);

// Takes a motion in place along a course. The puppet's root, if it has one, gets the course and nothing else.
void motion_add_course(const puppet_t *puppet, motion_t *motion, const course_t *course);

// A document whose rig has a root for that: the same one if it has. Nodes keep their indices, and clips play as they
// did. Recover the rig and make the puppet afresh from it.
const document_t *document_with_root(arena_t *arena, const document_t *document, const known_rig_t *rig);
