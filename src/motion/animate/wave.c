// Swims and slithers by a wave that travels from head to tail. On land it is Hirose's serpenoid curve, timed so that
// each part of the body follows the one before it along one track.
#include "motion/animate/sway.h"

enum { FEWEST_FRAMES = 8, TRACK_SAMPLES = 32 };
static const float BONES_A_WAVE = 5;                   // with fewer, a wave is a zigzag
static const float FIN_LAG = 0.25f;                    // cycles, from a fin's root to its tip
static const float RAY_SPAN = 0.55f, RAY_FLATNESS = 3; // in lengths and heights: wider fins are swum with
static const float REARED = 0.07f;          // in lengths: a head that is higher over the pelvis is raised already
static const float MOST_ARC = 70 * DEGREES; // of a body that turns, from head to tail

typedef enum { PLANE_AUTO, PLANE_SIDEWAYS, PLANE_UPRIGHT } plane_t;

// Lengths are in those of the body.
typedef struct {
    cycle_curve_t swing; // radians either way from straight, from head to tail
    float waves;         // in the body's length
    float period;        // seconds, for a body a metre long
    float stride;        // covered in a cycle; 0 for a body that keeps to its track
    plane_t plane;
    float rear;            // radians that the front of the body is raised
    float roll;            // radians
    float fins, wing_fins; // radians that they beat, and where they are wide enough to swim with
    float turn;            // radians, unless the intent has its own
} wave_t;

static wave_t wave_read(form_t variant)
{
    form_allow(variant, (const char *[]){VARIANT_KEYS, "swing", "waves", "period", "stride", "plane", "rear", "roll",
                                         "fins", "wide_fins", "turn", NULL});
    return (wave_t){cycle_curve_read(variant, "swing", 100, DEGREES),
                    (float)form_number(variant, "waves", 0.1, 8, 1),
                    (float)form_number(variant, "period", 0.05, 20, 1),
                    (float)form_number(variant, "stride", 0, 10, 0),
                    (plane_t)form_choice(variant, "plane", (const char *[]){"auto", "sideways", "upright", NULL}, 0),
                    (float)form_number(variant, "rear", 0, 80, 0) * DEGREES,
                    (float)form_number(variant, "roll", 0, 45, 0) * DEGREES,
                    (float)form_number(variant, "fins", 0, 80, 0) * DEGREES,
                    (float)form_number(variant, "wide_fins", 0, 80, 0) * DEGREES,
                    (float)form_number(variant, "turn", -720, 720, 0) * DEGREES};
}

typedef struct {
    float *along; // for each bone of the trunk, where its middle lies, from 0 at the snout to 1; else -1
    int count;
    float length; // metres
    bool flukes;  // its tail is wider than it is tall
    bool is_ray, rears;
} backbone_t;

static void measure_along(const puppet_t *puppet, const posture_t *stand, const float *distances, backbone_t *backbone)
{
    float front = 0, back = 0;
    for (int b = 0; b < puppet->bone_count; b++)
        if (isfinite(distances[b])) {
            const float half = v3_distance(puppet->bones[b].head, puppet->bones[b].tip) / 2;
            front = greater(front, distances[b] + half);
            back = lesser(back, distances[b] - half);
            backbone->count++;
        }
    for (int b = 0; b < puppet->bone_count; b++)
        backbone->along[b] = isfinite(distances[b]) ? (front - distances[b]) / greater(front - back, 1e-9f) : -1;
    backbone->length = greater(backbone->length, front - back);
    const float height = puppet->head < 0 ? 0 : stand[puppet->head].place.y - stand[puppet->pelvis].place.y;
    backbone->rears = height > REARED * backbone->length;
}

static backbone_t backbone_of(arena_t *arena, const puppet_t *puppet, const posture_t *stand)
{
    float front = -INFINITY, back = INFINITY, half_span = 0, top = 0;
    for (int p = 0; p < puppet->outline.count; p++) {
        const vec3 point = outline_point(puppet, stand, p);
        front = greater(front, point.z), back = lesser(back, point.z);
        half_span = greater(half_span, fabsf(point.x)), top = greater(top, point.y);
    }
    backbone_t backbone = {NEW(arena, float, puppet->bone_count), .length = greater(front - back, puppet->size / 10)};
    vec3 low = v3(INFINITY, INFINITY, 0), high = v3(-INFINITY, -INFINITY, 0);
    for (int p = 0; p < puppet->outline.count; p++) {
        const vec3 point = outline_point(puppet, stand, p);
        if (point.z < back + backbone.length / 6)
            low = v3_min(low, point), high = v3_max(high, point);
    }
    backbone.flukes = high.x - low.x > high.y - low.y;
    backbone.is_ray = 2 * half_span > greater(RAY_SPAN * backbone.length, RAY_FLATNESS * top);
    measure_along(puppet, stand, backbone_distances(arena, puppet), &backbone);
    return backbone;
}

// The distance in a cycle of a body that keeps to its track: a wave's length, less what its bends take up.
static float track_stride(const wave_t *wave, float energy)
{
    float advance = 0;
    for (int i = 0; i < TRACK_SAMPLES; i++)
        advance += cosf(energy * curve_along(&wave->swing, 0.5f) * sinf(2 * PI * (float)i / TRACK_SAMPLES));
    return greater(advance / TRACK_SAMPLES, 0.1f) / wave->waves;
}

