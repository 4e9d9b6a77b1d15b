// Where a node keeps moving against the same thing, its keys are rewritten one for one and keep their times and
// interpolation. Any other node is sampled.
#include "motion/reframe.h"

#include "math/ranking.h"
#include "pose/pose.h"

static const float EVEN = 1e-4f;          // scales that differ by this share are one
static const float VISIBLE_SHEAR = 0.01f; // as a share of the scale
static const float SAME_TIME = 1e-4f;     // seconds
static const float MOST_SAMPLES = 2e5f;   // in one clip, beside its own keys

typedef struct {
    arena_t *arena, *scratch;
    const document_t *before;
    document_t *after;
    const seat_t *seats;
    tree_t tree;       // of `before`
    const mat4 *grips; // each node in the space of its leader
    const bool *stays; // neither it nor its parent has changed
    findings_t *findings;
} reframing_t;

typedef LIST(channel_t) channels_t;

static mat4 product(mat4 a, mat4 b)
{
    return mat4_multiply(&a, &b);
}

static mat4 inverse_of(mat4 m)
{
    mat4 inverse;
    mat4_invert(&m, &inverse);
    return inverse;
}

static mat4 world_in(const mat4 *worlds, int node)
{
    return node < 0 ? MAT4_IDENTITY : worlds[node];
}

static int leader_of(const reframing_t *r, int node)
{
    return node < 0 ? -1 : r->seats[node].leader;
}

static bool is_even(vec3 scale)
{
    return fabsf(scale.x - scale.y) <= EVEN * scale.x && fabsf(scale.x - scale.z) <= EVEN * scale.x;
}

// The nearest transform. Sets `sheared` if that is visibly not the matrix.
static transform_t without_shear(mat4 m, bool *sheared)
{
    vec3 axes[3], scale;
    for (int i = 0; i < 3; i++) {
        axes[i] = mat4_direction(&m, v3(i == 0, i == 1, i == 2));
        scale.at[i] = v3_length(axes[i]) * (i == 0 && mat4_determinant(&m) < 0 ? -1.0f : 1.0f);
        axes[i] = v3_scale(axes[i], scale.at[i] != 0 ? 1 / scale.at[i] : 0);
    }
    for (int i = 0; i < 3; i++)
        *sheared |= fabsf(v3_dot(axes[i], axes[(i + 1) % 3])) > VISIBLE_SHEAR;
    return (transform_t){mat4_translation(&m), quat_unit(quat_from_axes(axes[0], axes[1], axes[2])), scale};
}

// What takes the space of a node's old parent to that of its new one, at rest.
static mat4 change_of_parent(const reframing_t *r, int node)
{
    const int was = r->before->nodes.items[node].parent, now = r->after->nodes.items[node].parent;
    if (leader_of(r, now) == was)
        return inverse_of(world_in(r->grips, now));
    return product(inverse_of(now < 0 ? MAT4_IDENTITY : r->seats[now].world), world_in(r->tree.world, was));
}

static mat4 local_at_rest(const reframing_t *r, int node)
{
    const int parent = r->after->nodes.items[node].parent;
    if (leader_of(r, node) == node && !r->seats[node].clean)
        return product(product(change_of_parent(r, node), mat4_from_transform(r->before->nodes.items[node].local)),
                       r->grips[node]);
    return product(inverse_of(parent < 0 ? MAT4_IDENTITY : r->seats[parent].world), r->seats[node].world);
}

// For each node, and for -1, the nearest at or above it that the clip moves.
static const int *find_movers(const reframing_t *r, arena_t *arena, const clip_t *clip)
{
    int *movers = NEW(arena, int, r->tree.count + 1) + 1;
    for (int n = -1; n < r->tree.count; n++)
        movers[n] = -1;
    for (int c = 0; c < clip->channel_count; c++)
        if (clip->channels[c].path <= PATH_SCALE)
            movers[clip->channels[c].node] = clip->channels[c].node;
    for (int i = 0; i < r->tree.count; i++)
        if (movers[r->tree.order[i]] < 0)
            movers[r->tree.order[i]] = movers[r->before->nodes.items[r->tree.order[i]].parent];
    return movers;
}

static bool scales_evenly(const reframing_t *r, const clip_t *clip, int node)
{
    bool even = is_even(r->before->nodes.items[node].local.scale);
    for (const channel_t *channel = clip->channels; channel < clip->channels + clip->channel_count; channel++) {
        if (channel->node != node || channel->path != PATH_SCALE)
            continue;
        for (int k = 0; k < channel->times->count && even; k++) {
            vec3 scale;
            channel_sample(channel, array_value(channel->times, (size_t)k), scale.at);
            even = is_even(scale);
        }
    }
    return even;
}

