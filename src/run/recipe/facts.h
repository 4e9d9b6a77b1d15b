// What a recipe's conditions may ask. A step's "when" is an object whose entries must all hold, or a list of those, of
// which one must.
#pragma once

#include "report/checklist.h"
#include "run/recipe/recipe.h"

// Facts are those of the model as it came, so that a dry run can tell every step. They are found when first asked for.
typedef struct {
    const chain_t *start;
    const checklist_t *checklist; // NULL until then
    texts_t ran;                  // the steps that were not skipped
} facts_t;

const checklist_t *facts_checklist(facts_t *facts);

// `earlier` has the names of the steps before this one, and ends with NULL.
void conditions_check(form_t when, const char *const *earlier);

// NULL if they hold, else what stands against them: "it has a rig". `plan` is that of the step's input, or NULL.
const char *conditions_objection(facts_t *facts, form_t when, const char *plan);
