// Flaps wings: a stroke that runs out along each, a fold on the way up, and a body that rides the beat.
#include "motion/animate/sway.h"
#include "motion/polish/plant.h"

enum { FEWEST_FRAMES = 4 };
static const float MOST_SWEEP = 25 * DEGREES; // of a wing in flight, forward or back
static const float TILT = 18 * DEGREES;       // of the body, towards travel sideways or backwards
static const float CLEARANCE = 0.05f;         // in sizes, between the ground and the lowest wing tip
static const float HIND_WING_LAG = 0.12f;     // cycles

// Lengths are in wing spans.
typedef struct {
    float period; // seconds of a beat, for a span of a metre
    float stride; // covered in a beat
    int beats;    // in the clip, which the body's own curves take as one cycle
    float lean;   // radians from upright that the trunk is brought to, if it is steeper
    float lag;    // beats, from shoulder to tip
    float tuck;   // the share of their length that the legs are drawn up by
    float trail;  // radians from straight down that they point back
    cycle_curve_t flap, fold, twist, sweep;
    sway_t sway;
} flight_t;

static flight_t flight_read(form_t variant)
{
    form_allow(variant, (const char *[]){VARIANT_KEYS, SWAY_KEYS, "period", "stride", "beats", "lean", "wings", "tuck",
                                         "trail", NULL});
    const form_t wings = form_field(variant, "wings");
    form_allow(wings, (const char *[]){"flap", "fold", "twist", "sweep", "lag", NULL});
    return (flight_t){(float)form_number(variant, "period", 0.01, 10, 0.6),
                      (float)form_number(variant, "stride", 0, 100, 3),
                      form_whole(variant, "beats", 1, 64, 1),
                      (float)form_number(variant, "lean", 0, 90, 80) * DEGREES,
                      (float)form_number(wings, "lag", 0, 1, 0.15),
                      (float)form_number(variant, "tuck", 0, 0.8, 0.3),
                      (float)form_number(variant, "trail", -90, 120, 60) * DEGREES,
                      cycle_curve_read(wings, "flap", 90, DEGREES),
                      cycle_curve_read(wings, "fold", 120, DEGREES),
                      cycle_curve_read(wings, "twist", 90, DEGREES),
                      cycle_curve_read(wings, "sweep", 90, DEGREES),
                      sway_read(variant)};
}

static void tuck_leg(const puppet_t *puppet, posture_t *posture, const puppet_limb_t *leg, const flight_t *flight)
{
    const vec3 hip = posture[leg->first].place, span = v3_sub(limb_grip(puppet, posture, leg), hip);
    const vec3 trailing = v3_unit(v3(v3_unit(span).x / 2, -cosf(flight->trail), -sinf(flight->trail)));
    posture_turn(puppet, posture, leg->first, quat_between(v3_unit(span), trailing));
    (void)limb_reach(puppet, posture, leg, v3_step(hip, trailing, (1 - flight->tuck) * v3_length(span)));
    if (leg->flat)
        posture_turn(puppet, posture, leg->end, attitude(PI / 4, 0, 0));
}

// The body at its angle of flight, with the head and the tail as level as they were, wings out and legs drawn up.
static const posture_t *gliding(arena_t *arena, const performer_t *performer, const flight_t *flight, float droop)
{
    const puppet_t *puppet = &performer->puppet;
    posture_t *posture = COPY(arena, posture_t, performer->spread, puppet->bone_count);
    const vec3 trunk = v3_sub(bone_tip(puppet, posture, puppet->chest), posture[puppet->pelvis].place);
    const float pitch = clamp(flight->lean - atan2f(trunk.z, trunk.y), 0, flight->lean);
    carry_trunk(puppet, performer->spread, posture,
                (carriage_t){attitude(pitch, 0, 0), attitude(pitch, 0, 0), attitude(pitch / 4 + droop, 0, 0), 0});
    const int tail = puppet_bone(puppet, (role_t){.part = PART_TAIL});
    const float rise = tail >= 0 ? v3_toward(posture[tail].place, bone_tip(puppet, posture, tail)).y : 0;
    if (rise > 0)
        posture_turn(puppet, posture, tail, attitude(-lesser(asinf(lesser(rise, 1)), pitch), 0, 0));
    for (int i = 0; i < puppet->limbs.count; i++) {
        const puppet_limb_t *limb = &puppet->limbs.items[i];
        if (limb_part(puppet, limb) == PART_WING)
            lay_wing_level(puppet, posture, limb, MOST_SWEEP);
        else if (limb_part(puppet, limb) == PART_LEG)
            tuck_leg(puppet, posture, limb, flight);
    }
    return posture;
}

