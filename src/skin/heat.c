#include "skin/heat.h"

#include "base/pool.h"

#define WARMTH 4.0f // the source's strength, over the squared distance
#define TIE 1.12f   // bones up to this many times as far as the nearest share its part
#define CREASE 1.0f // the curvature that halves the flow, in inverse distances to the nearest bone
#define LEAST_LEAK 0.1f

typedef struct {
    const proxy_t *proxy;
    const bones_t *bones;
    heat_t heat;
    float *strengths;
    float *squared; // segments a worker
} warming_t;

static void warm_sites(void *shared, int begin, int end, int worker)
{
    const warming_t *warming = shared;
    const bones_t *bones = warming->bones;
    float *squared = &warming->squared[worker * (bones->segment_count + CACHE_LINE)];
    for (int s = begin; s < end; s++) {
        const site_t *site = &warming->proxy->sites[s];
        float *row = &warming->heat.shares[(ptrdiff_t)s * bones->count];
        const int nearest = bones_measure(bones, site->place, squared);
        warming->heat.distance[s] = sqrtf(squared[nearest]) + 1e-4f;
        float least = apparent_distance(site, &bones->items[nearest]);
        for (int b = 0; b < bones->count; b++) {
            row[b] = squared[b] < square(TIE * least) ? apparent_distance(site, &bones->items[b]) : INFINITY;
            least = lesser(least, row[b]);
        }
        float sum = 0;
        for (int b = 0; b < bones->count; b++)
            sum += row[b] = square(greater(TIE - row[b] / least, 0));
        warming->heat.apparent[s] = least;
        warming->strengths[s] = WARMTH * site->area / square(least);
        for (int b = 0; b < bones->count; b++)
            row[b] *= warming->strengths[s] / sum;
    }
}

// Where an arm is fused to the ribs, or one leg to the other, the surface folds inwards. Little heat crosses there.
static sparse_t insulate_creases(arena_t *arena, const proxy_t *proxy, const float *distances)
{
    sparse_t links = proxy->links;
    links.values = COPY(arena, float, links.values, links.starts[links.count]);
    for (int s = 0; s < links.count; s++) {
        for (int e = links.starts[s]; e < links.starts[s + 1]; e++) {
            const site_t *from = &proxy->sites[s], *to = &proxy->sites[links.columns[e]];
            const vec3 step = v3_sub(to->place, from->place);
            const float fold =
                greater(v3_dot(v3_sub(from->normal, to->normal), step), 0) / (v3_dot(step, step) + 1e-12f);
            const float sharpness = fold * (distances[s] + distances[links.columns[e]]) / 2;
            links.values[e] *= greater(1 / (1 + square(sharpness / CREASE)), LEAST_LEAK);
        }
    }
    return links;
}

heat_t heat_spread(arena_t *arena, const proxy_t *proxy, const bones_t *bones)
{
    const heat_t heat = {NEW(arena, float, (size_t)proxy->count *(size_t)bones->count), NEW(arena, float, proxy->count),
                         NEW(arena, float, proxy->count)};
    arena_t *scratch = arena_open(arena);
    warming_t warming = {proxy, bones, heat, NEW(scratch, float, proxy->count),
                         NEW(scratch, float, worker_count(arena) * (bones->segment_count + CACHE_LINE))};
    parallel_for(arena, proxy->count, 256, warm_sites, &warming);
    const sparse_t links = insulate_creases(scratch, proxy, heat.distance);
    factor_solve(scratch, factor_laplacian(scratch, &links, warming.strengths), heat.shares, bones->count);
    arena_close(scratch);
    return heat;
}
