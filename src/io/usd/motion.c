// The clip, as time samples. USD goes straight from one sample to the next, and turns the shorter way, as a linear
// channel does, so samples lie on the keys.
#include "io/usd/writer.h"

#include "base/text.h"
#include "math/ranking.h"

static const float SAME_TIME = 1e-4f;  // seconds
static const float STEP_TIME = 1e-3f;  // seconds in which a stepped channel jumps
static const float CURVE_RATE = 120;   // samples a second along cubic channels
static const int MOST_CURVE_CUTS = 64; // between two keys
static const double MOST_VALUES = 5e7; // samples times nodes
static const double ON_FRAME = 1e-3;   // of a frame

// The names of all but one, which may be NULL.
static const char *list_clips(arena_t *arena, const document_t *document, const clip_t *except, int most)
{
    buffer_t list = {.arena = arena};
    int count = 0;
    for (const clip_t *clip = document->clips.items; clip < document->clips.items + document->clips.count; clip++)
        if (clip != except && count++ < most)
            buffer_format(&list, "%s'%s'", list.size ? ", " : "", clip->name ? clip->name : "");
    if (count > most)
        buffer_format(&list, " and %d more", count - most);
    return buffer_string(&list);
}

static const clip_t *choose_clip(writing_t *writing, const document_t *document)
{
    enum { NAMES_IN_FINDING = 5, NAMES_IN_ERROR = 40 };
    const char *wanted = writing->options.clip;
    const clip_t *chosen = NULL;
    for (int c = 0; !chosen && c < document->clips.count; c++)
        if (!wanted || text_equal(document->clips.items[c].name, wanted))
            chosen = &document->clips.items[c];
    if (wanted && !document->clips.count)
        fail(arena_context(writing->arena), FAILURE_INPUT, "the model has no clips; leave out --clip");
    if (wanted && !chosen)
        fail(arena_context(writing->arena), FAILURE_INPUT, "the model has no clip '%s'; give --clip one of %s", wanted,
             list_clips(writing->arena, document, NULL, NAMES_IN_ERROR));
    if (chosen && document->clips.count > 1)
        findings_add(writing->findings, SEVERITY_WARNING, "format_cannot_hold",
                     "choose another with --clip, or write a file for each with --split-clips",
                     "%s holds one clip, so it has '%s' and not %s", writing->format, chosen->name ? chosen->name : "",
                     list_clips(writing->arena, document, chosen, NAMES_IN_FINDING));
    return chosen;
}

static bool changes_at(const channel_t *channel, int key)
{
    const size_t width = (size_t)channel_width(channel);
    for (size_t i = (size_t)key * width; i < ((size_t)key + 1) * width; i++)
        if (array_value(channel->values, i) != array_value(channel->values, i - width))
            return true;
    return false;
}

static void add_times(arena_t *arena, usd_motion_t *motion, const channel_t *channel)
{
    const float *keys = array_floats(arena, channel->times);
    PUSH(arena, motion->times, keys[0]);
    for (int k = 1; k < channel->times->count; k++) {
        const float gap = keys[k] - keys[k - 1];
        PUSH(arena, motion->times, keys[k]);
        if (channel->interpolation == INTERPOLATE_STEP && gap > STEP_TIME && changes_at(channel, k))
            PUSH(arena, motion->times, keys[k] - STEP_TIME);
        const int cuts = (int)lesser(roundf(gap * CURVE_RATE), (float)MOST_CURVE_CUTS);
        for (int i = 1; channel->interpolation == INTERPOLATE_CUBIC && i < cuts; i++)
            PUSH(arena, motion->times, keys[k - 1] + gap * (float)i / (float)cuts);
    }
}

// Of times that are all but equal the last stays, by which every step among them has been taken.
static void sort_times(usd_motion_t *motion)
{
    float *times = motion->times.items;
    sort_floats(times, motion->times.count);
    int kept = 0;
    for (int i = 0; i < motion->times.count; i++)
        if (i + 1 == motion->times.count || times[i + 1] - times[i] > SAME_TIME)
            times[kept++] = times[i];
    motion->times.count = kept;
}

