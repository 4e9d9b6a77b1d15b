#include "pose/take.h"

static const double MOST_TRANSFORMS = 5e7; // in one take: 2 GB
static const float STILL = 1e-6f;          // a change that is only rounding, as a share of the value

take_t take_at_rest(arena_t *arena, const document_t *document, int frame_count, float rate)
{
    const take_t take = {NEW(arena, pose_t, frame_count), frame_count, rate};
    for (int f = 0; f < frame_count; f++)
        take.frames[f] = pose_at_rest(arena, document);
    return take;
}

void take_require_room(arena_t *arena, const document_t *document, const clip_t *clip, float rate)
{
    const float duration = clip_duration(clip);
    if ((double)duration * rate * document->nodes.count > MOST_TRANSFORMS)
        fail(arena_context(arena), FAILURE_LIMIT,
             "the clip '%s' lasts %g seconds, which is too long to sample; trim it", clip->name ? clip->name : "",
             duration);
}

take_t take_of_clip(arena_t *arena, const document_t *document, const clip_t *clip, float rate)
{
    take_require_room(arena, document, clip, rate);
    const float duration = clip_duration(clip);
    const take_t take = take_at_rest(arena, document, (int)fmaxf(roundf(duration * rate), duration > 0) + 1, rate);
    for (int f = 0; f < take.frame_count; f++)
        pose_play(&take.frames[f], clip, f + 1 < take.frame_count ? (float)f / rate : duration);
    return take;
}

static const float *values_in(const pose_t *pose, int node, channel_path_t path)
{
    const transform_t *local = &pose->locals[node];
    const float *const values[] = {[PATH_TRANSLATION] = local->translation.at,
                                   [PATH_ROTATION] = local->rotation.at,
                                   [PATH_SCALE] = local->scale.at,
                                   [PATH_MORPH_WEIGHTS] = pose->morph_weights[node]};
    return values[path];
}

static int width_of(const document_t *document, int node, channel_path_t path)
{
    const int mesh = document->nodes.items[node].mesh;
    if (path == PATH_MORPH_WEIGHTS)
        return mesh >= 0 ? document->meshes.items[mesh].target_count : 0;
    return path == PATH_ROTATION ? 4 : 3;
}

static bool stays_at(const take_t *take, int node, channel_path_t path, const float *values, int width)
{
    float size = 0;
    for (int i = 0; i < width; i++)
        size = greater(size, fabsf(values[i]));
    for (int f = 0; f < take->frame_count; f++)
        for (int i = 0; i < width; i++)
            if (fabsf(values_in(&take->frames[f], node, path)[i] - values[i]) > STILL * size)
                return false;
    return true;
}

static channel_t channel_of(arena_t *arena, const take_t *take, int node, channel_path_t path, int width,
                            const array_t *times)
{
    float *values = NEW(arena, float, (size_t)times->count *(size_t)width);
    for (int k = 0; k < times->count; k++)
        memcpy(values + (size_t)k * (size_t)width, values_in(&take->frames[k], node, path),
               (size_t)width * sizeof *values);
    for (int k = 1; path == PATH_ROTATION && k < times->count; k++)
        ((quat *)values)[k] = quat_beside(((quat *)values)[k], ((quat *)values)[k - 1]);
    const bool flat = path == PATH_MORPH_WEIGHTS;
    return (channel_t){node, path, INTERPOLATE_LINEAR, times,
                       .values =
                           array_of(arena, SCALAR_F32, values, times->count * (flat ? width : 1), flat ? 1 : width)};
}

clip_t clip_of_take(arena_t *arena, const document_t *document, const take_t *take, const char *name)
{
    arena_t *scratch = arena_open(arena);
    const pose_t rest = pose_at_rest(scratch, document);
    float *seconds = NEW(arena, float, take->frame_count);
    for (int f = 0; f < take->frame_count; f++)
        seconds[f] = (float)f / take->rate;
    const array_t *every = array_of(arena, SCALAR_F32, seconds, take->frame_count, 1);
    const array_t *first = array_of(arena, SCALAR_F32, seconds, 1, 1);
    LIST(channel_t) channels = {0};
    bool timed = false;
    for (int node = 0; node < document->nodes.count; node++) {
        for (channel_path_t path = 0; path < PATH_OTHER; path++) {
            const int width = width_of(document, node, path);
            if (stays_at(take, node, path, values_in(&rest, node, path), width))
                continue;
            const bool still = stays_at(take, node, path, values_in(&take->frames[0], node, path), width);
            PUSH(arena, channels, channel_of(arena, take, node, path, width, still ? first : every));
            timed = timed || !still;
        }
    }
    if (!channels.count)
        PUSH(arena, channels, channel_of(arena, take, 0, PATH_ROTATION, 4, every));
    else if (!timed) // the clip must keep its length
        channels.items[0] = channel_of(arena, take, channels.items[0].node, channels.items[0].path,
                                       channel_width(&channels.items[0]), every);
    arena_close(scratch);
    return (clip_t){.name = name, .channels = channels.items, .channel_count = channels.count};
}
