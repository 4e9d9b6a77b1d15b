// What the user reads on standard error: the progress bar, findings and errors.
#pragma once

#include "base/findings.h"
#include "sinew/report.h"

#include <stdbool.h>

#define PROGRESS_MARK "progress: "

typedef struct {
    bool terminal, colour;
    bool lines; // progress is printed as lines for a program to read: the mark, a percentage and the step
    bool bar_shown;
    int percent;
    char step[48];
} console_t;

console_t console_open(void);

// A `sinew_progress` whose user is the console. Draws a bar only on a terminal.
void console_progress(void *user, const char *step, double fraction);

void console_text(console_t *console, const char *text); // on standard output
void console_finding(console_t *console, finding_t finding);

// The output may be NULL.
void console_done(console_t *console, const char *output, const char *summary, bool in_full);
void console_error(console_t *console, const char *message);

// Keeps a window that would close until the user has read it.
void console_hold(void);
