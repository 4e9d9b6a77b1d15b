// The --names option, which every stage that names joints shares.
#pragma once

#include "body/scheme.h"
#include "stage/stage.h"

// The row of a stage's table of options, for settings that have a `const input_file_t *names`.
// clang-format off
#define NAMES_OPTION(settings)                                                                                         \
    {{"names", SINEW_OPTION_FILE, "SCHEME", "Whose joint names, required joints and joint frames to use: a built-in "  \
      "convention, or a JSON file of your own. auto is mixamo for a biped and plain for the rest.",                    \
      .choices = names_choices}, .field = offsetof(settings, names)}
// clang-format on

// NULL if the option was not given. Fails on a file that is not a convention.
const convention_t *names_convention(arena_t *arena, const input_file_t *names);
