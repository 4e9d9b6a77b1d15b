// Bakes the weights of corrective shapes into a clip.
#include "surface/correctives/correctives.h"

#include "math/ranking.h"
#include "pose/take.h"

static const float STEP_LEAD = 1e-3f; // seconds before a stepped key, at which the old value is held by another
static const float SAME_TIME = 1e-4f;

typedef LIST(float) floats_t;

static bool is_weights_of(const channel_t *channel, int node)
{
    return channel->path == PATH_MORPH_WEIGHTS && channel->node == node;
}

static bool matters(const flesh_t *flesh, const morph_plan_t *plan, const channel_t *channel)
{
    for (int a = 0; a < plan->added.count && channel->path == PATH_ROTATION; a++)
        if (channel->node == flesh->puppet.bones[plan->added.items[a]->flexion.bone].node)
            return true;
    return is_weights_of(channel, plan->node);
}

// The clip's frames, and every key of the channels that matter.
static floats_t key_times(arena_t *arena, const clip_t *clip, const clip_t *mattering)
{
    floats_t times = {0};
    const float rate = clip_frame_rate(clip), duration = clip_duration(clip);
    PUSH(arena, times, duration);
    for (int f = 0; (float)f / rate < duration; f++)
        PUSH(arena, times, (float)f / rate);
    for (int c = 0; c < mattering->channel_count; c++)
        for (int k = 0; k < mattering->channels[c].times->count; k++) {
            const float time = array_value(mattering->channels[c].times, (size_t)k);
            PUSH(arena, times, time);
            if (mattering->channels[c].interpolation == INTERPOLATE_STEP && time > STEP_LEAD)
                PUSH(arena, times, time - STEP_LEAD);
        }
    sort_floats(times.items, times.count);
    int kept = 0;
    for (int i = 0; i < times.count; i++)
        if (i + 1 == times.count || times.items[i + 1] - times.items[i] > SAME_TIME)
            times.items[kept++] = times.items[i];
    times.count = kept;
    return times;
}

static void fill_row(const flesh_t *flesh, const morph_plan_t *plan, const pose_t *pose, float *row)
{
    for (int k = 0; k < plan->kept.count; k++)
        row[k] = pose->morph_weights[plan->node][plan->kept.items[k]];
    for (int a = 0; a < plan->added.count; a++) {
        const int node = flesh->puppet.bones[plan->added.items[a]->flexion.bone].node;
        row[plan->kept.count + a] = corrective_weight(
            plan->added.items[a], flesh->document->nodes.items[node].local.rotation, pose->locals[node].rotation);
    }
}

// A key that is like those on both sides of it is left out.
static channel_t bake(arena_t *arena, const flesh_t *flesh, const morph_plan_t *plan, const clip_t *clip,
                      const clip_t *mattering)
{
    arena_t *scratch = arena_open(arena);
    const floats_t times = key_times(scratch, clip, mattering);
    const size_t width = (size_t)plan->kept.count + (size_t)plan->added.count;
    float *values = NEW(scratch, float, width *(size_t)times.count);
    pose_t pose = pose_at_rest(scratch, flesh->document);
    int count = 0;
    for (int i = 0; i < times.count; i++) {
        float *row = values + width * (size_t)count;
        pose_play(&pose, mattering, times.items[i]);
        fill_row(flesh, plan, &pose, row);
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison)
        count -= count >= 2 && !memcmp(row - 2 * width, row - width, 2 * width * sizeof(float));
        times.items[count++] = times.items[i];
    }
    const channel_t channel = {
        plan->node, PATH_MORPH_WEIGHTS,
        .times = array_of(arena, SCALAR_F32, COPY(arena, float, times.items, count), count, 1),
        .values = array_of(arena, SCALAR_F32, COPY(arena, float, values, width *(size_t)count), (int)width * count, 1)};
    arena_close(scratch);
    return channel;
}

clip_t clip_with_correctives(arena_t *arena, const flesh_t *flesh, const morph_plan_t *plan, clip_t clip)
{
    take_require_room(arena, flesh->document, &clip, clip_frame_rate(&clip));
    LIST(channel_t) channels = {0}, mattering = {0};
    for (int c = 0; c < clip.channel_count; c++) {
        if (matters(flesh, plan, &clip.channels[c]))
            PUSH(arena, mattering, clip.channels[c]);
        if (!is_weights_of(&clip.channels[c], plan->node))
            PUSH(arena, channels, clip.channels[c]);
    }
    // A clip that leaves these joints and weights alone, such as a blink on another mesh, can still be layered.
    if (mattering.count && plan->kept.count + plan->added.count)
        PUSH(arena, channels,
             bake(arena, flesh, plan, &clip, &(clip_t){.channels = mattering.items, .channel_count = mattering.count}));
    clip.channels = channels.items;
    clip.channel_count = channels.count;
    return clip;
}
