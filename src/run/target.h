// Targets: files that give options the values that an engine wants. docs/engines.md has the format.
#pragma once

#include "base/form.h"
#include "run/chain.h"

// Adds what the target among the chain's wishes sets, if there is one, wherever the user has not.
void target_apply(chain_t *chain);

// Turns a JSON value into the texts of a wish. A path is taken from `folder`.
wish_t *wish_from_form(arena_t *arena, wishes_given_t *wishes, const option_t *option, form_t value,
                       const char *folder);
