// Finds clip files, and the variant in one that suits a body.
#pragma once

#include "motion/animate/performance.h"

typedef LIST(const char *) clip_file_names_t;
clip_file_names_t clip_file_names(arena_t *arena); // of those that are built in, sorted

bytes_t clip_file_text(const char *name);                   // of one that is built in; empty if there is none
form_t clip_file_builtin(arena_t *arena, const char *name); // absent if there is none
form_t clip_file_open(arena_t *arena, const char *path, bytes_t text);
form_t clip_file_checked(form_t file); // for one that lies inside another file

// Who is to perform.
typedef struct {
    const char *plan;             // its name, or "mechanical" or "static"
    const performer_t *performer; // NULL for a model with no rig
} cast_t;

// False if no variant suits. Where the intent has a speed, a variant suits only from its "slowest" to its "fastest"
// Froude number. Failing all, the built-in file that "faster" names takes over, or else the last that suits the body.
bool script_choose(arena_t *arena, form_t file, const cast_t *cast, const intent_t *intent, script_t *script);
