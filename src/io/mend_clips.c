#include "io/mend.h"

// How far from 1 a rotation's length may be: the Khronos validator's figure, which allows for 8-bit keys.
static const float UNIT_TOLERANCE = 0.0076f;

// A key that comes no later than the one before it moves to just after that one, which keeps the jump that it meant.
static void mend_times(reading_t *reading, channel_t *channel)
{
    const array_t *old = channel->times;
    float *times = old->scalar == SCALAR_F32 ? NULL : array_copy_floats(reading->arena, old);
    float earliest = 0;
    for (int k = 0; k < old->count; k++) {
        const float time = array_value(old, (size_t)k);
        if (time < earliest) {
            times = times ? times : array_copy_floats(reading->arena, old);
            times[k] = earliest;
        }
        const float taken = greater(time, earliest);
        if (!isfinite(taken))
            fail(arena_context(reading->arena), FAILURE_INPUT, "a clip's key times are too large; correct them");
        earliest = greater(nextafterf(taken, INFINITY), 1e-7f);
    }
    if (!times)
        return;
    channel->times = array_replace(reading->arena, old, times);
    reading_mended(reading, "a clip's key times were made to rise from 0");
}

static void mend_values(reading_t *reading, channel_t *channel)
{
    const array_t *old = channel->values;
    const bool may_be_fractions = channel->path == PATH_ROTATION || channel->path == PATH_MORPH_WEIGHTS;
    const bool allowed =
        old->scalar == SCALAR_F32 || channel->path == PATH_OTHER || (may_be_fractions && old->normalized);
    float *values = allowed ? NULL : array_copy_floats(reading->arena, old);
    const size_t cubic = channel->interpolation == INTERPOLATE_CUBIC;
    for (size_t row = cubic; channel->path == PATH_ROTATION && row < (size_t)old->count; row += 1 + 2 * cubic) {
        quat key;
        for (size_t i = 0; i < 4; i++)
            key.at[i] = array_value(old, 4 * row + i);
        if (fabsf(sqrtf(key.x * key.x + key.y * key.y + key.z * key.z + key.w * key.w) - 1) <= UNIT_TOLERANCE)
            continue;
        values = values ? values : array_copy_floats(reading->arena, old);
        ((quat *)values)[row] = quat_unit(key);
    }
    if (!values)
        return;
    channel->values = array_replace(reading->arena, old, values);
    reading_mended(reading, "a clip's keys were made floats, with rotations of unit length");
}

// A spline needs two keys; with one, its value is all that shows.
static void mend_lone_key(reading_t *reading, channel_t *channel)
{
    if (channel->interpolation != INTERPOLATE_CUBIC || channel->times->count > 1)
        return;
    array_t *middle = COPY(reading->arena, array_t, channel->values, 1);
    middle->count /= 3;
    middle->data = (const uint8_t *)middle->data + (size_t)middle->count * array_row_size(middle);
    channel->values = middle;
    channel->interpolation = INTERPOLATE_LINEAR;
}

void mend_clips(reading_t *reading, document_t *document)
{
    int *last_clip = NEW(reading->arena, int, PATH_OTHER *(size_t)document->nodes.count); // to drive each target, + 1
    for (int c = 0; c < document->clips.count; c++) {
        clip_t *clip = &document->clips.items[c];
        channel_t *channels = NEW(reading->arena, channel_t, clip->channel_count);
        int kept = 0;
        for (int i = 0; i < clip->channel_count; i++) {
            channel_t channel = clip->channels[i];
            if (channel.path != PATH_OTHER) {
                int *last = &last_clip[PATH_OTHER * (size_t)channel.node + channel.path];
                if (*last == c + 1) {
                    reading_mended(reading, "a clip drove one target twice, and its first channel was kept");
                    continue;
                }
                *last = c + 1;
            }
            mend_lone_key(reading, &channel);
            mend_times(reading, &channel);
            mend_values(reading, &channel);
            channels[kept++] = channel;
        }
        clip->channels = channels;
        clip->channel_count = kept;
    }
}
