// The hints file: joints and parts that the user has placed. docs/controls.md and docs/parts.md give the format.
#pragma once

#include "base/bytes.h"
#include "body/skeleton.h"
#include "doc/part.h"

enum { HINTS_VERSION = 1 };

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

// With an object or a box it marks out a part; without, it corrects the one of that name. In world space.
typedef struct {
    const char *name, *place;
    const char *object, *parent, *new_name; // may be NULL
    vec3 low, high;                         // equal for a point on the part
    vec3 pivot, axis;                       // the axis is unit, or zero
    float range[2];
    move_t type;  // or MOVE_NONE
    bool dropped; // it is no part, and stays with its parent
    bool has_box, has_pivot, has_range;
} part_hint_t;

typedef struct {
    bool plan_given;
    plan_t plan;
    vec3 up, forward; // unit, or zero
    LIST(hint_t) joints;
    face_hints_t face;
    LIST(part_hint_t) parts;
} hints_t;

// `path` is for messages.
hints_t hints_parse(arena_t *arena, const char *path, bytes_t text);

// A file that pins each bone and end marker of a named skeleton, one to a line.
const char *hints_print(arena_t *arena, const skeleton_t *skeleton);
