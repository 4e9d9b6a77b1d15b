// What differs between two versions of a model.
#pragma once

#include "report/review/review.h"

typedef struct {
    const char *subject; // "names", "hierarchy", "scale", "mesh", "clips", "events" or "posed_vertices"
    const char *message;
} difference_t;

typedef struct {
    const review_t *other;
    LIST(difference_t) differences;
    float *distances; // for each trial, the furthest that a vertex lies from the other's, in metres; or -1
} comparison_t;

comparison_t reviews_compare(arena_t *arena, const review_t *review, const review_t *other);

// The other's trial of the same kind and name, or NULL.
const trial_t *trial_in(const review_t *other, const trial_t *trial);
