#include "io/fbx/read_curves.h"

enum {
    KEY_CONSTANT = 0x2,
    KEY_CUBIC = 0x8,
    KEY_CONSTANT_NEXT = 0x100,
    KEY_TCB = 0x200,
    KEY_USER = 0x400,
    KEY_CLAMPED = 0x1000,          // level beside a key of the same value
    KEY_TIME_INDEPENDENT = 0x2000, // its slope is that of the line through its neighbours
    KEY_PROGRESSIVE = 0x4000,      // never overshoots them
    KEY_WEIGHTED_OUT = 0x1000000,
    KEY_WEIGHTED_NEXT_IN = 0x2000000,
};
enum { FULL_REACH = 9999, BISECTIONS = 24 };
static const float PLAIN_REACH = 1.0f / 3;

// What a run of keys shares. The numbers are the slope out, the next key's slope in, and the two reaches, packed; or
// else tension, continuity and bias.
typedef struct {
    uint32_t flags;
    union {
        float numbers[4];
        uint32_t bits[4];
    };
} manner_t;

// Text files write the bits of each float as an integer.
static manner_t manner_at(fbx_array_t flags, fbx_array_t data, int index)
{
    manner_t manner = {.flags = index < flags.count ? (uint32_t)fbx_integer_at(flags, index) : 0};
    for (int i = 0; i < 4 && index < data.count / 4; i++)
        if (data.type == FBX_I64S || data.type == FBX_I32S)
            manner.bits[i] = (uint32_t)fbx_integer_at(data, 4 * index + i);
        else
            manner.numbers[i] = (float)fbx_number_at(data, 4 * index + i);
    return manner;
}

static float chord(const fbx_key_t *from, const fbx_key_t *to)
{
    return to->time > from->time ? (float)((to->value - from->value) / (to->time - from->time)) : 0;
}

// At an end of the curve, the key is its own neighbour.
static float automatic_slope(const fbx_key_t *before, const fbx_key_t *key, const fbx_key_t *after, uint32_t flags)
{
    const float in = chord(before, key), out = chord(key, after);
    float slope = chord(before, after);
    if (flags & KEY_CLAMPED && ((before != key && in == 0) || (after != key && out == 0)))
        return 0;
    if (!(flags & KEY_TIME_INDEPENDENT) && before != key && after != key)
        slope = (in + out) / 2;
    if (!(flags & KEY_PROGRESSIVE))
        return slope;
    const float most = lesser(fabsf(in) / key->reach_in, fabsf(out) / key->reach_out);
    return in * out > 0 ? clamp(slope, -most, most) : 0;
}

// Kochanek and Bartels, "Interpolating splines with local tension, continuity, and bias control", 1984.
static void set_tcb_slopes(const fbx_key_t *before, fbx_key_t *key, const fbx_key_t *after, const float *numbers)
{
    const float slack = 1 - numbers[0], continuity = numbers[1], bias = numbers[2];
    const float share = before == key || after == key ? slack : slack / 2;
    const float in = share * (1 + bias) * chord(before, key), out = share * (1 - bias) * chord(key, after);
    key->slope_in = (1 - continuity) * in + (1 + continuity) * out;
    key->slope_out = (1 + continuity) * in + (1 - continuity) * out;
}

static void shape_key(fbx_key_t *keys, int count, int k, manner_t manner)
{
    fbx_key_t *key = &keys[k], *before = k ? key - 1 : key, *after = k + 1 < count ? key + 1 : key;
    key->run = manner.flags & KEY_CUBIC ? RUN_CUBIC : RUN_LINEAR;
    if (manner.flags & KEY_CONSTANT)
        key->run = manner.flags & KEY_CONSTANT_NEXT ? RUN_HOLD_NEXT : RUN_HOLD;
    if (manner.flags & KEY_WEIGHTED_OUT)
        key->reach_out = lesser((float)(manner.bits[2] & 0xFFFFU) / FULL_REACH, 1);
    if (after != key) {
        after->slope_in = manner.numbers[1];
        if (manner.flags & KEY_WEIGHTED_NEXT_IN)
            after->reach_in = lesser((float)(manner.bits[2] >> 16U) / FULL_REACH, 1);
    }
    key->slope_out = manner.numbers[0];
    if (key->run != RUN_CUBIC || manner.flags & KEY_USER)
        return;
    if (manner.flags & KEY_TCB)
        set_tcb_slopes(before, key, after, manner.numbers);
    else
        key->slope_in = key->slope_out = automatic_slope(before, key, after, manner.flags);
}

