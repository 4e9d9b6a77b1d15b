// Nodes are reduced from the root outwards, each judged by where the skin that it carries ends up under the nodes that
// are already reduced, as in Frechette's Animation Compression Library. So what one leaves of its share, the next uses.
#include "motion/polish/keys.h"

enum { PROBES = 6, ATTEMPTS = 4, LONGEST_RUN = 256 }; // points a node; tries at the tolerance; frames between keys
static const float BARE_FLESH = 0.02f; // in sizes: how far from a joint its skin is taken to be, where it has none
static const float LOOSE_REACH = 0.5f; // and from a node that is no joint
static const float MORPH_ERROR = 2;    // of a weight, for each size of tolerance
static const float SHORT_STEP = 6e-5f; // radians: the most that 16 bits change a rotation
static const float SHORT_RANGE = 32767;

typedef struct {
    arena_t *arena; // for scratch
    const document_t *document;
    const puppet_t *puppet;
    const take_t *take;
    tree_t tree;
    int *ends;    // for each place in the tree's order, the place after all that is under it
    vec3 *probes; // PROBES a node, in its own space: the extremes of its skin
    bool *probed;
    mat4 *exact; // frames by nodes: world matrices
    take_t kept; // as the channels that are done leave it
} reducer_t;

// One channel's work.
typedef struct {
    const reducer_t *reducer;
    const channel_t *channel;
    const float *values; // a row a frame, as they will be stored
    int width;
    mat4 *above;  // a frame: the parent's world matrix, as reduced
    vec3 *points; // frames by WAYS: probes in the node's space, and
    vec3 *wanted; // where they belong in the world
    float budget;
} fitting_t;

static void place_probes(reducer_t *reducer)
{
    const puppet_t *puppet = reducer->puppet;
    const bool *in_skin = nodes_in_skins(reducer->arena, reducer->document);
    int *bones = NEW(reducer->arena, int, reducer->document->nodes.count);
    for (int b = 0; b < puppet->bone_count; b++)
        bones[puppet->bones[b].node] = b + 1;
    for (int n = 0; n < reducer->document->nodes.count; n++) {
        const node_t *node = &reducer->document->nodes.items[n];
        reducer->probed[n] = bones[n] || in_skin[n] || node->camera >= 0 || (node->mesh >= 0 && node->skin < 0);
        mat4 back;
        mat4_invert(&reducer->tree.world[n], &back);
        const vec3 head = mat4_translation(&reducer->tree.world[n]);
        for (int i = 0; i < PROBES; i++) {
            const vec3 way = v3_scale(puppet->basis.axes[i / 2], i % 2 ? -1 : 1);
            vec3 best = v3_step(head, way, (bones[n] || in_skin[n] ? BARE_FLESH : LOOSE_REACH) * puppet->size);
            for (int p = 0; p < puppet->outline.count && bones[n]; p++) {
                const vec3 point = point_out_of(&puppet->basis, puppet->outline.items[p].place);
                if (puppet->outline.items[p].bones[0] == bones[n] - 1 && v3_dot(v3_sub(point, best), way) > 0)
                    best = point;
            }
            reducer->probes[PROBES * n + i] = mat4_point(&back, best);
        }
    }
}

static reducer_t reducer_of(arena_t *arena, const document_t *document, const puppet_t *puppet, const take_t *take)
{
    const size_t nodes = (size_t)document->nodes.count;
    reducer_t reducer = {arena,
                         document,
                         puppet,
                         take,
                         tree_of(arena, document),
                         NEW(arena, int, nodes),
                         NEW(arena, vec3, PROBES * nodes),
                         NEW(arena, bool, nodes),
                         NEW(arena, mat4, nodes * (size_t)take->frame_count),
                         take_at_rest(arena, document, take->frame_count, take->rate)};
    const tree_t *tree = &reducer.tree;
    for (int i = tree->count - 1; i >= 0; i--)
        for (reducer.ends[i] = i + 1;
             reducer.ends[i] < tree->count && tree->depth[tree->order[reducer.ends[i]]] > tree->depth[tree->order[i]];)
            reducer.ends[i] = reducer.ends[reducer.ends[i]];
    for (int f = 0; f < take->frame_count; f++)
        pose_worlds(document, tree, take->frames[f].locals, reducer.exact + nodes * (size_t)f);
    place_probes(&reducer);
    return reducer;
}

