// Scripts that teach a shell the commands, their options and the options' choices.
#pragma once

#include "base/arena.h"

// On standard output. Fails unless the shell is bash, zsh or fish.
void print_completion(arena_t *arena, const char *shell);
