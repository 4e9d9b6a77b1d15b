#include "io/gltf/reader.h"

#include "base/text.h"

// The rows of values that each key has; 0 if the channel drives nothing.
static int rows_a_key(const document_t *document, const channel_t *channel, element_t target)
{
    if (channel->path == PATH_OTHER)
        return json_get(target.json, "extensions") != NULL;
    if (channel->node < 0)
        return 0;
    const int mesh = document->nodes.items[channel->node].mesh;
    if (channel->path == PATH_MORPH_WEIGHTS)
        return mesh < 0 ? 0 : document->meshes.items[mesh].target_count;
    return 1;
}

static void require_matching_keys(element_t sampler, const channel_t *channel, int rows)
{
    static const int WIDTHS[PATH_OTHER] = {3, 4, 3, 1};
    const int64_t wanted =
        (int64_t)channel->times->count * rows * (channel->interpolation == INTERPOLATE_CUBIC ? 3 : 1);
    const array_t *values = channel->values;
    const bool fits = channel->path == PATH_OTHER
                          ? values->count && values->count % wanted == 0
                          : values->count == wanted && values->width == WIDTHS[channel->path] && !values->square;
    if (channel->times->width != 1 || !fits)
        element_fail(sampler, "its output of %d rows does not fit its %d key times and its target", values->count,
                     channel->times->count);
    gltf_require_finite(sampler, channel->times, "the time of key");
    gltf_require_finite(sampler, values, "output");
}

// Returns whether it has anything to play.
static bool read_channel(gltf_reader_t *reader, element_t clip, int index, channel_t *channel)
{
    const element_t element = element_item(clip, "channels", index), target = element_field(element, "target");
    const int last_sampler = json_count(json_get(clip.json, "samplers")) - 1;
    const element_t sampler =
        element_item(clip, "samplers", (int)element_whole(element, "sampler", last_sampler, REQUIRED));
    const int path = text_index(json_string(json_get(target.json, "path"), NULL), GLTF_PATHS, PATH_OTHER);
    const int interpolation = text_index(json_string(json_get(sampler.json, "interpolation"), NULL),
                                         GLTF_INTERPOLATIONS, COUNT_OF(GLTF_INTERPOLATIONS));
    *channel = (channel_t){.node = element_index(target, "node", "nodes", -1),
                           .path = path < 0 ? PATH_OTHER : (channel_path_t)path,
                           .interpolation = interpolation < 0 ? INTERPOLATE_LINEAR : (interpolation_t)interpolation,
                           .times = gltf_accessor(reader, element_index(sampler, "input", "accessors", REQUIRED)),
                           .values = gltf_accessor(reader, element_index(sampler, "output", "accessors", REQUIRED)),
                           .source = element.json,
                           .sampler_source = sampler.json};
    const int rows = rows_a_key(reader->document, channel, target);
    if (!rows || !channel->times->count)
        return false;
    require_matching_keys(sampler, channel, rows);
    return true;
}

static const clip_terms_t *read_terms(arena_t *arena, element_t clip)
{
    const json_t *own = gltf_own_extras(clip);
    if (!own)
        return NULL;
    const form_t form = {arena, arena_format(arena, "animations[%d]: extras.sinew", clip.index), own};
    const clip_terms_t terms = terms_parse(arena, form, (clip_terms_t){0});
    return COPY(arena, clip_terms_t, &terms, 1);
}

void gltf_read_clips(gltf_reader_t *reader)
{
    for (int c = 0; c < element_list_count(reader->top, "animations"); c++) {
        const element_t element = element_in(reader->top, "animations", c);
        const int count = json_count(json_get(element.json, "channels"));
        channel_t *channels = NEW(reader->arena, channel_t, count);
        clip_t clip = {.name = element_name(element),
                       .channels = channels,
                       .source = element.json,
                       .terms = read_terms(reader->arena, element)};
        for (int i = 0; i < count; i++)
            clip.channel_count += read_channel(reader, element, i, &channels[clip.channel_count]);
        if (clip.channel_count < count || count == 0)
            reading_mended(reader->reading, "a channel or a clip that drove nothing was dropped");
        if (clip.channel_count)
            PUSH(reader->arena, reader->document->clips, clip);
    }
}