static const mat4 *exact_world(const reducer_t *reducer, int frame, int node)
{
    return &reducer->exact[(size_t)frame * (size_t)reducer->document->nodes.count + (size_t)node];
}

static mat4 kept_world(const reducer_t *reducer, int frame, int node)
{
    mat4 world = MAT4_IDENTITY;
    for (; node >= 0; node = reducer->document->nodes.items[node].parent) {
        const mat4 local = mat4_from_transform(reducer->kept.frames[frame].locals[node]);
        world = mat4_multiply(&local, &world);
    }
    return world;
}

// Error is convex, so of all that a node carries only the outermost probes count: those furthest along 14 ways.
enum { WAYS = 14 };
static void gather_probes(fitting_t *fitting, int place, int frame)
{
    static const vec3 AXES[WAYS / 2] = {{{1, 0, 0}},  {{0, 1, 0}},  {{0, 0, 1}}, {{1, 1, 1}},
                                        {{1, 1, -1}}, {{1, -1, 1}}, {{-1, 1, 1}}};
    const reducer_t *reducer = fitting->reducer;
    const mat4 *world = exact_world(reducer, frame, fitting->channel->node);
    vec3 *wanted = fitting->wanted + (size_t)frame * WAYS;
    float reaches[WAYS];
    for (int w = 0; w < WAYS; w++) {
        wanted[w] = mat4_translation(world);
        reaches[w] = -INFINITY;
    }
    for (int i = place; i < reducer->ends[place]; i++) {
        const int node = reducer->tree.order[i];
        for (int p = 0; p < PROBES && (reducer->probed[node] || i == place); p++) {
            const vec3 point = mat4_point(exact_world(reducer, frame, node), reducer->probes[PROBES * node + p]);
            for (int w = 0; w < WAYS; w++) {
                const float reach = (w % 2 ? -1.0f : 1.0f) * v3_dot(point, AXES[w / 2]);
                wanted[w] = reach > reaches[w] ? point : wanted[w];
                reaches[w] = greater(reach, reaches[w]);
            }
        }
    }
    mat4 back;
    mat4_invert(world, &back);
    for (int w = 0; w < WAYS; w++)
        fitting->points[(size_t)frame * WAYS + (size_t)w] = mat4_point(&back, wanted[w]);
    fitting->above[frame] = kept_world(reducer, frame, reducer->document->nodes.items[fitting->channel->node].parent);
}

static transform_t local_between(const fitting_t *fitting, int from, int to, int frame)
{
    transform_t local = fitting->reducer->kept.frames[frame].locals[fitting->channel->node];
    const float share = to > from ? (float)(frame - from) / (float)(to - from) : 0;
    if (fitting->channel->path == PATH_ROTATION) {
        const quat *turns = (const quat *)fitting->values;
        local.rotation = quat_slerp(quat_unit(turns[from]), quat_unit(turns[to]), share);
    } else {
        const vec3 *points = (const vec3 *)fitting->values;
        *(fitting->channel->path == PATH_SCALE ? &local.scale : &local.translation) =
            v3_lerp(points[from], points[to], share);
    }
    return local;
}

static bool frame_fits(const fitting_t *fitting, int from, int to, int frame)
{
    if (fitting->channel->path == PATH_MORPH_WEIGHTS) {
        const float share = to > from ? (float)(frame - from) / (float)(to - from) : 0, *values = fitting->values;
        for (size_t i = 0, width = (size_t)fitting->width; i < width; i++)
            if (fabsf(lerp(values[(size_t)from * width + i], values[(size_t)to * width + i], share) -
                      values[(size_t)frame * width + i]) > fitting->budget)
                return false;
        return true;
    }
    const mat4 local = mat4_from_transform(local_between(fitting, from, to, frame));
    const mat4 world = mat4_multiply(&fitting->above[frame], &local);
    for (size_t w = (size_t)frame * WAYS; w < (size_t)(frame + 1) * WAYS; w++)
        if (v3_distance_squared(mat4_point(&world, fitting->points[w]), fitting->wanted[w]) > square(fitting->budget))
            return false;
    return true;
}

static bool run_fits(const fitting_t *fitting, int from, int to)
{
    bool fits = frame_fits(fitting, from, to, (from + to) / 2);
    for (int f = from + 1; f < to && fits; f++)
        fits = frame_fits(fitting, from, to, f);
    return fits;
}

