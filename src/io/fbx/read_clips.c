// Bakes each animation stack into a clip. A node is sampled at its curves' keys, and once a frame between them.
#include "io/fbx/read_curves.h"

#include "base/text.h"

#include <stdlib.h>

static const double JUMP = 2e-4;      // seconds that a stepped curve takes to change, among curves that are not stepped
static const double WIDEST_GAP = 1.5; // frames between keys that need no sample between them
static const float SAME_VALUE = 1e-6f; // of a quaternion, a scale or a weight, and as a fraction of a translation
enum { LEAST_RATE = 24, USUAL_RATE = 30, MOST_RATE = 240, SAMPLE_COST = 64 /* bytes, counted against the limit */ };

typedef LIST(double) times_t;

typedef struct {
    fbx_reader_t *reader;
    arena_t *scratch;
    const char *name;
    double rate;                // frames a second
    double first_key, last_key; // of all curves
    double start, stop;
    LIST(fbx_link_t) driven; // the objects that have tracks
    LIST(channel_t) channels;
} baker_t;

// When one node or mesh is sampled.
typedef struct {
    times_t times;
    times_t jumps; // just beside the keys where a curve jumps
    bool keyed, smooth;
    const float *seconds; // from the clip's start
} timeline_t;

static double frame_rate(const fbx_reader_t *reader)
{
    static const double RATES[] = {30, 120, 100,  60,     50, 48, 30, 30,    29.97, 29.97,
                                   25, 24,  1000, 23.976, 0,  96, 72, 59.94, 119.88};
    const int64_t mode = fbx_property_integer(&reader->settings, "TimeMode", 0);
    double rate = mode >= 0 && mode < COUNT_OF(RATES) ? RATES[mode] : USUAL_RATE;
    rate = rate > 0 ? rate : fbx_property_number(&reader->settings, "CustomFrameRate", USUAL_RATE);
    return fmin(fmax(rate, LEAST_RATE), MOST_RATE);
}

static bool varies(const fbx_track_t *track)
{
    for (int i = 0; i < 3; i++)
        for (int k = 1; k < track->curves[i].count; k++)
            if (track->curves[i].keys[k].value != track->curves[i].keys[0].value)
                return true;
    return false;
}

static void attach_track(baker_t *baker, fbx_track_t track, fbx_link_t target)
{
    static const char *const NAMES[] = {"Lcl Translation", "Lcl Rotation", "Lcl Scaling", "DeformPercent", "Weight"};
    const int driven = text_index(target.property, NAMES, FBX_DRIVEN_COUNT);
    if (driven < 0) {
        if (*target.property && varies(&track))
            fbx_drops(baker->reader, "the animation of the property %s", target.property);
        return;
    }
    track.driven = (fbx_driven_t)driven;
    fbx_track_t **link = &target.object->tracks;
    while (*link)
        link = &(*link)->next;
    *link = COPY(baker->scratch, fbx_track_t, &track, 1);
    PUSH(baker->scratch, baker->driven, target);
    for (int i = 0; i < 3; i++)
        if (track.curves[i].count) {
            baker->first_key = fmin(baker->first_key, track.curves[i].keys[0].time);
            baker->last_key = fmax(baker->last_key, track.curves[i].keys[track.curves[i].count - 1].time);
        }
}

static void add_track(baker_t *baker, const fbx_layer_t *layer, const fbx_object_t *node)
{
    static const char *const COMPONENTS[] = {"d|X", "d|Y", "d|Z"};
    fbx_track_t track = {.layer = layer};
    for (int i = 0; i < node->inputs.count; i++) {
        const fbx_link_t link = node->inputs.items[i];
        if (fbx_is(link.object, "AnimationCurve", NULL))
            track.curves[clamp_int(text_index(link.property, COMPONENTS, 3), 0, 2)] =
                fbx_curve_of(baker->scratch, baker->reader, link.object);
    }
    for (int i = 0; i < node->outputs.count; i++)
        attach_track(baker, track, node->outputs.items[i]);
}

