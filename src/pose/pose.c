#include "pose/pose.h"

pose_t pose_at_rest(arena_t *arena, const document_t *document)
{
    const int count = document->nodes.count;
    const pose_t pose = {NEW(arena, transform_t, count), NEW(arena, float *, count)};
    for (int n = 0; n < count; n++) {
        const node_t *node = &document->nodes.items[n];
        const mesh_t *mesh = node->mesh >= 0 ? &document->meshes.items[node->mesh] : NULL;
        pose.locals[n] = node->local;
        if (!mesh || !mesh->target_count)
            continue;
        const float *weights = node->morph_weights ? node->morph_weights : mesh->morph_weights;
        pose.morph_weights[n] =
            weights ? COPY(arena, float, weights, mesh->target_count) : NEW(arena, float, mesh->target_count);
    }
    return pose;
}

static int rows_a_key(const channel_t *channel)
{
    return channel->interpolation == INTERPOLATE_CUBIC ? 3 : 1;
}

int channel_width(const channel_t *channel)
{
    return channel->values->count / (channel->times->count * rows_a_key(channel)) * channel->values->width;
}

// The last key that is not after the time, or the first.
static int key_before(const array_t *times, float seconds)
{
    int low = 0;
    for (int high = times->count; high - low > 1;) {
        const int middle = low + (high - low) / 2;
        if (array_value(times, (size_t)middle) <= seconds)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static float key_value(const channel_t *channel, int width, int row, int part)
{
    return array_value(channel->values, (size_t)row * (size_t)width + (size_t)part);
}

static float hermite(float from, float leaving, float to, float arriving, float t)
{
    const float rest = 1 - t;
    return rest * rest * ((1 + 2 * t) * from + t * leaving) + t * t * ((1 + 2 * rest) * to - rest * arriving);
}

void channel_sample(const channel_t *channel, float seconds, float *values)
{
    const int width = channel_width(channel), key = key_before(channel->times, seconds);
    const int next = key + 1 < channel->times->count ? key + 1 : key;
    const float start = array_value(channel->times, (size_t)key);
    const float span = array_value(channel->times, (size_t)next) - start;
    const float t = span > 0 && channel->interpolation != INTERPOLATE_STEP ? clamp((seconds - start) / span, 0, 1) : 0;
    const bool cubic = channel->interpolation == INTERPOLATE_CUBIC, turns = channel->path == PATH_ROTATION;
    quat from = QUAT_IDENTITY, to = QUAT_IDENTITY;
    for (int i = 0; i < width; i++) {
        if (cubic) {
            values[i] =
                hermite(key_value(channel, width, 3 * key + 1, i), span * key_value(channel, width, 3 * key + 2, i),
                        key_value(channel, width, 3 * next + 1, i), span * key_value(channel, width, 3 * next, i), t);
        } else {
            values[i] = lerp(key_value(channel, width, key, i), key_value(channel, width, next, i), t);
        }
        if (turns) {
            from.at[i] = cubic ? values[i] : key_value(channel, width, key, i);
            to.at[i] = cubic ? values[i] : key_value(channel, width, next, i);
        }
    }
    if (turns)
        memcpy(values, quat_slerp(quat_unit(from), quat_unit(to), t).at, sizeof(quat));
}

void pose_play(pose_t *pose, const clip_t *clip, float seconds)
{
    for (int c = 0; c < clip->channel_count; c++) {
        const channel_t *channel = &clip->channels[c];
        if (channel->path == PATH_OTHER)
            continue;
        transform_t *local = &pose->locals[channel->node];
        float *const driven[] = {[PATH_TRANSLATION] = local->translation.at,
                                 [PATH_ROTATION] = local->rotation.at,
                                 [PATH_SCALE] = local->scale.at,
                                 [PATH_MORPH_WEIGHTS] = pose->morph_weights[channel->node]};
        channel_sample(channel, seconds, driven[channel->path]);
    }
}

void pose_worlds(const document_t *document, const tree_t *tree, const transform_t *locals, mat4 *worlds)
{
    for (int i = 0; i < tree->count; i++) {
        const int node = tree->order[i], parent = document->nodes.items[node].parent;
        const mat4 local = mat4_from_transform(locals[node]);
        worlds[node] = parent < 0 ? local : mat4_multiply(&worlds[parent], &local);
    }
}

float clip_duration(const clip_t *clip)
{
    float duration = 0;
    for (int c = 0; c < clip->channel_count; c++) {
        const array_t *times = clip->channels[c].times;
        duration = greater(duration, array_value(times, (size_t)times->count - 1));
    }
    return duration;
}

static bool keys_lie_on(const clip_t *clip, float rate)
{
    for (int c = 0; c < clip->channel_count; c++) {
        const array_t *times = clip->channels[c].times;
        for (int k = 0; k < times->count && (c == 0 || times != clip->channels[c - 1].times); k++) {
            const float frame = array_value(times, (size_t)k) * rate;
            if (fabsf(frame - roundf(frame)) > 0.02f + 1e-4f * frame)
                return false;
        }
    }
    return true;
}

float clip_frame_rate(const clip_t *clip)
{
    static const float RATES[] = {30, 24, 25, 60, 50, 48, 100, 90, 120, 240};
    for (int i = 0; i < COUNT_OF(RATES); i++)
        if (keys_lie_on(clip, RATES[i]))
            return RATES[i];
    return RATES[0];
}
