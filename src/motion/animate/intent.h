// Reads what a game asks for: moods, directions and intent files. docs/animation.md has the format.
#pragma once

#include "motion/animate/performance.h"

#define FASTEST 1000.0      // metres a second
#define LONGEST_PHASE 60.0  // seconds
#define FURTHEST_TURN 720.0 // degrees
#define LOWEST_RATE 8.0     // frames a second
#define HIGHEST_RATE 240.0

typedef struct {
    intent_t intent;
    const char *clip; // the name of a clip file, or "move" for the body's own way of travelling
    form_t file;      // a clip file of the user's, which is taken instead; else absent
    bool optional;    // it is left out if the body cannot do it
} request_t;
typedef LIST(request_t) requests_t;

// Both fail at `place` for a word that they do not know. `own` is a user's table of moods, and may be absent.
mood_t mood_named(form_t place, const char *name, form_t own);
float heading_named(form_t place, const char *direction); // a word or a number of degrees; gives radians

// The name may end in a direction: "walk_left".
request_t request_named(arena_t *arena, const char *name, intent_t intent);

// `base` supplies what an entry leaves out.
requests_t requests_of_file(arena_t *arena, const char *path, bytes_t text, intent_t base);
