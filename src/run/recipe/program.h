// A step that runs the user's own program.
#pragma once

#include "run/recipe/recipe.h"

// Gives the program the chain's document as a file, and the chain what it wrote, with the notes and history kept.
void program_step(chain_t *chain, const recipe_t *recipe, const recipe_step_t *step);
