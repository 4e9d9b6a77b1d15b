#include "motion/rest_clips.h"

static channel_t held_channel(arena_t *arena, int node, channel_path_t path, const array_t *time, const float *value)
{
    const int width = path == PATH_ROTATION ? 4 : 3;
    return (channel_t){.node = node,
                       .path = path,
                       .times = time,
                       .values = array_of(arena, SCALAR_F32, COPY(arena, float, value, width), 1, width)};
}

static const float *part_of(const transform_t *local, channel_path_t path)
{
    return path == PATH_ROTATION ? local->rotation.at : local->translation.at;
}

static bool differs(const transform_t *a, const transform_t *b, channel_path_t path)
{
    return path == PATH_ROTATION ? quat_angle(a->rotation, b->rotation) > 0
                                 : v3_distance(a->translation, b->translation) > 0;
}

static void keep_clip(arena_t *arena, clip_t *clip, const document_t *document, const document_t *before)
{
    arena_t *scratch = arena_open(arena);
    unsigned *keyed = NEW(scratch, unsigned, before->nodes.count); // a bit a path
    float start = INFINITY;
    LIST(channel_t) channels = {0};
    for (int c = 0; c < clip->channel_count; c++) {
        const channel_t *channel = &clip->channels[c];
        if (channel->node >= 0)
            keyed[channel->node] |= 1U << (unsigned)channel->path;
        start = lesser(start, array_value(channel->times, 0));
        PUSH(arena, channels, *channel);
    }
    const array_t *time = array_of(arena, SCALAR_F32, COPY(arena, float, &start, 1), 1, 1);
    for (int n = 0; n < before->nodes.count; n++) {
        const transform_t *old = &before->nodes.items[n].local;
        for (channel_path_t path = PATH_TRANSLATION; path <= PATH_ROTATION; path++)
            if (!(keyed[n] & (1U << (unsigned)path)) && differs(old, &document->nodes.items[n].local, path))
                PUSH(arena, channels, held_channel(arena, n, path, time, part_of(old, path)));
    }
    clip->channels = channels.items;
    clip->channel_count = channels.count;
    arena_close(scratch);
}

void clips_keep_old_rest(arena_t *arena, document_t *document, const document_t *before)
{
    for (int c = 0; c < document->clips.count; c++)
        keep_clip(arena, &document->clips.items[c], document, before);
}
