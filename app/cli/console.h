// What the user reads on standard error: the progress bar, findings and errors.
#pragma once

#include "sinew/report.h"

#include <stdbool.h>

typedef struct {
    bool terminal, colour;
    bool bar_shown;
    int percent;
    char step[48];
} console_t;

console_t console_open(void);

// A `sinew_progress` whose user is the console. Draws only on a terminal.
void console_progress(void *user, const char *step, double fraction);

void console_text(console_t *console, const char *text); // on standard output
void console_findings(console_t *console, const sinew_report *report);
void console_done(console_t *console, const sinew_report *report);
void console_error(console_t *console, const char *message);
