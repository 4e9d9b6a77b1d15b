// A quantity that a clip file gives as one number, or as a list of keys at even steps with a smooth line through them.
#pragma once

#include "base/form.h"

enum { MOST_CURVE_KEYS = 34 };

typedef struct {
    float keys[MOST_CURVE_KEYS];
    int count; // 0 for a curve that is zero throughout
} cycle_curve_t;

// Keys may lie up to `most` either side of zero, and are multiplied by `unit`.
cycle_curve_t cycle_curve_read(form_t form, const char *key, float most, float unit);

float curve_round(const cycle_curve_t *curve, float phase); // the first key comes again at each whole phase
float curve_along(const cycle_curve_t *curve, float share); // from the first key at 0 to the last at 1
float curve_mean(const cycle_curve_t *curve);

// `curve_round`, with its swing about its mean scaled.
float curve_scaled(const cycle_curve_t *curve, float phase, float scale);