void usd_plan_motion(usd_writer_t *writer)
{
    usd_motion_t *motion = &writer->motion;
    const int node_count = writer->document->nodes.count;
    motion->channels = arena_alloc(writer->arena, (size_t)node_count, sizeof *motion->channels);
    motion->clip = choose_clip(writer->writing, writer->document);
    if (!motion->clip)
        return;
    motion->rate = clip_frame_rate(motion->clip);
    PUSH(writer->arena, motion->times, 0);
    for (int c = 0; c < motion->clip->channel_count; c++) {
        const channel_t *channel = &motion->clip->channels[c];
        if (channel->path == PATH_OTHER) {
            writing_drops(writer->writing, "the clip's motion of anything but nodes and morph targets");
        } else if (writer->tree.shown[channel->node]) {
            motion->channels[channel->node][channel->path] = channel;
            add_times(writer->arena, motion, channel);
        }
    }
    sort_times(motion);
    if ((double)motion->times.count * node_count > MOST_VALUES)
        fail(arena_context(writer->arena), FAILURE_LIMIT, "the clip has keys at %d times, which is too many; trim it",
             motion->times.count);
}

double usd_time_code(const usd_motion_t *motion, int sample)
{
    const double frame = (double)motion->times.items[sample] * motion->rate;
    return fabs(frame - round(frame)) < ON_FRAME ? round(frame) : frame;
}

// One attribute: a path of some nodes, side by side.
typedef struct {
    const char *declaration;
    channel_path_t path;
    const int *nodes;
    int node_count;
    bool is_array;
} track_t;

static int width_of(const usd_writer_t *writer, int node, channel_path_t path)
{
    const document_t *document = writer->document;
    if (path == PATH_MORPH_WEIGHTS)
        return document->meshes.items[document->nodes.items[node].mesh].target_count;
    return path == PATH_ROTATION ? 4 : 3;
}

// A sample of -1 is the rest pose. `values` holds the sample before, whose side a rotation stays on; w comes first.
static void sample_track(const usd_writer_t *writer, const track_t *track, int sample, float *values)
{
    for (int i = 0; i < track->node_count; i++) {
        const int node = track->nodes[i], width = width_of(writer, node, track->path);
        const transform_t *local = &writer->rest.locals[node];
        const float *const rests[] = {local->translation.at, local->rotation.at, local->scale.at,
                                      writer->rest.morph_weights[node]};
        const channel_t *channel = writer->motion.channels[node][track->path];
        quat rotation;
        float *own = track->path == PATH_ROTATION ? rotation.at : values;
        memcpy(own, rests[track->path], (size_t)width * sizeof *own);
        if (channel && sample >= 0)
            channel_sample(channel, writer->motion.times.items[sample], own);
        if (track->path == PATH_ROTATION) {
            rotation = quat_beside(rotation, (quat){{values[1], values[2], values[3], values[0]}});
            memcpy(values, (float[]){rotation.at[3], rotation.at[0], rotation.at[1], rotation.at[2]}, sizeof rotation);
        }
        values += width;
    }
}

static void put_value(layer_t *layer, const track_t *track, const float *values, size_t count)
{
    const int width = track->path == PATH_MORPH_WEIGHTS ? 1 : track->path == PATH_ROTATION ? 4 : 3;
    if (track->is_array)
        layer_tuples(layer, values, count / (size_t)width, width);
    else
        layer_tuple(layer, values, width);
}

static void put_sample(usd_writer_t *writer, const track_t *track, int sample, const float *values, size_t count)
{
    layer_t *layer = &writer->layer;
    layer_line(layer, "%s", "");
    buffer_double(&layer->text, usd_time_code(&writer->motion, sample));
    buffer_text(&layer->text, ": ");
    put_value(layer, track, values, count);
    buffer_char(&layer->text, ',');
}