// The new local transform is `outer`, the old one, then `inner`. All three paths are linear in their keys.
static channel_t rewritten(arena_t *arena, channel_t channel, transform_t outer, transform_t inner)
{
    float *values = array_copy_floats(arena, channel.values);
    for (int row = 0; row < channel.values->count; row++) {
        const bool tangent = channel.interpolation == INTERPOLATE_CUBIC && row % 3 != 1;
        if (channel.path == PATH_ROTATION) {
            quat *key = (quat *)values + row;
            *key = quat_multiply(quat_multiply(outer.rotation, *key), inner.rotation);
            *key = tangent ? *key : quat_unit(*key);
            continue;
        }
        vec3 *key = (vec3 *)values + row;
        if (channel.path == PATH_SCALE)
            *key = v3_scale(*key, outer.scale.x * inner.scale.x);
        else
            *key = v3_step(quat_rotate(outer.rotation, v3_scale(*key, outer.scale.x)), outer.translation, !tangent);
    }
    channel.values = array_of(arena, SCALAR_F32, values, channel.values->count, channel.values->width);
    return channel;
}

// Returns false, having added nothing, if the node's own keys cannot say how it moves now.
static bool rewrite_keys(const reframing_t *r, const clip_t *clip, const int *movers, int node, channels_t *channels)
{
    const int parent = r->after->nodes.items[node].parent;
    if (leader_of(r, node) != node || movers[r->before->nodes.items[node].parent] != movers[leader_of(r, parent)])
        return false;
    bool sheared = false;
    const transform_t outer = without_shear(change_of_parent(r, node), &sheared);
    const transform_t inner = without_shear(r->grips[node], &sheared);
    if (sheared || !is_even(outer.scale) || !is_even(inner.scale) ||
        (quat_angle(inner.rotation, QUAT_IDENTITY) > EVEN && !scales_evenly(r, clip, node)))
        return false;
    for (int c = 0; c < clip->channel_count; c++)
        if (clip->channels[c].node == node && clip->channels[c].path <= PATH_SCALE)
            PUSH(r->arena, *channels, rewritten(r->arena, clip->channels[c], outer, inner));
    return true;
}

// Every key, the instant before each step, and every half frame: a joint that follows another moves on arcs.
static const array_t *sample_times(arena_t *arena, arena_t *scratch, const clip_t *clip)
{
    LIST(float) times = {0};
    const float duration = clip_duration(clip), rate = lesser(2 * clip_frame_rate(clip), MOST_SAMPLES / duration);
    for (int f = 0; (float)f / rate < duration; f++)
        PUSH(scratch, times, (float)f / rate);
    for (int c = 0; c < clip->channel_count; c++)
        for (int k = 0; k < clip->channels[c].times->count; k++) {
            const float time = array_value(clip->channels[c].times, (size_t)k);
            PUSH(scratch, times, time);
            if (k > 0 && clip->channels[c].interpolation == INTERPOLATE_STEP)
                PUSH(scratch, times, greater(0, time - 2 * SAME_TIME));
        }
    PUSH(scratch, times, duration);
    sort_floats(times.items, times.count);
    int kept = 1;
    for (int i = 1; i < times.count; i++) {
        kept += times.items[i] - times.items[kept - 1] > SAME_TIME;
        times.items[kept - 1] = times.items[i];
    }
    return array_of(arena, SCALAR_F32, COPY(arena, float, times.items, kept), kept, 1);
}

static void add_sampled(const reframing_t *r, int node, const array_t *times, const transform_t *keys,
                        channels_t *channels)
{
    vec3 *places = NEW(r->arena, vec3, times->count), *scales = NEW(r->arena, vec3, times->count);
    quat *turns = NEW(r->arena, quat, times->count);
    const vec3 rest = r->after->nodes.items[node].local.scale;
    bool scaled = false;
    for (int k = 0; k < times->count; k++) {
        places[k] = keys[k].translation;
        turns[k] = k ? quat_beside(keys[k].rotation, turns[k - 1]) : keys[k].rotation;
        scales[k] = keys[k].scale;
        scaled |= v3_distance(scales[k], rest) > EVEN * v3_length(rest);
    }
    const void *const values[] = {[PATH_TRANSLATION] = places, [PATH_ROTATION] = turns, [PATH_SCALE] = scales};
    for (channel_path_t path = 0; path <= (scaled ? PATH_SCALE : PATH_ROTATION); path++) {
        const array_t *array =
            array_of(r->arena, SCALAR_F32, values[path], times->count, path == PATH_ROTATION ? 4 : 3);
        PUSH(r->arena, *channels, (channel_t){node, path, INTERPOLATE_LINEAR, times, .values = array});
    }
}

