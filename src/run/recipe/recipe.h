// A recipe: a graph of steps, as its file gives it. docs/recipes.md has the format.
#pragma once

#include "base/form.h"
#include "run/chain.h"

enum { RECIPE_VERSION = 1, FROM_MODEL = -1 };

typedef struct {
    const char *name;
    const stage_t *stage;  // or NULL, and then it runs a program
    texts_t program;       // with its arguments
    texts_t reads;         // the files besides the model on which the program's result depends
    const char *extension; // of the files that the program reads and writes
    int from;              // the earlier step whose result it takes
    wishes_given_t wishes; // its own. One with no texts keeps the run's option of that name from the step.
    form_t when;           // see facts.h
    const char *why;       // or NULL
    const char *save;      // the ending of a further file for its result, or NULL
} recipe_step_t;

typedef struct {
    const char *path, *folder;
    const char *model;         // or NULL
    wishes_given_t wishes;     // for every step, where the user has not set them
    LIST(recipe_step_t) steps; // at least one
} recipe_t;

// Checks all of it. The value of a step's option that writes a file is an ending for the result's name.
recipe_t recipe_read(arena_t *arena, const char *path, bytes_t text);

// Whether the word is the step's name or its command's.
bool step_answers_to(const recipe_step_t *step, const char *word);

// Fails, with the nearest name, if no step answers to the word that this option was given.
void recipe_require_step(arena_t *arena, const recipe_t *recipe, const char *option, const char *word);
