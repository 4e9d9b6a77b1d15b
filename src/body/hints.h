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

typedef struct {
    bool plan_given;
    plan_t plan;
    vec3 up, forward; // unit, or zero
    LIST(hint_t) joints;
} hints_t;

// `path` is for messages.
hints_t hints_parse(arena_t *arena, const char *path, bytes_t text);

// A file that pins each bone and end marker of a named skeleton, one to a line.
const char *hints_print(arena_t *arena, const skeleton_t *skeleton);
