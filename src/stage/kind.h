// The --kind option, which every stage that treats characters, mechanisms and props differently shares.
#pragma once

#include "stage/stage.h"
#include "surface/kind.h"

// The row of a stage's table of options, for settings that have an `int kind`: the `choice` of `document_kind`.
// clang-format off
#define KIND_OPTION(settings)                                                                                          \
    {{"kind", SINEW_OPTION_CHOICE, "KIND", "What the model is, if it is guessed wrongly: a thing that bends, one "     \
      "with rigid parts that move, or one that stands still.", .preset = "auto", .choices = kind_choices},             \
     .field = offsetof(settings, kind)}
// clang-format on
