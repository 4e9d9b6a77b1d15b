// Where calls leave their findings and results.
#pragma once

#include "base/findings.h"
#include "base/json.h"
#include "sinew/report.h"

typedef struct {
    const json_t *results;               // NULL unless the run succeeded
    const char *summary, *text, *output; // or NULL
    bool gate_missed;
} outcome_of_run_t;

struct sinew_report {
    arena_t *arena;
    findings_t findings;
    outcome_of_run_t last;
};

// `report`, or one that is thrown away with `scratch` if that is NULL.
sinew_report *report_or_spare(arena_t *scratch, sinew_report *report);

void report_set_run(sinew_report *report, outcome_of_run_t run); // copies it
void report_clear_run(sinew_report *report);                     // accepts NULL
