// What a game needs to know of a clip besides its keys: the clip's contract. Times are seconds from its start.
#pragma once

#include "base/form.h"

// A footstep is an event named "footstep" on the foot's joint, which lasts for as long as the foot is planted. In a
// loop, one may last past the end and so into the start.
typedef struct {
    const char *name;
    float time, duration; // the duration is 0 for an instant
    const char *joint;    // a role, else a name; or NULL
} clip_event_t;

typedef struct {
    float start, end;
} clip_window_t;
typedef LIST(clip_window_t) clip_windows_t;

typedef enum { TRAVEL_UNKNOWN, TRAVEL_IN_PLACE, TRAVEL_ROOT, TRAVEL_HIPS } travel_t; // what carries the body along

typedef struct {
    bool loop; // the last frame repeats the first, but for travel
    travel_t travel;
    float speed;              // over the ground, in metres a second, whether or not the clip is in place
    float heading;            // of that travel, in degrees from forward towards the body's left
    float turn;               // degrees that the body turns to its left over the clip, likewise
    bool airborne;            // it flies or swims, so no foot is planted
    const char *state;        // of the game: "idle", "move", "attack", "hit", "defeat" and so on; or NULL
    const char *entry, *exit; // the poses that it starts and ends in, named by the clips that hold them; or NULL
    int priority;             // a clip may interrupt one with less
    clip_windows_t cancel, invulnerable;
    const char *striking_joint; // a role, else a name; or NULL
    float reach;                // of the strike, in metres over the ground from the body's origin
    LIST(clip_event_t) events;  // by time
} clip_terms_t;

// As extras.sinew and contract files hold them; docs/contracts.md has the keys.
void terms_print(arena_t *arena, const clip_terms_t *terms, json_t *object);

// `base` supplies what the form leaves out. Copies its texts. Keys that are not those of terms are the caller's to
// refuse.
clip_terms_t terms_parse(arena_t *arena, form_t form, clip_terms_t base);

#define TERMS_KEYS                                                                                                     \
    "loop", "root_motion", "speed", "heading", "turn", "airborne", "state", "entry", "exit", "priority", "cancel",     \
        "invulnerable", "striking_joint", "reach", "events"

// For the part from `start` to `end` of a clip that lasts `duration`. Events and windows are cut to it.
clip_terms_t terms_between(arena_t *arena, const clip_terms_t *terms, float duration, float start, float end);
