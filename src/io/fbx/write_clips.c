// Each clip is a stack with one layer, in which a curve node drives a property with a curve for each of its numbers.
#include "base/text.h"
#include "doc/clip_names.h"
#include "io/fbx/write_keys.h"
#include "io/fbx/writer.h"

enum { KEY_IS_LINEAR = 4, PATH_KINDS = PATH_OTHER };
static const double ON_FRAME = 2e-3;   // frames
static const double LATEST_TIME = 1e8; // seconds; ticks overflow at twice this

int64_t fbx_ticks_at(const fbx_writer_t *writer, double seconds)
{
    if (seconds > LATEST_TIME)
        fail(arena_context(writer->arena), FAILURE_INPUT, "a clip is too long for FBX; correct the times of its keys");
    const double frames = seconds * writer->frame_rate, whole = round(frames);
    return llround((fabs(frames - whole) < ON_FRAME ? whole : frames) *
                   ((double)FBX_TICKS_PER_SECOND / writer->frame_rate));
}

// One of the keys' numbers, times `factor`. One that never changes keeps its first and last keys.
static fbx_id_t write_curve(fbx_writer_t *writer, const fbx_keys_t *keys, int part, float factor)
{
    static const int32_t FLAGS = KEY_IS_LINEAR;
    static const float TANGENTS[4] = {0};
    const size_t width = (size_t)keys->width, given = (size_t)keys->times.count;
    int64_t *ticks = NEW(writer->arena, int64_t, given);
    float *values = NEW(writer->arena, float, given);
    int32_t *count = NEW(writer->arena, int32_t, 1);
    bool still = true;
    for (size_t k = 1; k < given; k++)
        still &= keys->values.items[k * width + (size_t)part] == keys->values.items[part];
    for (size_t k = 0; k < given; k++) {
        ticks[*count] = fbx_ticks_at(writer, keys->times.items[k]);
        values[*count] = factor * keys->values.items[k * width + (size_t)part];
        *count += k == 0 || (ticks[*count] > ticks[*count - 1] && (!still || k == given - 1));
    }
    const fbx_written_t curve = fbx_add_object(writer, "AnimationCurve", "", "AnimCurve", "");
    PUT(curve.draft, "Default", as_real(values[0]));
    PUT(curve.draft, "KeyVer", as_int(4008));
    PUT(curve.draft, "KeyTime", as_array(FBX_I64S, ticks, (size_t)*count));
    PUT(curve.draft, "KeyValueFloat", as_array(FBX_F32S, values, (size_t)*count));
    PUT(curve.draft, "KeyAttrFlags", as_array(FBX_I32S, &FLAGS, 1));
    PUT(curve.draft, "KeyAttrDataFloat", as_array(FBX_F32S, TANGENTS, 4));
    PUT(curve.draft, "KeyAttrRefCount", as_array(FBX_I32S, count, 1));
    return curve.id;
}

static void write_transform_curves(fbx_writer_t *writer, fbx_id_t layer, const channel_t *channel,
                                   const fbx_keys_t *keys)
{
    static const char *const NAMES[] = {"T", "R", "S"}, *const PARTS[] = {"d|X", "d|Y", "d|Z"};
    static const char *const PROPERTIES[] = {"Lcl Translation", "Lcl Rotation", "Lcl Scaling"};
    const fbx_written_t node = fbx_add_object(writer, "AnimationCurveNode", NAMES[channel->path], "AnimCurveNode", "");
    fbx_draft_t *properties = PUT_GROUP(node.draft, "Properties70");
    fbx_link(writer, node.id, layer, NULL);
    fbx_link(writer, node.id, writer->models[channel->node], PROPERTIES[channel->path]);
    for (int part = 0; part < 3; part++) {
        PUT_PROPERTY(properties, PARTS[part], "Number", "A", as_real(keys->values.items[part]));
        fbx_link(writer, write_curve(writer, keys, part, 1), node.id, PARTS[part]);
    }
}

static void write_morph_curves(fbx_writer_t *writer, fbx_id_t layer, const fbx_id_t *channels, const fbx_keys_t *keys)
{
    const float percent = 100;
    for (int t = 0; channels && t < keys->width; t++) {
        const fbx_written_t node = fbx_add_object(writer, "AnimationCurveNode", "DeformPercent", "AnimCurveNode", "");
        PUT_PROPERTY(PUT_GROUP(node.draft, "Properties70"), "d|DeformPercent", "Number", "A",
                     as_real(percent * keys->values.items[t]));
        fbx_link(writer, node.id, layer, NULL);
        fbx_link(writer, node.id, channels[t], "DeformPercent");
        fbx_link(writer, write_curve(writer, keys, t, percent), node.id, "d|DeformPercent");
    }
}

