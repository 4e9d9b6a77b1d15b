#include "motion/rest_clips.h"

#include "pose/deform.h"

// Each clip is tried at as many instants as this many vertices allow, within the limits.
enum { VERTICES_TRIED = 4000000, LEAST_INSTANTS = 3, MOST_INSTANTS = 33 };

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

float rest_skin_deviation(arena_t *arena, const document_t *document, const document_t *before)
{
    if (!document->clips.count)
        return 0;
    arena_t *scratch = arena_open(arena);
    const document_t *both[2] = {document, before};
    const gathered_t gathered[2] = {document_gather(scratch, document, NULL), document_gather(scratch, before, NULL)};
    deformer_t *deformers[2] = {deformer_create(scratch, document, &gathered[0]),
                                deformer_create(scratch, before, &gathered[1])};
    const int count = gathered[0].soup.point_count;
    const int instants = clamp_int(VERTICES_TRIED / count / document->clips.count, LEAST_INSTANTS, MOST_INSTANTS);
    vec3 *points[2] = {NEW(scratch, vec3, count), NEW(scratch, vec3, count)};
    float furthest = 0;
    for (int c = 0; c < document->clips.count; c++) {
        pose_t poses[2] = {pose_at_rest(scratch, document), pose_at_rest(scratch, before)};
        const float step = clip_duration(&before->clips.items[c]) / (float)(instants - 1);
        for (int i = 0; i < instants; i++) {
            for (int k = 0; k < 2; k++) {
                pose_play(&poses[k], &both[k]->clips.items[c], step * (float)i);
                deform_points(deformers[k], &poses[k], points[k]);
            }
            for (int v = 0; v < count; v++)
                furthest = greater(v3_distance_squared(points[0][v], points[1][v]), furthest);
        }
    }
    arena_close(scratch);
    return sqrtf(furthest);
}
