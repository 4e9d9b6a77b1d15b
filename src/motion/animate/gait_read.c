#include "motion/animate/gait.h"

static cycle_curve_t between_ends(cycle_curve_t inner, float first, float last)
{
    cycle_curve_t curve = {{first}, inner.count + 2};
    memcpy(curve.keys + 1, inner.keys, sizeof(float) * (size_t)inner.count);
    curve.keys[inner.count + 1] = last;
    return curve;
}

// A swing's keys lie between the foot's leaving and its landing, which the stance gives.
static footwork_t footwork_read(form_t form)
{
    form_allow(form, (const char *[]){"roll", "lift", "tilt", "curl", "lead", NULL});
    const cycle_curve_t roll = cycle_curve_read(form, "roll", 80, DEGREES);
    return (footwork_t){
        roll, between_ends(cycle_curve_read(form, "lift", 1, 1), 0, 0),
        between_ends(cycle_curve_read(form, "tilt", 150, DEGREES), curve_along(&roll, 1), curve_along(&roll, 0)),
        between_ends(cycle_curve_read(form, "curl", 120, DEGREES), 0, 0), (float)form_number(form, "lead", 0, 1, 0.5)};
}

static void footfalls_read(form_t list, gait_t *gait)
{
    gait->footfall_count = form_count(list, MOST_FOOTFALLS);
    if (!gait->footfall_count)
        form_fail(list, "a gait needs a [left, right] for each pair of legs, such as [[0, 0.5]]");
    for (int i = 0; i < 2 * gait->footfall_count; i++) {
        const json_t *pair = json_at(list.json, i / 2);
        const double phase = json_number(json_at(pair, i % 2), NAN);
        if (json_count(pair) != 2 || !(phase >= 0 && phase <= 1))
            form_fail(form_item(list, i / 2), "expected two numbers from 0 to 1, such as [0, 0.5]");
        gait->footfalls[i / 2][i % 2] = (float)phase;
    }
}

gait_t gait_read(form_t variant)
{
    form_allow(variant, (const char *[]){VARIANT_KEYS, SWAY_KEYS, "froude", "stride", "period", "duty", "grip", "width",
                                         "crouch", "facing", "turn", "prone", "cycles", "footfalls", "feet",
                                         "front_feet", NULL});
    gait_t gait = {.froude = (float)form_number(variant, "froude", 0, 100, 0.25),
                   .stride = (float)form_number(variant, "stride", 0.05, 20, 1.5),
                   .period = (float)form_number(variant, "period", 0.1, 10, 0.6),
                   .duty = (float)form_number(variant, "duty", 0.1, 0.9, 0.6),
                   .grip = (float)form_number(variant, "grip", 0, 1, 1),
                   .width = (float)form_number(variant, "width", 0, 4, 1),
                   .crouch = (float)form_number(variant, "crouch", 0, 0.5, 0),
                   .facing = (float)form_number(variant, "facing", 0, 1, 0),
                   .turn = (float)form_number(variant, "turn", -720, 720, 0) * DEGREES,
                   .prone = (float)form_number(variant, "prone", -90, 90, 0) * DEGREES,
                   .cycles = form_whole(variant, "cycles", 1, 16, 1),
                   .hind = footwork_read(form_field(variant, "feet")),
                   .fore =
                       footwork_read(form_field(variant, json_has(variant.json, "front_feet") ? "front_feet" : "feet")),
                   .sway = sway_read(variant)};
    footfalls_read(form_field(variant, "footfalls"), &gait);
    return gait;
}
