// A review as it is handed on: results, the release record and the page.
#pragma once

#include "report/review/compare.h"

// Which file was reviewed, how, and by whom. Any text may be NULL.
typedef struct {
    const char *file, *hash;
    const char *revision, *reviewer;
    const json_t *settings;
} release_t;

// Sets `status`, `advice`, `kind`, `plan`, `concerns`, `differences` and the review's figures. `comparison` may be
// NULL, here and below.
void review_to_json(arena_t *arena, json_t *object, const review_t *review, const comparison_t *comparison);

bytes_t review_record(arena_t *arena, const review_t *review, const release_t *release);
bytes_t review_page(arena_t *arena, const review_t *review, const comparison_t *comparison, const release_t *release);

// "12 poses and 3 clips tried; 2 concerns"
const char *review_tally(arena_t *arena, const review_t *review);