// The lowest layer overrides the still values, whatever it says.
static void add_layers(baker_t *baker, const fbx_object_t *stack)
{
    bool lowest = true;
    for (int i = 0; i < stack->inputs.count; i++) {
        const fbx_object_t *object = stack->inputs.items[i].object;
        if (!fbx_is(object, "AnimationLayer", NULL) || fbx_property_integer(object, "Mute", 0))
            continue;
        const int mode = (int)fbx_property_integer(object, "BlendMode", BLEND_ADD);
        fbx_layer_t *layer = NEW(baker->scratch, fbx_layer_t, 1);
        *layer = (fbx_layer_t){
            .object = object,
            .weight = lowest ? 100 : (float)fbx_property_number(object, "Weight", 100),
            .blend = lowest ? BLEND_PASS_THROUGH : (fbx_blend_t)clamp_int(mode, BLEND_ADD, BLEND_PASS_THROUGH),
            .composes_rotations = !lowest && fbx_property_integer(object, "RotationAccumulationMode", 0) == 0,
            .multiplies_scales = fbx_property_integer(object, "ScaleAccumulationMode", 0) == 0,
        };
        lowest = false;
        for (int k = 0; k < object->inputs.count; k++)
            if (fbx_is(object->inputs.items[k].object, "AnimationCurveNode", NULL))
                add_track(baker, layer, object->inputs.items[k].object);
    }
}

// The stack's span, which ends early if its keys do; or else that of the keys.
static void choose_span(baker_t *baker, const fbx_object_t *stack)
{
    baker->start = fbx_property_number(stack, "LocalStart", 0) / FBX_TICKS_PER_SECOND;
    baker->stop = fbx_property_number(stack, "LocalStop", 0) / FBX_TICKS_PER_SECOND;
    if (baker->stop <= baker->start || baker->stop < baker->first_key || baker->start > baker->last_key) {
        baker->start = baker->first_key;
        baker->stop = baker->last_key;
    }
    if (baker->last_key > baker->start)
        baker->stop = fmin(baker->stop, baker->last_key);
    if (fmax(baker->start - baker->first_key, baker->last_key - baker->stop) * baker->rate > WIDEST_GAP)
        fbx_drops(baker->reader, "keys outside the time span of \"%s\"", baker->name);
}

static void add_curve_times(arena_t *arena, const baker_t *baker, timeline_t *timeline, fbx_curve_t curve)
{
    reading_unpack(baker->reader->reading, (size_t)curve.count * sizeof(double));
    for (int k = 0; k < curve.count; k++) {
        const fbx_key_t *key = &curve.keys[k];
        timeline->keyed = true;
        PUSH(arena, timeline->times, key->time);
        if (k + 1 == curve.count || (key->value == key[1].value && key->run != RUN_CUBIC))
            continue;
        timeline->smooth |= key->run != RUN_HOLD;
        if (key->run == RUN_HOLD || key->run == RUN_HOLD_NEXT)
            PUSH(arena, timeline->jumps, key->run == RUN_HOLD ? key[1].time - JUMP : key->time + JUMP);
    }
}

static void add_times(arena_t *arena, const baker_t *baker, timeline_t *timeline, const fbx_object_t *object,
                      bool only_scale)
{
    for (const fbx_track_t *track = object->tracks; track; track = track->next) {
        if (only_scale && (track->driven != FBX_SCALING || !varies(track)))
            continue;
        for (int i = 0; i < 3; i++)
            add_curve_times(arena, baker, timeline, track->curves[i]);
        if (track->layer->object->tracks)
            add_curve_times(arena, baker, timeline, track->layer->object->tracks->curves[0]);
    }
}