static void sample_nodes(const reframing_t *r, const clip_t *clip, const int *nodes, int count, channels_t *channels)
{
    arena_t *scratch = arena_open(r->scratch);
    const array_t *times = sample_times(r->arena, scratch, clip);
    transform_t *keys = NEW(scratch, transform_t, (size_t)count * (size_t)times->count);
    mat4 *worlds = NEW(scratch, mat4, r->tree.count);
    pose_t pose = pose_at_rest(scratch, r->before);
    bool sheared = false;
    for (int k = 0; k < times->count; k++) {
        pose_play(&pose, clip, array_value(times, (size_t)k));
        pose_worlds(r->before, &r->tree, pose.locals, worlds);
        for (int i = 0; i < count; i++) {
            const int parent = r->after->nodes.items[nodes[i]].parent;
            const mat4 above = product(world_in(worlds, leader_of(r, parent)), world_in(r->grips, parent));
            const mat4 own = product(world_in(worlds, leader_of(r, nodes[i])), r->grips[nodes[i]]);
            keys[(size_t)i * (size_t)times->count + (size_t)k] =
                without_shear(product(inverse_of(above), own), &sheared);
        }
    }
    for (int i = 0; i < count; i++)
        add_sampled(r, nodes[i], times, keys + (size_t)i * (size_t)times->count, channels);
    if (sheared)
        findings_add(r->findings, SEVERITY_WARNING, "scale_approximated",
                     "scale joints evenly, or keep the rig's names",
                     "the clip '%s' stretches joints along axes that they no longer have, so it differs a little",
                     clip->name ? clip->name : "");
    arena_close(scratch);
}

static void carry_clip(const reframing_t *r, clip_t *clip)
{
    arena_t *scratch = arena_open(r->scratch);
    const int *movers = find_movers(r, scratch, clip);
    channels_t channels = {0};
    LIST(int) sampled = {0};
    for (int c = 0; c < clip->channel_count; c++)
        if (clip->channels[c].path > PATH_SCALE || r->stays[clip->channels[c].node])
            PUSH(r->arena, channels, clip->channels[c]);
    for (int n = 0; n < r->after->nodes.count; n++) {
        const bool still = movers[leader_of(r, n)] == movers[leader_of(r, r->after->nodes.items[n].parent)];
        if (!r->stays[n] && !still && !rewrite_keys(r, clip, movers, n, &channels))
            PUSH(scratch, sampled, n);
    }
    if (!channels.count && !sampled.count) // it moved nothing that shows, and must keep a channel
        PUSH(scratch, sampled, clip->channels[0].node);
    if (sampled.count)
        sample_nodes(r, clip, sampled.items, sampled.count, &channels);
    clip->channels = channels.items;
    clip->channel_count = channels.count;
    arena_close(scratch);
}

static void set_rest(const reframing_t *r, int node)
{
    bool sheared = false;
    transform_t *local = &r->after->nodes.items[node].local;
    *local = without_shear(local_at_rest(r, node), &sheared);
    if (r->seats[node].clean)
        local->scale = v3(1, 1, 1);
    if (sheared)
        findings_add(r->findings, SEVERITY_WARNING, "scale_approximated", "scale joints evenly",
                     "an object under an unevenly scaled joint has changed its shape a little");
}

void document_reframe(arena_t *arena, document_t *after, const document_t *before, const seat_t *seats,
                      findings_t *findings)
{
    arena_t *scratch = arena_open(arena);
    const int count = after->nodes.count;
    mat4 *grips = NEW(scratch, mat4, count);
    bool *same = NEW(scratch, bool, count + 1) + 1, *stays = NEW(scratch, bool, count);
    const reframing_t r = {arena, scratch, before, after, seats, tree_of(scratch, before), grips, stays, findings};
    same[-1] = true;
    for (int n = 0; n < count; n++) {
        same[n] = seats[n].leader == n;
        for (int i = 0; i < 16 && same[n]; i++)
            same[n] = seats[n].world.at[i] == r.tree.world[n].at[i];
        grips[n] =
            same[n] ? MAT4_IDENTITY : product(inverse_of(world_in(r.tree.world, seats[n].leader)), seats[n].world);
    }
    for (int n = 0; n < count; n++) {
        const int parent = after->nodes.items[n].parent;
        stays[n] = same[n] && same[parent] && parent == before->nodes.items[n].parent;
        if (!stays[n])
            set_rest(&r, n);
    }
    for (int c = 0; c < after->clips.count; c++)
        carry_clip(&r, &after->clips.items[c]);
    arena_close(scratch);
}