static float wing_span(const puppet_t *puppet, const posture_t *posture)
{
    float half = puppet->size / 4;
    for (int p = 0; p < puppet->outline.count; p++)
        half = greater(half, fabsf(outline_point(puppet, posture, p).x - posture[puppet->pelvis].place.x));
    return 2 * half;
}

// A wing folds as a Z: the arm goes back, the forearm forward and the hand back. `out` runs from shoulder to tip.
static float fold_share(float out)
{
    static const cycle_curve_t SHARES = {{0.4f, 0.3f, -0.1f, 0.6f, 1, 1.1f, 1.1f}, 7};
    return curve_along(&SHARES, out);
}

static void beat_wing(const puppet_t *puppet, const flight_t *flight, const puppet_limb_t *wing, float phase,
                      float energy, const posture_t *base, posture_t *posture)
{
    const float side = side_sign(puppet, wing->first);
    const int carrier = puppet->bones[wing->first].parent;
    const quat carried =
        carrier < 0 ? QUAT_IDENTITY : quat_multiply(posture[carrier].turn, quat_inverse(base[carrier].turn));
    phase -= HIND_WING_LAG * (float)puppet->bones[wing->first].role.pair;
    float reached = 0;
    for (int b = wing->first; b >= 0; b = puppet->bones[b].next) {
        const float length = v3_distance(puppet->bones[b].head, puppet->bones[b].tip);
        const float out = (reached + length / 2) / greater(wing->length, 1e-9f), late = phase - flight->lag * out;
        const float sweep = curve_round(&flight->sweep, phase) + fold_share(out) * curve_round(&flight->fold, phase);
        const quat shape = attitude(out * curve_round(&flight->twist, late), side * sweep, 0);
        const quat stroke = attitude(0, 0, side * curve_scaled(&flight->flap, late, energy * lerp(0.8f, 1.2f, out)));
        posture_set_turn(puppet, posture, b,
                         quat_multiply(quat_multiply(carried, stroke), quat_multiply(shape, base[b].turn)));
        reached += length;
    }
}

performance_t perform_flight(arena_t *arena, const performer_t *performer, const script_t *script,
                             const intent_t *intent)
{
    const puppet_t *puppet = &performer->puppet;
    const flight_t flight = flight_read(script->form);
    const posture_t *base = gliding(arena, performer, &flight, intent->mood.droop);
    const float span = wing_span(puppet, base), usual_period = flight.period * sqrtf(span) / intent->mood.tempo;
    const float usual_speed = flight.stride * span / usual_period * lerp(0.4f, 1, greater(cosf(intent->heading), 0));
    const float speed = intent->speed > 0 ? intent->speed : usual_speed;
    const float haste = usual_speed > 0 ? clamp(powf(speed / usual_speed, 0.3f), 0.9f, 1.6f) : 1;
    const float frames = greater(roundf(usual_period / haste * intent->rate), FEWEST_FRAMES) * (float)flight.beats;

    performance_t performance = performance_begin(arena, performer, script, intent, frames / intent->rate);
    performance.contacts.pace = pace_of_intent(intent, &performance.motion, speed, intent->turn);
    performance.cyclic = true;
    manner_t manner = {intent->mood, span, .along = 1};
    manner_steer(&manner, performance.contacts.pace);
    const quat tilt = attitude(TILT * lesser(cosf(intent->heading), 0), 0, -TILT * sinf(intent->heading));
    const float energy = clamp(sqrtf(intent->mood.energy), 0.6f, 1.2f);
    float lowest = INFINITY;
    for (int f = 0; f < performance.motion.frame_count; f++) {
        posture_t *posture = motion_frame(&performance.motion, f);
        const float phase = fmodf((float)f, frames) / frames;
        memcpy(posture, base, sizeof *base * (size_t)puppet->bone_count);
        sway_body(puppet, &flight.sway, &manner, phase, base, posture);
        for (int i = 0; i < puppet->limbs.count; i++)
            if (limb_part(puppet, &puppet->limbs.items[i]) == PART_WING)
                beat_wing(puppet, &flight, &puppet->limbs.items[i], phase * (float)flight.beats, energy, base, posture);
        posture_turn(puppet, posture, puppet->pelvis, tilt);
        lowest = lesser(lowest, posture_lowest(puppet, posture));
    }
    motion_raise(puppet, &performance.motion, greater(CLEARANCE * puppet->size - lowest, 0));
    return performance;
}