// Returns how many frames are keys. Each run is as long as it can be; noise may spoil a few and not the next.
static int choose_keys(const fitting_t *fitting, int frames, bool may_be_still, int *keys)
{
    enum { MISSES = 4 };
    int count = 1, still = 0;
    while (may_be_still && still < frames && frame_fits(fitting, 0, 0, still))
        still++;
    for (int from = 0; from + 1 < frames && still < frames;) {
        int best = from + 1;
        for (int to = from + 2; to < frames && to - best <= MISSES + (to - from) / 8 && to - from <= LONGEST_RUN;
             to += 1 + (to - from) / 16)
            best = run_fits(fitting, from, to) ? to : best;
        from = keys[count++] =
            frames - 1 - best <= LONGEST_RUN && run_fits(fitting, from, frames - 1) ? frames - 1 : best;
    }
    return count;
}

static channel_t channel_at_keys(arena_t *arena, const fitting_t *fitting, const int *keys, int count, bool is_short)
{
    channel_t channel = *fitting->channel;
    const size_t width = (size_t)fitting->width;
    float *times = NEW(arena, float, count), *values = NEW(arena, float, is_short ? 0 : width *(size_t)count);
    int16_t *shorts = NEW(arena, int16_t, is_short ? width * (size_t)count : 0);
    for (size_t i = 0; i < width * (size_t)count; i++) {
        const float value = fitting->values[(size_t)keys[i / width] * width + i % width];
        times[i / width] = array_value(channel.times, (size_t)keys[i / width]);
        if (is_short)
            shorts[i] = (int16_t)roundf(value * SHORT_RANGE);
        else
            values[i] = value;
    }
    if (count < channel.times->count)
        channel.times = array_of(arena, SCALAR_F32, times, count, 1);
    array_t *array = array_of(arena, is_short ? SCALAR_I16 : SCALAR_F32, is_short ? (void *)shorts : values,
                              count * fitting->width / channel.values->width, channel.values->width);
    array->normalized = is_short;
    channel.values = array;
    return channel;
}

static channel_t reduce_channel(arena_t *arena, reducer_t *reducer, const channel_t *channel, int place, float budget,
                                bool may_be_still)
{
    const int frames = reducer->take->frame_count;
    arena_t *scratch = arena_open(reducer->arena);
    float *values = array_copy_floats(scratch, channel->values);
    const bool is_short = channel->path == PATH_ROTATION && SHORT_STEP * reducer->puppet->size < budget;
    for (size_t i = 0; is_short && i < 4 * (size_t)frames; i++)
        values[i] = roundf(clamp(values[i], -1, 1) * SHORT_RANGE) / SHORT_RANGE;
    fitting_t fitting = {reducer,
                         channel,
                         values,
                         channel_width(channel),
                         NEW(scratch, mat4, frames),
                         NEW(scratch, vec3, (size_t)frames * WAYS),
                         NEW(scratch, vec3, (size_t)frames * WAYS),
                         budget};
    for (int f = 0; f < frames && channel->path != PATH_MORPH_WEIGHTS; f++)
        gather_probes(&fitting, place, f);
    int *keys = NEW(scratch, int, frames);
    const int count = choose_keys(&fitting, frames, may_be_still, keys);
    const channel_t reduced = channel_at_keys(arena, &fitting, keys, count, is_short);
    const clip_t alone = {.channels = &reduced, .channel_count = 1};
    for (int f = 0; f < frames; f++)
        pose_play(&reducer->kept.frames[f], &alone, (float)f / reducer->take->rate);
    arena_close(scratch);
    return reduced;
}

// For each node, the most moving channels on a way from it to a leaf, its own included.
static int *channels_below(const reducer_t *reducer, const clip_t *clip)
{
    const int count = reducer->document->nodes.count;
    int *own = NEW(reducer->arena, int, count), *below = NEW(reducer->arena, int, count);
    for (int c = 0; c < clip->channel_count; c++)
        own[clip->channels[c].node] +=
            clip->channels[c].times->count > 1 && clip->channels[c].path != PATH_MORPH_WEIGHTS;
    for (int i = reducer->tree.count - 1; i >= 0; i--) {
        const int node = reducer->tree.order[i], parent = reducer->document->nodes.items[node].parent;
        below[node] += own[node];
        if (parent >= 0 && below[node] > below[parent])
            below[parent] = below[node];
    }
    return below;
}