static void write_channel(fbx_writer_t *writer, fbx_id_t layer, const channel_t *channel)
{
    const int n = channel->node;
    arena_t *scratch = arena_open(writer->arena);
    const fbx_keys_t keys =
        fbx_keys_of(scratch, channel, writer->is_joint[n] ? writer->rest.locals[n].rotation : QUAT_IDENTITY);
    if (channel->path == PATH_MORPH_WEIGHTS)
        write_morph_curves(writer, layer, writer->morph_channels[n], &keys);
    else
        write_transform_curves(writer, layer, channel, &keys);
    arena_close(scratch);
}

// One key, at the rest value.
static channel_t resting_channel(const fbx_writer_t *writer, const channel_t *like)
{
    static const float START = 0;
    const transform_t *local = &writer->rest.locals[like->node];
    const float *const values[] = {local->translation.at, local->rotation.at, local->scale.at,
                                   writer->rest.morph_weights[like->node]};
    return (channel_t){.node = like->node,
                       .path = like->path,
                       .times = array_of(writer->arena, SCALAR_F32, &START, 1, 1),
                       .values = array_of(writer->arena, SCALAR_F32, values[like->path], channel_width(like), 1)};
}

// Sets the clip's channels in a table of PATH_KINDS entries a node.
static void enter_channels(const fbx_writer_t *writer, const clip_t *clip, const channel_t **table)
{
    for (const channel_t *channel = clip->channels; channel < clip->channels + clip->channel_count; channel++)
        if (channel->path != PATH_OTHER && writer->models[channel->node])
            table[PATH_KINDS * channel->node + (int)channel->path] = channel;
}

static fbx_id_t write_stack(fbx_writer_t *writer, int index, fbx_draft_t *takes)
{
    const char *name = clip_label(writer->arena, writer->document, index);
    const fbx_value_t start = as_long(0);
    const fbx_value_t stop = as_long(fbx_ticks_at(writer, clip_duration(&writer->document->clips.items[index])));
    const fbx_written_t stack = fbx_add_object(writer, "AnimationStack", name, "AnimStack", "");
    fbx_draft_t *properties = PUT_GROUP(stack.draft, "Properties70");
    PUT_PROPERTY(properties, "LocalStart", "KTime", "", start);
    PUT_PROPERTY(properties, "LocalStop", "KTime", "", stop);
    PUT_PROPERTY(properties, "ReferenceStart", "KTime", "", start);
    PUT_PROPERTY(properties, "ReferenceStop", "KTime", "", stop);
    fbx_draft_t *take = PUT(takes, "Take", as_text(name));
    PUT(take, "FileName", as_text(arena_format(writer->arena, "%s.tak", name)));
    PUT(take, "LocalTime", start, stop);
    PUT(take, "ReferenceTime", start, stop);
    // Blender adds a layer's name to its action's, unless it is the stack's.
    const fbx_id_t layer = fbx_add_object(writer, "AnimationLayer", name, "AnimLayer", "").id;
    fbx_link(writer, layer, stack.id, NULL);
    return layer;
}

// Whatever one clip drives, all do: editors leave a joint with no curve where the last clip put it.
void fbx_write_clips(fbx_writer_t *writer, fbx_draft_t *takes)
{
    const document_t *document = writer->document;
    const int size = PATH_KINDS * document->nodes.count;
    const channel_t **resting = NEW(writer->arena, const channel_t *, size);
    PUT(takes, "Current", as_text(document->clips.count ? clip_label(writer->arena, writer->document, 0) : ""));
    for (int i = 0; i < document->clips.count; i++)
        enter_channels(writer, &document->clips.items[i], resting);
    for (int k = 0; k < size; k++)
        if (resting[k])
            resting[k] = COPY(writer->arena, channel_t, (channel_t[]){resting_channel(writer, resting[k])}, 1);
    for (int i = 0; i < document->clips.count; i++) {
        checkpoint(arena_context(writer->arena), "writing", (double)i / document->clips.count);
        const clip_t *clip = &document->clips.items[i];
        const channel_t **table = COPY(writer->arena, const channel_t *, resting, size);
        enter_channels(writer, clip, table);
        const fbx_id_t layer = write_stack(writer, i, takes);
        for (int k = 0; k < size; k++)
            if (table[k])
                write_channel(writer, layer, table[k]);
        for (int c = 0; c < clip->channel_count; c++)
            if (clip->channels[c].path == PATH_OTHER)
                writing_drops(writer->writing, "what '%s' animates besides nodes and morphs",
                              clip_label(writer->arena, writer->document, i));
    }
}
