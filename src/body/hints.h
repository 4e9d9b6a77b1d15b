// The hints file: joints that the user has placed. docs/controls.md gives the format.
#pragma once

#include "base/bytes.h"
#include "body/skeleton.h"

typedef struct {
    const char *joint; // a role or a name
    const char *place; // where it is written, for messages
    vec3 position;     // world space
    bool both_sides;
} hint_t;

// An eye or a mouth, on the skin.
typedef struct {
    bool given;
    vec3 position;       // of its middle, in world space
    float width, height; // 0 where not given
} feature_hint_t;

typedef struct {
    feature_hint_t left_eye, right_eye, mouth;
} face_hints_t;

typedef struct {
    bool plan_given;
    plan_t plan;
    vec3 up, forward; // unit, or zero
    LIST(hint_t) joints;
    face_hints_t face;
} hints_t;

// `path` is for messages.
hints_t hints_parse(arena_t *arena, const char *path, bytes_t text);

// A file that pins each bone and end marker of a named skeleton, one to a line.
const char *hints_print(arena_t *arena, const skeleton_t *skeleton);
