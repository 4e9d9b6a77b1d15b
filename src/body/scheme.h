// Conventions for skeletons, as data: what each calls a role, which joints it has, and how their axes lie. The built-in
// ones are the files in data/names/, and docs/skeletons.md gives their format.
#pragma once

#include "base/bytes.h"
#include "body/skeleton.h"
#include "math/quat.h"

extern const char *const names_choices[]; // "auto", each built-in convention, then NULL

typedef struct {
    const char *role; // a pattern: see `role_matches`
    const char *name; // with fields in braces: see body/naming.c
} name_rule_t;

typedef struct {
    const char *role;
    quat frame; // in a T pose that faces +Z
} frame_rule_t;

// A weightless joint with no role, such as an IK goal. All three are joints' names.
typedef struct {
    const char *name, *parent;
    const char *follows; // the joint whose place and frame it has
} follower_t;

typedef enum {
    FRAMES_BONE,       // +Y along each bone
    FRAMES_LEVEL_HEAD, // likewise, but see `orient_joints`
    FRAMES_STANCE,     // likewise, but see `square_frames`
    FRAMES_BODY,       // the body's left, up and forward on every joint
} joint_axes_t;

typedef enum { TWISTS_NONE, TWISTS_SINGLE, TWISTS_CHAINS, TWISTS_PAIRS } twists_t; // see `add_twist_joints`

typedef enum {
    NEEDS_ROOT,
    NEEDS_ROOT_LINK,   // a joint between the root and the pelvis
    NEEDS_PELVIS_LINK, // the legs hang from a joint of their own
    NEEDS_METACARPALS,
    NEEDS_CLAVICLES,
    NEEDS_TOES,
    NEEDS_COUNT,
} need_t;

// Of several rules that match a role, the last is used.
typedef struct {
    LIST(name_rule_t) names; // the first matches all
    LIST(frame_rule_t) frames;
    LIST(const char *) without; // patterns of the roles that it has no place for
    LIST(follower_t) followers;
    bool needs[NEEDS_COUNT];
    bool as_biped; // other plans' limbs take the names of the nearest human ones
    joint_axes_t axes;
    twists_t twists;
    int spine_joints, neck_joints; // 0 for any number
} scheme_t;

typedef struct {
    scheme_t schemes[PLAN_COUNT];
} convention_t;

// `name` is one of `names_choices`.
const convention_t *convention_builtin(arena_t *arena, const char *name);

// `path` is for messages.
const convention_t *convention_parse(arena_t *arena, const char *path, bytes_t text);

// In a pattern `*` stands for a word or a number. One that starts with a dot need match only the end of the role's
// text, and `*` alone matches all.
bool role_matches(role_t role, const char *pattern);

bool scheme_lacks(const scheme_t *scheme, role_t role);
