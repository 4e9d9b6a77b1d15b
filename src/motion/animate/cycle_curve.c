#include "motion/animate/cycle_curve.h"

#include "math/vec3.h"

cycle_curve_t cycle_curve_read(form_t form, const char *key, float most, float unit)
{
    const json_t *value = json_get(form.json, key);
    const bool is_list = json_kind(value) == JSON_ARRAY;
    const int room = MOST_CURVE_KEYS - 2; // a reader may add one at each end
    cycle_curve_t curve = {.count = is_list ? form_count(form_field(form, key), room) : value != NULL};
    for (int i = 0; i < curve.count; i++) {
        const double number = json_number(is_list ? json_at(value, i) : value, NAN);
        if (!(fabs(number) <= most))
            form_fail(form, "\"%s\" must be a number from %g to %g, or a list of such numbers", key, -most, most);
        curve.keys[i] = (float)number * unit;
    }
    return curve;
}

// Catmull and Rom's spline, between the middle two of four keys.
static float spline(const float *keys, float t)
{
    const float rise = keys[2] - keys[1], leaving = (keys[2] - keys[0]) / 2, arriving = (keys[3] - keys[1]) / 2;
    return keys[1] + t * (leaving + t * (3 * rise - 2 * leaving - arriving + t * (leaving + arriving - 2 * rise)));
}

float curve_round(const cycle_curve_t *curve, float phase)
{
    if (!curve->count)
        return 0;
    const float at = (phase - floorf(phase)) * (float)curve->count;
    float keys[4];
    for (int i = 0; i < 4; i++)
        keys[i] = curve->keys[((int)at + i - 1 + curve->count) % curve->count];
    return spline(keys, at - floorf(at));
}

float curve_along(const cycle_curve_t *curve, float share)
{
    if (!curve->count)
        return 0;
    const float at = clamp(share, 0, 1) * (float)(curve->count - 1);
    float keys[4];
    for (int i = 0; i < 4; i++)
        keys[i] = curve->keys[clamp_int((int)at + i - 1, 0, curve->count - 1)];
    const float value = spline(keys, at - floorf(at));
    return keys[1] == keys[2] ? keys[1] : value; // two equal keys are a hold
}

float curve_mean(const cycle_curve_t *curve)
{
    float mean = 0;
    for (int i = 0; i < curve->count; i++)
        mean += curve->keys[i] / (float)curve->count;
    return mean;
}

float curve_scaled(const cycle_curve_t *curve, float phase, float scale)
{
    return lerp(curve_mean(curve), curve_round(curve, phase), scale);
}
