#include "skin/bind.h"

#include "base/pool.h"
#include "skin/judge.h"
#include "skin/rows.h"
#include "skin/stiffen.h"

#include <string.h>

enum { SMOOTHING_PASSES = 2 };
#define SMOOTHING_REACH 0.15f // in distances to the nearest bone
#define KERNEL_REACH 1.35f    // of a site's say over the points near it, in spacings
#define EYE_REACH 1.4f        // in radii of the smallest piece around an eye
#define EYE_DEPTH 4.0f        // and at most this many times the distance to the nearest surface
#define LEAST_WEIGHT 0.004f

typedef struct {
    const surface_t *surface;
    const evidence_t *evidence;
    mixer_t *mixers; // one a worker
    blend_t *blends; // one a site
    blend_t *smoothed;
    weights_t weights; // one row a point of the surface
} binding_t;

static void smooth_sites(void *shared, int begin, int end, int worker)
{
    const binding_t *binding = shared;
    const proxy_t *proxy = &binding->evidence->proxy;
    mixer_t mixer = binding->mixers[worker];
    for (int s = begin; s < end; s++) {
        const float pull = square(SMOOTHING_REACH * binding->evidence->heat.distance[s]) / proxy->sites[s].area;
        float total = 0;
        for (int e = proxy->links.starts[s]; e < proxy->links.starts[s + 1]; e++) {
            mixer_add(&mixer, &binding->blends[proxy->links.columns[e]], pull * proxy->links.values[e]);
            total += pull * proxy->links.values[e];
        }
        mixer_add(&mixer, &binding->blends[s], greater(1, total / 2));
        binding->smoothed[s] = mixer_pour(&mixer, BLEND_WIDTH);
    }
}

static void smooth(arena_t *arena, binding_t *binding)
{
    binding->smoothed = NEW(arena, blend_t, binding->evidence->proxy.count);
    for (int pass = 0; pass < SMOOTHING_PASSES; pass++) {
        parallel_for(arena, binding->evidence->proxy.count, 256, smooth_sites, binding);
        blend_t *spare = binding->blends;
        binding->blends = binding->smoothed;
        binding->smoothed = spare;
    }
}

// Every weight is lowered by the first that does not fit, so that an influence fades out instead of being cut off.
static void store_tapered(const binding_t *binding, int point, blend_t blend)
{
    const weights_t *weights = &binding->weights;
    const float floor = greater(blend.count > weights->width ? blend.amounts[weights->width] : 0, LEAST_WEIGHT);
    float sum = 0;
    int count = 0;
    for (; count < blend.count && count < weights->width && (!count || blend.amounts[count] > 1.01f * floor); count++)
        sum += blend.amounts[count] = greater(blend.amounts[count] - floor, 1e-6f);
    for (int k = 0; k < count; k++) {
        const ptrdiff_t slot = (ptrdiff_t)point * weights->width + k;
        weights->joints[slot] = (uint16_t)binding->evidence->bones.items[blend.bones[k]].joint;
        weights->amounts[slot] = blend.amounts[k] / sum;
    }
}

static float say_over(vec3 point, vec3 site, float spacing)
{
    return square(greater(1 - v3_distance_squared(site, point) / (square(KERNEL_REACH * spacing) + 1e-12f), 0));
}

// A point takes after the sites around it. A coarse neighbour reaches little farther than its own site does.
static void carry_to_points(void *shared, int begin, int end, int worker)
{
    const binding_t *binding = shared;
    const proxy_t *proxy = &binding->evidence->proxy;
    const sparse_t *links = &proxy->links;
    mixer_t mixer = binding->mixers[worker];
    for (int p = begin; p < end; p++) {
        const int s = proxy->site_of[p];
        const site_t *own = &proxy->sites[s];
        const vec3 point = binding->surface->points[p];
        mixer_add(&mixer, &binding->blends[s], say_over(point, own->place, own->spacing) + 0.01f);
        for (int e = links->starts[s]; e < links->starts[s + 1] && own->point_count > 1; e++) {
            const site_t *other = &proxy->sites[links->columns[e]];
            const float say = say_over(point, other->place, lesser(other->spacing, 1.5f * own->spacing));
            if (say > 0)
                mixer_add(&mixer, &binding->blends[links->columns[e]], say);
        }
        store_tapered(binding, p, mixer_pour(&mixer, binding->weights.width + 1));
    }
}

// An eye moves the piece around it, if that is a ball, and any others within that; nothing else.
static void bind_eye(arena_t *arena, binding_t *binding, const joint_t *eye, int joint)
{
    const surface_t *surface = binding->surface;
    const proxy_t *proxy = &binding->evidence->proxy;
    const vec3 centre = surface_from_world(surface, eye->position);
    float *reaches = NEW(arena, float, proxy->piece_count);
    float nearest = INFINITY;
    int ball = 0;
    for (int p = 0; p < surface->used_count; p++) {
        const int piece = proxy->sites[proxy->site_of[p]].piece;
        reaches[piece] = greater(reaches[piece], v3_distance(surface->points[p], centre));
        nearest = lesser(nearest, v3_distance(surface->points[p], centre));
    }
    for (int piece = 1; piece < proxy->piece_count; piece++)
        ball = reaches[piece] > 0 && reaches[piece] < reaches[ball] ? piece : ball;
    const float reach = lesser(EYE_REACH * reaches[ball], EYE_DEPTH * nearest);
    for (int p = 0; p < surface->used_count; p++)
        if (reaches[proxy->sites[proxy->site_of[p]].piece] <= reach)
            row_write(&binding->weights, p, &(blend_t){{joint}, {1}, 1}, 1);
}

static void unweld(const weights_t *to, const weights_t *from, const int *point_of)
{
    const size_t width = (size_t)to->width;
    for (size_t v = 0; v < (size_t)to->vertex_count; v++) {
        memcpy(&to->joints[v * width], &from->joints[(size_t)point_of[v] * width], width * sizeof *to->joints);
        memcpy(&to->amounts[v * width], &from->amounts[(size_t)point_of[v] * width], width * sizeof *to->amounts);
    }
}

weights_t bind_weights(arena_t *arena, const surface_t *surface, const skeleton_t *skeleton, int influences)
{
    const weights_t weights = rows_create(arena, surface->source_count, influences);
    arena_t *scratch = arena_open(arena);
    const evidence_t evidence = evidence_gather(scratch, surface, skeleton);
    checkpoint(arena_context(arena), "refining weights", 0.85);
    binding_t binding = {surface,
                         &evidence,
                         NEW(scratch, mixer_t, worker_count(arena)),
                         judge_sites(scratch, &evidence),
                         NULL,
                         rows_create(scratch, surface->point_count, influences)};
    for (int w = 0; w < worker_count(arena); w++)
        binding.mixers[w] = (mixer_t){NEW(scratch, float, evidence.bones.count + CACHE_LINE),
                                      NEW(scratch, int, evidence.bones.count + CACHE_LINE), 0};
    smooth(scratch, &binding);
    stiffen_pieces(scratch, &evidence, binding.blends);
    parallel_for(arena, surface->point_count, 1024, carry_to_points, &binding);
    for (int j = 0; j < skeleton->joints.count; j++)
        if (skeleton->joints.items[j].role.part == PART_EYE && skeleton->joints.items[j].deforms)
            bind_eye(scratch, &binding, &skeleton->joints.items[j], j);
    unweld(&weights, &binding.weights, surface->point_of);
    arena_close(scratch);
    return weights;
}
