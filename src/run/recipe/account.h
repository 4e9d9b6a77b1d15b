// What `make` and `run` report.
#pragma once

#include "run/recipe/readback.h"
#include "run/recipe/steps.h"

// What came of a recipe.
typedef struct {
    const document_t *document;
    readback_t readback;
    bool gate_missed, is_draft;
} dish_t;

// Has the results, the summary, the gate and, in a dry run, the text.
job_t account_of(const cooking_t *cooking, const dish_t *dish);