static int compare_times(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// Sorts the times, keeps those in the clip that a float tells apart, and fills wide gaps.
static void finish_timeline(arena_t *arena, const baker_t *baker, timeline_t *timeline)
{
    times_t keys = timeline->times, times = {0};
    for (int i = 0; timeline->smooth && i < timeline->jumps.count; i++)
        PUSH(arena, keys, timeline->jumps.items[i]);
    PUSH(arena, keys, baker->stop);
    qsort(keys.items, (size_t)keys.count, sizeof(double), compare_times);
    PUSH(arena, times, baker->start);
    for (int k = 0; k < keys.count && keys.items[k] <= baker->stop; k++) {
        const double last = times.items[times.count - 1], gap = keys.items[k] - last;
        const double steps = timeline->smooth && gap * baker->rate > WIDEST_GAP ? round(gap * baker->rate) : 1;
        if (gap > 0)
            reading_unpack(baker->reader->reading, (size_t)fmin(steps, 1e12) * SAMPLE_COST);
        for (int64_t i = (int64_t)steps - 1; i >= 0; i--) {
            const double time = keys.items[k] - gap * (double)i / steps;
            if ((float)(time - baker->start) > (float)(times.items[times.count - 1] - baker->start))
                PUSH(arena, times, time);
        }
    }
    float *seconds = NEW(arena, float, times.count);
    for (int k = 0; k < times.count; k++)
        seconds[k] = (float)(times.items[k] - baker->start);
    timeline->times = times;
    timeline->seconds = seconds;
}

static bool rows_match(const float *a, const float *b, size_t width, channel_path_t path)
{
    const float tolerance = SAME_VALUE * (path == PATH_TRANSLATION ? v3_length(*(const vec3 *)a) : 1);
    for (size_t i = 0; i < width; i++)
        if (!(fabsf(a[i] - b[i]) <= tolerance))
            return false;
    return true;
}

// Leaves out the keys in the middle of a hold, and the whole channel if it only holds `rest`, which may be NULL.
static void add_channel(baker_t *baker, const timeline_t *timeline, channel_t channel, float *values, size_t width,
                        const float *rest)
{
    arena_t *arena = baker->reader->arena;
    const size_t count = (size_t)timeline->times.count;
    float *seconds = COPY(baker->scratch, float, timeline->seconds, count);
    size_t kept = 1;
    for (size_t k = 1; k < count; k++) {
        const float *last = values + (kept - 1) * width, *row = values + k * width;
        if (k + 1 < count && rows_match(last, row, width, channel.path) &&
            rows_match(last, row + width, width, channel.path))
            continue;
        memmove(values + kept * width, row, width * sizeof(float));
        seconds[kept++] = seconds[k];
    }
    if (rest && kept <= 2 && rows_match(rest, values, width, channel.path) &&
        rows_match(rest, values + (kept - 1) * width, width, channel.path))
        return;
    const size_t row_width = channel.path == PATH_MORPH_WEIGHTS ? 1 : width;
    channel.interpolation = timeline->smooth || !timeline->jumps.count ? INTERPOLATE_LINEAR : INTERPOLATE_STEP;
    channel.times = array_of(arena, SCALAR_F32, COPY(arena, float, seconds, kept), (int)kept, 1);
    channel.values = array_of(arena, SCALAR_F32, COPY(arena, float, values, kept *width),
                              (int)(kept * width / row_width), (int)row_width);
    PUSH(arena, baker->channels, channel);
}

static void bake_node(arena_t *arena, baker_t *baker, int index)
{
    const fbx_reader_t *reader = baker->reader;
    const fbx_model_t *models = reader->models.items, *model = &models[index];
    const node_t *node = &reader->document->nodes.items[index];
    if (node->skin >= 0 || (node->parent != model->parent && !model->object->tracks))
        return;
    timeline_t timeline = {0};
    add_times(arena, baker, &timeline, model->object, false);
    const bool keyed = timeline.keyed;
    for (const fbx_model_t *at = model; at->inherit != INHERIT_MATRIX && at->parent >= 0; at = &models[at->parent])
        add_times(arena, baker, &timeline, models[at->parent].object, true);
    finish_timeline(arena, baker, &timeline);
    const int count = timeline.times.count;
    vec3 *translations = NEW(arena, vec3, count), *scales = NEW(arena, vec3, count);
    quat *rotations = NEW(arena, quat, count);
    bool sheared = false;
    for (int k = 0; k < count; k++) {
        mat4 local = fbx_model_local(reader, index, timeline.times.items[k]);
        local = fbx_node_local(reader, index, &local);
        transform_t parts;
        sheared |= fbx_split(reader, &local, &parts);
        translations[k] = parts.translation;
        rotations[k] = quat_beside(parts.rotation, k ? rotations[k - 1] : node->local.rotation);
        scales[k] = parts.scale;
    }
    if (sheared)
        findings_add(reader->reading->findings, SEVERITY_WARNING, "shear_lost", "scale its parent evenly",
                     "\"%s\" shears in \"%s\", which a clip cannot hold", node->name, baker->name);
    // A keyed node keeps its rotation even at rest, so that a clip which only holds a pose still has its length.
    add_channel(baker, &timeline, (channel_t){.node = index, .path = PATH_TRANSLATION}, (float *)translations, 3,
                node->local.translation.at);
    add_channel(baker, &timeline, (channel_t){.node = index, .path = PATH_ROTATION}, (float *)rotations, 4,
                keyed ? NULL : node->local.rotation.at);
    add_channel(baker, &timeline, (channel_t){.node = index, .path = PATH_SCALE}, (float *)scales, 3,
                node->local.scale.at);
}

static void bake_morphs(arena_t *arena, baker_t *baker, const fbx_model_t *model)
{
    timeline_t timeline = {0};
    for (int t = 0; t < model->morphs.count; t++)
        add_times(arena, baker, &timeline, model->morphs.items[t].channel, false);
    if (!timeline.keyed)
        return;
    finish_timeline(arena, baker, &timeline);
    const size_t width = (size_t)model->morphs.count, count = width * (size_t)timeline.times.count;
    reading_unpack(baker->reader->reading, count * sizeof(float));
    float *weights = NEW(arena, float, count);
    for (size_t i = 0; i < count; i++)
        weights[i] = fbx_morph_weight(&model->morphs.items[i % width], timeline.times.items[i / width]);
    add_channel(baker, &timeline, (channel_t){.node = model->mesh_node, .path = PATH_MORPH_WEIGHTS}, weights, width,
                NULL);
}

static void read_clip(fbx_reader_t *reader, const fbx_object_t *stack)
{
    baker_t baker = {reader,
                     arena_open(reader->scratch),
                     stack->name,
                     frame_rate(reader),
                     .first_key = INFINITY,
                     .last_key = -INFINITY};
    add_layers(&baker, stack);
    if (baker.first_key <= baker.last_key) {
        choose_span(&baker, stack);
        for (int m = 0; m < reader->models.count; m++) {
            checkpoint(arena_context(reader->arena), "reading", (double)m / reader->models.count);
            arena_t *scratch = arena_open(baker.scratch);
            bake_node(scratch, &baker, m);
            bake_morphs(scratch, &baker, &reader->models.items[m]);
            arena_close(scratch);
        }
    }
    if (baker.channels.count)
        PUSH(reader->arena, reader->document->clips,
             {.name = stack->name, .channels = baker.channels.items, .channel_count = baker.channels.count});
    for (int i = 0; i < baker.driven.count; i++)
        baker.driven.items[i].object->tracks = NULL;
    arena_close(baker.scratch);
}

void fbx_read_clips(fbx_reader_t *reader)
{
    for (int i = 0; i < reader->objects.count; i++)
        if (fbx_is(&reader->objects.items[i], "AnimationStack", NULL))
            read_clip(reader, &reader->objects.items[i]);
}
