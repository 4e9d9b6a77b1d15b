// What calls have to say: findings, which gather from each call that is given the report, and the last run's results.
#pragma once

#include "sinew/context.h"

#include <stdbool.h>

typedef enum { SINEW_SEVERITY_INFO, SINEW_SEVERITY_WARNING, SINEW_SEVERITY_ERROR } sinew_severity;

typedef struct {
    const char *code; // stable, in snake_case
    sinew_severity severity;
    const char *message;
    const char *fix; // or NULL
    int count;       // how often it arose
} sinew_finding;

typedef struct sinew_report sinew_report;

SINEW_API sinew_status sinew_report_create(sinew_context *context, sinew_report **report);
SINEW_API void sinew_report_destroy(sinew_report *report);

// The texts below live as long as the report.
SINEW_API int sinew_report_finding_count(const sinew_report *report);
SINEW_API sinew_finding sinew_report_finding(const sinew_report *report, int index);

// One line on what the last run did, or "" if it failed.
SINEW_API const char *sinew_report_summary(const sinew_report *report);

// What the last run has for a person to read, such as a checklist; or "".
SINEW_API const char *sinew_report_text(const sinew_report *report);

// Whether the last run was done, but fell short of what an option such as `require` demanded.
SINEW_API bool sinew_report_gate_missed(const sinew_report *report);

// The path that `sinew_run_file` wrote, or NULL.
SINEW_API const char *sinew_report_output(const sinew_report *report);

// The object that `--json` prints: the stage's results, `output`, `files`, `dropped` and `findings`.
SINEW_API sinew_status sinew_report_json(sinew_report *report, const char **json);

// Adds the context's last error as a finding, whose code tells its status.
SINEW_API sinew_status sinew_report_add_error(sinew_report *report, sinew_status status);
