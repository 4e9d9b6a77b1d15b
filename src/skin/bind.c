#include "skin/bind.h"

#include "base/pool.h"
#include "skin/judge.h"
#include "skin/stiffen.h"

#include <string.h>

enum { SMOOTHING_PASSES = 2 };
#define SMOOTHING_REACH 0.15f // in distances to the nearest bone
#define KERNEL_REACH 1.35f    // of a site's say over the points near it, in spacings
#define EYE_REACH 1.3f        // in radii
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

static float say_over(const site_t *site, vec3 point)
{
    return square(
        greater(1 - v3_distance_squared(site->place, point) / (square(KERNEL_REACH * site->spacing) + 1e-12f), 0));
}

static void carry_to_points(void *shared, int begin, int end, int worker)
{
    const binding_t *binding = shared;
    const proxy_t *proxy = &binding->evidence->proxy;
    mixer_t mixer = binding->mixers[worker];
    for (int p = begin; p < end; p++) {
        const int own = proxy->site_of[p];
        const vec3 point = binding->surface->points[p];
        mixer_add(&mixer, &binding->blends[own], say_over(&proxy->sites[own], point) + 0.01f);
        for (int e = proxy->links.starts[own]; e < proxy->links.starts[own + 1] && proxy->sites[own].point_count > 1;
             e++) {
            const int other = proxy->links.columns[e];
            const float say = lesser(
                say_over(&proxy->sites[other], point),
                say_over(&(site_t){.place = proxy->sites[other].place, .spacing = 1.5f * proxy->sites[own].spacing},
                         point));
            if (say > 0)
                mixer_add(&mixer, &binding->blends[other], say);
        }
        store_tapered(binding, p, mixer_pour(&mixer, binding->weights.width + 1));
    }
}

static weights_t weights_create(arena_t *arena, int count, int width)
{
    const size_t slots = (size_t)count * (size_t)width;
    return (weights_t){NEW(arena, uint16_t, slots), NEW(arena, float, slots), count, width};
}

// An eye moves the pieces that lie wholly within its ball, which reaches to its tip, and nothing else.
static void bind_eye(arena_t *arena, const binding_t *binding, const joint_t *eye, int joint)
{
    const surface_t *surface = binding->surface;
    const proxy_t *proxy = &binding->evidence->proxy;
    const vec3 centre = surface_from_world(surface, eye->position);
    const float reach = EYE_REACH * v3_distance(eye->position, eye->tip) / surface->size;
    bool *strays = NEW(arena, bool, proxy->piece_count);
    for (int p = 0; p < surface->point_count; p++)
        strays[proxy->sites[proxy->site_of[p]].piece] |= v3_distance(surface->points[p], centre) > reach;
    const int width = binding->weights.width;
    for (int p = 0; p < surface->point_count; p++) {
        for (int k = 0; k < width && !strays[proxy->sites[proxy->site_of[p]].piece]; k++) {
            binding->weights.joints[(ptrdiff_t)p * width + k] = (uint16_t)(k ? 0 : joint);
            binding->weights.amounts[(ptrdiff_t)p * width + k] = k ? 0 : 1;
        }
    }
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
    const weights_t weights = weights_create(arena, surface->source_count, influences);
    arena_t *scratch = arena_open(arena);
    const evidence_t evidence = evidence_gather(scratch, surface, skeleton);
    checkpoint(arena_context(arena), "refining weights", 0.85);
    binding_t binding = {surface,
                         &evidence,
                         NEW(scratch, mixer_t, worker_count(arena)),
                         judge_sites(scratch, &evidence),
                         NULL,
                         weights_create(scratch, surface->point_count, influences)};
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
