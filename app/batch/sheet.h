// The sheet of a batch's guesses, which the user corrects in a spreadsheet. Its last column repeats what was guessed,
// so a sheet says by itself which cells are the user's, however old it is.
#pragma once

#include "batch/task.h"

#define SHEET_NAME "batch.csv"

typedef struct {
    json_t *rows; // by id: the corrected values, by their names. NULL for none.
} sheet_t;

// Adds a file's rows over those that the sheet has. Fails with the row and the column.
void sheet_read(arena_t *arena, sheet_t *sheet, const char *path);

corrections_t sheet_corrections(const sheet_t *sheet, const char *id, corrections_t otherwise);

// With the corrections of `newer` where it has a job's row, else those that the job was run with.
void sheet_write(arena_t *arena, const char *path, queued_jobs_t jobs, const sheet_t *newer);

// What a person should know before using the job's result, or NULL if nothing.
const char *job_doubt(const queued_job_t *job);