typedef struct {
    const performer_t *performer;
    wave_t wave;
    backbone_t backbone;
    float energy, arc;
} swimmer_t;

static void bend_backbone(const swimmer_t *swimmer, float phase, posture_t *posture)
{
    static const cycle_curve_t REARING = {{0, 0.5f, 1, 0.4f, 0, 0, 0, 0, 0, 0, 0, 0, 0}, 13}; // from head to tail
    const puppet_t *puppet = &swimmer->performer->puppet;
    const posture_t *stand = swimmer->performer->stand;
    const wave_t *wave = &swimmer->wave;
    const backbone_t *backbone = &swimmer->backbone;
    const bool upright =
        wave->plane == PLANE_AUTO ? backbone->flukes || backbone->is_ray : wave->plane == PLANE_UPRIGHT;
    const float energy = swimmer->energy * (backbone->is_ray && wave->wing_fins > 0 ? 0.5f : 1);
    for (int b = 0; b < puppet->bone_count; b++) {
        const float along = backbone->along[b], angle = 2 * PI * (phase - wave->waves * along);
        if (along < 0)
            continue;
        const float slope = v3_toward(stand[b].place, bone_tip(puppet, stand, b)).y;
        const float lying = backbone->rears ? greater(1 - 2 * fabsf(slope), 0.2f) : 1; // a raised front only sways
        const float swing = lying * energy * curve_along(&wave->swing, along) * sinf(angle);
        const float rear = b == puppet->head || backbone->rears ? 0 : wave->rear * curve_along(&REARING, along);
        const quat turn = attitude((upright ? swing : 0) - rear, (upright ? 0 : swing) + swimmer->arc * (0.5f - along),
                                   upright ? 0 : wave->roll * cosf(angle));
        posture_set_turn(puppet, posture, b, quat_multiply(turn, stand[b].turn));
    }
}

static void beat_fins(const swimmer_t *swimmer, float phase, posture_t *posture)
{
    const puppet_t *puppet = &swimmer->performer->puppet;
    for (int i = 0; i < puppet->limbs.count; i++) {
        const puppet_limb_t *fin = &puppet->limbs.items[i];
        const float beat = swimmer->backbone.is_ray ? swimmer->wave.wing_fins : swimmer->wave.fins;
        const float count = (float)chain_count(puppet, fin->first), share = swimmer->energy * beat / count;
        for (int b = fin->first; b >= 0; b = puppet->bones[b].next) {
            const role_t role = puppet->bones[b].role;
            const float angle = 2 * PI * (phase - FIN_LAG * ((float)role.index / count + (float)role.pair));
            posture_turn(puppet, posture, b,
                         attitude(share * cosf(angle) / 3, 0, side_sign(puppet, b) * share * sinf(angle)));
        }
    }
}

performance_t perform_wave(arena_t *arena, const performer_t *performer, const script_t *script, const intent_t *intent)
{
    const puppet_t *puppet = &performer->puppet;
    swimmer_t swimmer = {performer, wave_read(script->form), backbone_of(arena, puppet, performer->stand),
                         .energy = clamp(sqrtf(intent->mood.energy), 0.6f, 1.25f)};
    wave_t *wave = &swimmer.wave;
    wave->waves = lesser(wave->waves, greater((float)swimmer.backbone.count / BONES_A_WAVE, 0.7f));
    const float length = swimmer.backbone.length;
    const float stride = length * (wave->stride > 0 ? wave->stride : track_stride(wave, swimmer.energy));
    const float period = intent->speed > 0 ? stride / intent->speed : wave->period * sqrtf(length) / intent->mood.tempo;
    const float frames = greater(roundf(period * intent->rate), FEWEST_FRAMES);
    const float turn = intent->turn != 0 ? intent->turn : intent->heading < 0 ? -wave->turn : wave->turn;
    const float heading = wave->turn != 0 ? 0 : intent->heading,
                cycles = greater(ceilf(fabsf(turn) / (PI / 2) - 1e-3f), 1);
    const bool reversed = fabsf(heading) > PI / 2 + DEGREES;

    performance_t performance = performance_begin(arena, performer, script, intent, cycles * frames / intent->rate);
    const float speed = intent->speed > 0 ? intent->speed : stride * intent->rate / frames;
    performance.contacts.pace = pace_of_intent(&(intent_t){.heading = heading}, &performance.motion, speed, turn);
    performance.cyclic = performance.tail_driven = true;
    swimmer.arc = clamp((reversed ? -turn : turn) / cycles * length / stride, -MOST_ARC, MOST_ARC);
    const vec3 balance = posture_balance(puppet, performer->stand);
    for (int f = 0; f < performance.motion.frame_count; f++) {
        posture_t *posture = motion_frame(&performance.motion, f);
        const float phase = (reversed ? -1 : 1) * fmodf((float)f, frames) / frames;
        bend_backbone(&swimmer, phase, posture);
        beat_fins(&swimmer, phase, posture);
        // A wave drives a body only along itself, so the body points the way that it goes.
        posture_turn(puppet, posture, puppet->pelvis, attitude(0, reversed ? heading + PI : heading, 0));
        vec3 shift = v3_sub(balance, posture_balance(puppet, posture));
        shift.y = performance.terms.airborne ? shift.y : -posture_lowest(puppet, posture);
        posture_move(puppet, posture, puppet->pelvis, shift);
    }
    return performance;
}