// Of a run of equal samples, only the ends are written.
static void put_track(usd_writer_t *writer, track_t track)
{
    layer_t *layer = &writer->layer;
    size_t count = 0;
    bool driven = false;
    for (int i = 0; i < track.node_count; i++) {
        count += (size_t)width_of(writer, track.nodes[i], track.path);
        driven |= writer->motion.channels[track.nodes[i]][track.path] != NULL;
    }
    arena_t *scratch = arena_open(writer->arena);
    float *values = NEW(scratch, float, count), *held = NEW(scratch, float, count);
    sample_track(writer, &track, -1, values);
    layer_line(layer, "%s = ", track.declaration);
    put_value(layer, &track, values, count);
    if (driven) {
        layer_line(layer, "%s.timeSamples =", track.declaration);
        layer_open(layer);
        for (int s = 0, last = -1; s < writer->motion.times.count; s++) {
            sample_track(writer, &track, s, values);
            if (s && memcmp(values, held, count * sizeof *values) == 0)
                continue;
            if (last < s - 1)
                put_sample(writer, &track, s - 1, held, count);
            put_sample(writer, &track, last = s, values, count);
            memcpy(held, values, count * sizeof *values);
        }
        layer_close(layer);
    }
    arena_close(scratch);
}

void usd_write_transform(usd_writer_t *writer, int node)
{
    static const char *const DECLARATIONS[] = {"float3 xformOp:translate", "quatf xformOp:orient",
                                               "float3 xformOp:scale"};
    const transform_t *local = &writer->rest.locals[node];
    const bool set[] = {v3_length(local->translation) != 0, quat_angle(local->rotation, QUAT_IDENTITY) != 0,
                        v3_distance(local->scale, v3(1, 1, 1)) != 0};
    const char *order[3];
    int count = 0;
    for (channel_path_t path = PATH_TRANSLATION; path <= PATH_SCALE; path++)
        if (set[path] || writer->motion.channels[node][path]) {
            put_track(writer, (track_t){DECLARATIONS[path], path, &node, 1, .is_array = false});
            order[count++] = strchr(DECLARATIONS[path], ' ') + 1;
        }
    if (count) {
        layer_line(&writer->layer, "uniform token[] xformOpOrder = ");
        layer_strings(&writer->layer, order, count);
    }
}

static void put_shape_weights(usd_writer_t *writer)
{
    LIST(int) nodes = {0};
    LIST(const char *) names = {0};
    for (int n = 0; n < writer->document->nodes.count; n++) {
        if (!writer->rig.shape_names[n])
            continue;
        PUSH(writer->arena, nodes, n);
        for (int t = 0; t < width_of(writer, n, PATH_MORPH_WEIGHTS); t++)
            PUSH(writer->arena, names, writer->rig.shape_names[n][t]);
    }
    if (!nodes.count)
        return;
    layer_line(&writer->layer, "uniform token[] blendShapes = ");
    layer_strings(&writer->layer, names.items, names.count);
    put_track(writer, (track_t){"float[] blendShapeWeights", PATH_MORPH_WEIGHTS, nodes.items, nodes.count, true});
}

// With no clip, the animation holds only the morph targets' weights.
void usd_write_animation(usd_writer_t *writer, int skeleton, const char *const *joint_paths)
{
    static const char *const DECLARATIONS[] = {"float3[] translations", "quatf[] rotations", "half3[] scales"};
    layer_t *layer = &writer->layer;
    const usd_rig_t *rig = &writer->rig;
    const clip_t *clip = writer->motion.clip;
    bool needed = clip != NULL;
    for (int n = 0; n < writer->document->nodes.count; n++)
        needed |= rig->shape_names[n] != NULL;
    if (!needed)
        return;
    const char *name = clip ? clip->name : NULL;
    const char *identifier = layer_identifier(writer->arena, json_new_object(writer->arena), name, "Animation");
    layer_line(layer, "rel skel:animationSource = <%s/%s>", rig->skeletons.items[0].path, identifier);
    if (skeleton > 0)
        return;
    layer_open_prim(layer, (prim_t){"SkelAnimation", identifier, .name = name});
    if (clip && rig->joints.count) {
        layer_line(layer, "uniform token[] joints = ");
        layer_strings(layer, joint_paths, rig->joints.count);
        for (channel_path_t path = PATH_TRANSLATION; path <= PATH_SCALE; path++)
            put_track(writer, (track_t){DECLARATIONS[path], path, rig->joints.items, rig->joints.count, true});
    }
    put_shape_weights(writer);
    layer_close(layer);
}
