// The values that a caller has set for one command. A name has one meaning in all stages, so each stage that the
// command runs takes the values that it has an option for.
#pragma once

#include "run/registry.h"

typedef struct {
    const option_t *option; // of the first stage that has this name
    texts_t texts;          // at least one
    bool implied;           // by a target
    bool unremarked;        // if no stage takes it
    bool taken;             // by a stage of the run
} wish_t;
typedef LIST(wish_t) wishes_given_t;

struct sinew_options {
    arena_t *arena;
    const stage_t *stage;
    wishes_given_t wishes;
    common_settings_t common;
};

// Or NULL.
wish_t *wish_named(const wishes_given_t *wishes, const char *name);

// The last text of a wish; NULL for none, or for a flag that is off.
const char *wish_text(const wish_t *wish);

// Checks the value and copies it. A flag's may be NULL.
wish_t *wish_add(arena_t *arena, wishes_given_t *wishes, const option_t *option, const char *value);

// Fails if options were set that exclude each other, or one without another that it requires.
void options_check(const sinew_options *options);

// The defaults, for NULL.
read_options_t options_for_reading(const sinew_options *options);
