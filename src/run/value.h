// An option's value, from text.
#pragma once

#include "stage/stage.h"

// Writes the field that stage.h gives for the option's type, which keeps pointers into `text` and `arena`. The field of
// a file to open is left alone. Fails, saying what the option takes, if the text is not such a value.
void value_store(arena_t *arena, const sinew_option_info *option, const char *text, void *field);

// Fails as `value_store` would.
void value_check(arena_t *arena, const sinew_option_info *option, const char *text);

// Whether the text of a file option stands for one of its choices rather than for a path.
bool value_is_choice(const sinew_option_info *option, const char *text);

// The index of the text among the option's choices.
int value_choice(arena_t *arena, const sinew_option_info *option, const char *text);
