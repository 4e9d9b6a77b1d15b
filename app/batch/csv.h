// Tables as spreadsheets read and save them, in UTF-8.
#pragma once

#include "base/buffer.h"
#include "front/front.h"

typedef LIST(words_t) rows_t;

// Empty lines are rows too, so that a row's place is its number in the spreadsheet. Fails with the path and the row.
rows_t csv_read(arena_t *arena, const char *path, bytes_t text, char delimiter);

// A cell that a spreadsheet would take for a formula gets an apostrophe, which reading takes off. NULL is empty.
void csv_add_row(buffer_t *text, const char *const *cells, int count);
