// --picture: a small drawing of what a command made.
#pragma once

#include "arguments.h"

// Fails before the work is done, if the picture plainly cannot be written.
void thumbnail_require_possible(arena_t *arena, const invocation_t *invocation);

// Of the output, or else of the model, since a command may write nothing that Sinew reads. What cannot be drawn gets no
// picture.
void thumbnail_draw(arena_t *arena, const invocation_t *invocation, const char *output);