fbx_curve_t fbx_curve_of(arena_t *arena, const fbx_reader_t *reader, const fbx_object_t *curve)
{
    const fbx_record_t *record = curve->record;
    const fbx_array_t times = fbx_array(record, "KeyTime"), values = fbx_array(record, "KeyValueFloat");
    const fbx_array_t flags = fbx_array(record, "KeyAttrFlags"), data = fbx_array(record, "KeyAttrDataFloat");
    const fbx_array_t uses = fbx_array(record, "KeyAttrRefCount");
    if (times.count != values.count)
        fail(arena_context(arena), FAILURE_INPUT, "animation curve %lld has %d times and %d values; " FBX_REMEDY,
             (long long)curve->id, times.count, values.count);
    reading_unpack(reader->reading, (size_t)times.count * sizeof(fbx_key_t));
    fbx_key_t *keys = NEW(arena, fbx_key_t, times.count);
    for (int k = 0; k < times.count; k++) {
        keys[k] = (fbx_key_t){fbx_number_at(times, k) / FBX_TICKS_PER_SECOND, (float)fbx_number_at(values, k),
                              .reach_in = PLAIN_REACH, .reach_out = PLAIN_REACH};
        if (!isfinite(keys[k].time + keys[k].value) || (k && keys[k].time < keys[k - 1].time))
            fail(arena_context(arena), FAILURE_INPUT,
                 "key %d of animation curve %lld is out of order or not a number; " FBX_REMEDY, k,
                 (long long)curve->id);
    }
    manner_t manner = {0};
    for (int64_t k = 0, left = 0, next = 0; k<times.count; k++, left -= left> 0) {
        for (; left <= 0 && next < uses.count; next++) {
            manner = manner_at(flags, data, (int)next);
            left = fbx_integer_at(uses, (int)next);
        }
        shape_key(keys, times.count, (int)k, manner);
    }
    if (fbx_integer(fbx_child(fbx_child(record, "Post-Extrapolation"), "Type"), 0, 'C') != 'C')
        fbx_drops(reader, "the repetition of curves past their last key; bake the animation before exporting");
    return (fbx_curve_t){keys, times.count};
}

static double bezier(double a, double b, double c, double d, double t)
{
    const double s = 1 - t;
    return s * s * (s * a + 3 * t * b) + t * t * (3 * s * c + t * d);
}

static float cubic_value(const fbx_key_t *from, const fbx_key_t *to, double fraction)
{
    const double span = to->time - from->time;
    double t = fraction;
    if (from->reach_out != PLAIN_REACH || to->reach_in != PLAIN_REACH) {
        t = 0.5;
        for (int i = 2; i < BISECTIONS; i++)
            t += ldexp(bezier(0, from->reach_out, 1 - to->reach_in, 1, t) < fraction ? 1 : -1, -i);
    }
    return (float)bezier(from->value, from->value + from->slope_out * from->reach_out * span,
                         to->value - to->slope_in * to->reach_in * span, to->value, t);
}

static float curve_value(fbx_curve_t curve, double time)
{
    int low = 0, high = curve.count;
    while (high - low > 1) {
        const int middle = low + (high - low) / 2;
        *(curve.keys[middle].time <= time ? &low : &high) = middle;
    }
    const fbx_key_t *from = &curve.keys[low], *to = from + 1;
    if (time <= from->time || high == curve.count || from->run == RUN_HOLD)
        return from->value;
    const double fraction = (time - from->time) / (to->time - from->time);
    if (from->run == RUN_CUBIC)
        return cubic_value(from, to, fraction);
    return from->run == RUN_HOLD_NEXT ? to->value : lerp(from->value, to->value, (float)fraction);
}

// From 0 to 1.
static float layer_weight(const fbx_layer_t *layer, double time)
{
    const fbx_track_t *track = layer->object->tracks;
    const bool keyed = track && track->driven == FBX_WEIGHT && track->curves[0].count;
    return clamp((keyed ? curve_value(track->curves[0], time) : layer->weight) / 100, 0, 1);
}

static float signed_power(float value, float power)
{
    return power == 1 ? value : copysignf(powf(fabsf(value), power), value);
}

static vec3 blend_track(const fbx_track_t *track, vec3 value, float weight, double time)
{
    for (int i = 0; i < 3; i++) {
        if (!track->curves[i].count)
            continue;
        const float own = curve_value(track->curves[i], time);
        const fbx_blend_t blend = track->layer->blend;
        const bool is_scale = track->driven == FBX_SCALING;
        const float kept = blend == BLEND_ADD ? 1 : blend == BLEND_OVERRIDE ? 0 : 1 - weight;
        if (is_scale && track->layer->multiplies_scales)
            value.at[i] = (kept > 0 ? signed_power(value.at[i], kept) : 1) * signed_power(own, weight);
        else
            value.at[i] = kept * value.at[i] + weight * own;
    }
    return value;
}

vec3 fbx_sample(const fbx_object_t *object, fbx_driven_t driven, vec3 value, double time)
{
    for (const fbx_track_t *track = object->tracks; track; track = track->next)
        if (track->driven == driven)
            value = blend_track(track, value, layer_weight(track->layer, time), time);
    return value;
}

quat fbx_sample_rotation(const fbx_object_t *object, vec3 angles, int order, double time)
{
    quat composed = QUAT_IDENTITY; // what the layers that blend whole rotations put after the angles
    for (const fbx_track_t *track = object->tracks; track; track = track->next) {
        if (track->driven != FBX_ROTATION)
            continue;
        const fbx_layer_t *layer = track->layer;
        const float weight = layer_weight(layer, time);
        if (!layer->composes_rotations) {
            angles = blend_track(track, angles, weight, time);
            continue;
        }
        const bool adds = layer->blend == BLEND_ADD;
        const quat own = fbx_euler(blend_track(track, adds ? v3(0, 0, 0) : angles, 1, time), order);
        const quat whole = quat_multiply(adds ? composed : quat_inverse(fbx_euler(angles, order)), own);
        composed = quat_slerp(composed, whole, layer->blend == BLEND_OVERRIDE ? 1 : weight);
    }
    return quat_multiply(fbx_euler(angles, order), composed);
}
