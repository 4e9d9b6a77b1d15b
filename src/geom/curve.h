// A line through space, in straight steps.
#pragma once

#include "math/vec3.h"

enum { CURVE_POINTS = 168, MOST_PIECES = 8 };

typedef struct {
    vec3 points[CURVE_POINTS];
    int count;
} curve_t;

void curve_add(curve_t *curve, vec3 point); // a full curve moves its last point instead
float curve_length(const curve_t *curve);

// Places are given as fractions of the length, from 0 to 1.
vec3 curve_at(const curve_t *curve, float fraction);
float curve_fraction_near(const curve_t *curve, vec3 point);
curve_t curve_between(const curve_t *curve, float from, float to); // backwards if `to` is the lesser

void curve_smooth(curve_t *curve); // the ends stay

// The ends of `pieces` pieces of equal length: one point more than that.
curve_t curve_divided(const curve_t *curve, int pieces);

// The same, but the pieces meet at the curve's bends, where it has any. At most MOST_PIECES.
curve_t curve_jointed(const curve_t *curve, int pieces);
