// Where calls leave their findings and results.
#pragma once

#include "base/findings.h"
#include "base/json.h"
#include "sinew/report.h"

struct sinew_report {
    arena_t *arena;
    findings_t findings;
    const json_t *results; // NULL unless the last run succeeded
    const char *summary, *output;
};

// `report`, or one that is thrown away with `scratch` if that is NULL.
sinew_report *report_or_spare(arena_t *scratch, sinew_report *report);

// Copies its arguments. `output` may be NULL.
void report_set_run(sinew_report *report, const json_t *results, const char *summary, const char *output);
void report_clear_run(sinew_report *report); // accepts NULL
