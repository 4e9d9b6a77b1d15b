// How a batch went: its sheet, its page of thumbnails, and the command's results.
#pragma once

#include "batch/sheet.h"

// For a batch that has only been started: writes the sheet with these corrections, and no page.
void summary_of_start(front_call_t *call, const char *results, queued_jobs_t jobs, const sheet_t *sheet);

// What the user has corrected in the sheet meanwhile stays there, for the next run.
void summary_of_end(front_call_t *call, const char *results, queued_jobs_t jobs);
