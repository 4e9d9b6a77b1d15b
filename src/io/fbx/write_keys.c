#include "io/fbx/write_keys.h"

#include "io/fbx/write_euler.h"

static const float ANGLE_TOLERANCE = 4e-4f; // radians
static const float RANGE_TOLERANCE = 2e-4f; // of the range that the channel's values cover
static const float LEAST_GAP = 1e-3f;       // seconds; Blender merges keys that are much closer
static const float MOST_TURN = 20;          // degrees between keys: some importers blend quaternions in a straight line
enum { MOST_HALVINGS = 10 };

typedef struct {
    arena_t *arena;
    const channel_t *channel;
    quat undo; // the inverse of the pre-rotation
    float tolerance;
    float *next, *probe; // a key's values each
    fbx_keys_t keys;
} tracer_t;

static quat rotation_at(const tracer_t *tracer, float seconds)
{
    quat rotation;
    channel_sample(tracer->channel, seconds, rotation.at);
    return quat_multiply(tracer->undo, rotation);
}

static const float *last_values(const fbx_keys_t *keys)
{
    return keys->values.items + keys->values.count - keys->width;
}

static vec3 angles_in(const float *values)
{
    return v3(values[0], values[1], values[2]);
}

static void sample_next(tracer_t *tracer, float seconds)
{
    if (tracer->channel->path != PATH_ROTATION) {
        channel_sample(tracer->channel, seconds, tracer->next);
        return;
    }
    const vec3 near = tracer->keys.times.count ? angles_in(last_values(&tracer->keys)) : v3(0, 0, 0);
    memcpy(tracer->next, fbx_angles_near(rotation_at(tracer, seconds), near).at, sizeof(vec3));
}

static void push_next(tracer_t *tracer, float seconds)
{
    PUSH(tracer->arena, tracer->keys.times, seconds);
    for (int i = 0; i < tracer->keys.width; i++)
        PUSH(tracer->arena, tracer->keys.values, tracer->next[i]);
}

// Whether the line from the last key to `next` is off the channel at a time, which is `share` of the way.
static bool strays_at(const tracer_t *tracer, float seconds, float share)
{
    const float *last = last_values(&tracer->keys);
    if (tracer->channel->path == PATH_ROTATION) {
        const vec3 from = angles_in(last), to = angles_in(tracer->next);
        const quat wanted = rotation_at(tracer, seconds), got = fbx_angles_rotation(v3_lerp(from, to, share));
        const quat gap = quat_multiply(quat_inverse(wanted), got);
        return 2 * v3_length(v3(gap.x, gap.y, gap.z)) > ANGLE_TOLERANCE || v3_distance(from, to) > MOST_TURN;
    }
    channel_sample(tracer->channel, seconds, tracer->probe);
    for (int i = 0; i < tracer->keys.width; i++)
        if (fabsf(lerp(last[i], tracer->next[i], share) - tracer->probe[i]) > tracer->tolerance)
            return true;
    return false;
}

static bool strays(const tracer_t *tracer, float from, float to)
{
    const bool cubic = tracer->channel->interpolation == INTERPOLATE_CUBIC;
    if (!cubic && tracer->channel->path != PATH_ROTATION)
        return false;
    return strays_at(tracer, lerp(from, to, 0.5f), 0.5f) ||
           (cubic &&
            (strays_at(tracer, lerp(from, to, 0.25f), 0.25f) || strays_at(tracer, lerp(from, to, 0.75f), 0.75f)));
}

// Halves the span from the last key until each part is straight enough.
static void trace_to(tracer_t *tracer, float end)
{
    float goals[MOST_HALVINGS + 1] = {end};
    int depths[MOST_HALVINGS + 1] = {0};
    for (int top = 0; top >= 0;) {
        const float from = tracer->keys.times.items[tracer->keys.times.count - 1], to = goals[top];
        const float middle = lerp(from, to, 0.5f);
        sample_next(tracer, to);
        if (depths[top] < MOST_HALVINGS && lesser(middle - from, to - middle) >= LEAST_GAP &&
            strays(tracer, from, to)) {
            depths[top + 1] = ++depths[top];
            goals[++top] = middle;
        } else {
            push_next(tracer, to);
            top--;
        }
    }
}

// Holds the last value until just before the time.
static void step_to(tracer_t *tracer, float end)
{
    const float from = tracer->keys.times.items[tracer->keys.times.count - 1], held = end - LEAST_GAP;
    if (held >= from + LEAST_GAP && held < end)
        push_next(tracer, held);
    sample_next(tracer, end);
    push_next(tracer, end);
}

static float range_of(const channel_t *channel)
{
    float low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < (size_t)channel->values->count * (size_t)channel->values->width; i++) {
        low = lesser(low, array_value(channel->values, i));
        high = greater(high, array_value(channel->values, i));
    }
    return greater(high - low, fabsf(high));
}

fbx_keys_t fbx_keys_of(arena_t *arena, const channel_t *channel, quat pre_rotation)
{
    const int width = channel->path == PATH_ROTATION ? 3 : channel_width(channel);
    tracer_t tracer = {arena,
                       channel,
                       quat_inverse(pre_rotation),
                       RANGE_TOLERANCE * range_of(channel),
                       NEW(arena, float, width),
                       NEW(arena, float, width),
                       {.width = width}};
    const float start = array_value(channel->times, 0);
    sample_next(&tracer, start);
    if (start >= LEAST_GAP)
        push_next(&tracer, 0); // importers take a clip to begin at its first key
    push_next(&tracer, start);
    for (size_t k = 1; k < (size_t)channel->times->count; k++)
        (channel->interpolation == INTERPOLATE_STEP ? step_to : trace_to)(&tracer, array_value(channel->times, k));
    return tracer.keys;
}