// Errors along a chain add as squares do, so each channel gets an even part of the square that is left.
static clip_t reduce_clip(arena_t *arena, reducer_t *reducer, clip_t clip, float tolerance)
{
    const document_t *document = reducer->document;
    channel_t *channels = COPY(arena, channel_t, clip.channels, clip.channel_count);
    const int *below = channels_below(reducer, &clip);
    float *spent = NEW(reducer->arena, float, document->nodes.count);
    for (int f = 0; f < reducer->take->frame_count; f++)
        memcpy(reducer->kept.frames[f].locals, reducer->take->frames[f].locals,
               (size_t)document->nodes.count * sizeof(transform_t));
    bool timed = false; // one channel must keep the clip's length
    for (int i = 0; i < reducer->tree.count; i++) {
        const int node = reducer->tree.order[i], parent = document->nodes.items[node].parent;
        spent[node] = parent < 0 ? 0 : spent[parent];
        for (int c = 0, left = below[node]; c < clip.channel_count; c++) {
            if (channels[c].node != node || channels[c].times->count < 2)
                continue;
            const bool morphs = channels[c].path == PATH_MORPH_WEIGHTS;
            spent[node] += morphs ? 0 : (1 - spent[node]) / (float)left--;
            const float budget = tolerance * (morphs ? MORPH_ERROR / reducer->puppet->size : sqrtf(spent[node]));
            channels[c] = reduce_channel(arena, reducer, &clip.channels[c], i, budget, timed);
            timed = true;
        }
    }
    clip.channels = channels;
    return clip;
}

static float error_of(const reducer_t *reducer)
{
    const puppet_t *puppet = reducer->puppet;
    arena_t *scratch = arena_open(reducer->arena);
    mat4 *worlds = NEW(scratch, mat4, reducer->document->nodes.count);
    mat4 *unrests = NEW(scratch, mat4, puppet->bone_count), *errors = NEW(scratch, mat4, puppet->bone_count);
    for (int b = 0; b < puppet->bone_count; b++)
        mat4_invert(&reducer->tree.world[puppet->bones[b].node], &unrests[b]);
    float most = 0;
    for (int f = 0; f < reducer->take->frame_count; f++) {
        pose_worlds(reducer->document, &reducer->tree, reducer->kept.frames[f].locals, worlds);
        for (int b = 0; b < puppet->bone_count; b++) {
            const mat4 exact = mat4_multiply(exact_world(reducer, f, puppet->bones[b].node), &unrests[b]);
            errors[b] = mat4_multiply(&worlds[puppet->bones[b].node], &unrests[b]);
            for (int i = 0; i < 16; i++)
                errors[b].at[i] -= exact.at[i];
        }
        for (int p = 0; p < puppet->outline.count; p++) {
            const skin_point_t *point = &puppet->outline.items[p];
            const vec3 place = point_out_of(&puppet->basis, point->place);
            vec3 error = {{0}};
            for (int k = 0; k < 4 && point->amounts[k] > 0; k++)
                error = v3_step(error, mat4_point(&errors[point->bones[k]], place), point->amounts[k]);
            most = greater(most, v3_length(error));
        }
    }
    arena_close(scratch);
    return most;
}

clip_t clip_of_take_reduced(arena_t *arena, const document_t *document, const puppet_t *puppet, const take_t *take,
                            const char *name, float tolerance, float *error)
{
    const clip_t whole = clip_of_take(arena, document, take, name);
    if (error)
        *error = 0;
    if (!(tolerance > 0))
        return whole;
    clip_t best = whole;
    float reached = 0, aim = 0.97f * tolerance; // the probes miss a little of the outline
    arena_t *scratch = arena_open(arena);
    reducer_t reducer = reducer_of(scratch, document, puppet, take);
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        const clip_t clip = reduce_clip(arena, &reducer, whole, aim);
        const float found = error_of(&reducer);
        if (found <= tolerance) {
            best = clip;
            reached = found;
            break;
        }
        aim *= 0.95f * tolerance / found;
    }
    arena_close(scratch);
    if (error)
        *error = reached;
    return best;
}

size_t clip_key_bytes(const clip_t *clip)
{
    size_t bytes = 0;
    for (int c = 0; c < clip->channel_count; c++) {
        const channel_t *channel = &clip->channels[c];
        int first = 0;
        while (clip->channels[first].times != channel->times)
            first++;
        bytes += (size_t)channel->values->count * array_row_size(channel->values);
        bytes += first == c ? (size_t)channel->times->count * array_row_size(channel->times) : 0;
    }
    return bytes;
}
