// Sample creatures, rigged, for tests of the rigger.
#pragma once

#include "body/fit.h"
#include "samples/sample.h"
#include "trial.h"

typedef struct {
    sample_t sample;
    surface_t surface;
    fit_t fit;
} body_t;

// The samples' defaults, with fewer triangles.
sample_options_t quick_sample(void);

body_t body_of(arena_t *arena, sample_kind_t kind, sample_options_t shape, fit_options_t options);
body_t body_refitted(arena_t *arena, sample_t sample, fit_options_t options);

role_t role_called(const char *text);
const joint_t *joint_in(const skeleton_t *skeleton, const char *role); // fails the test if there is none

// The joints that deform, among those whose role begins with the text.
int count_bones(const skeleton_t *skeleton, const char *prefix);

// The share of a vertex's weight on joints whose role begins with the text.
float weight_on(const skeleton_t *skeleton, const weights_t *weights, int vertex, const char *prefix);
