#include "skin/heat.h"

#include "base/pool.h"

#define WARMTH 4.0f // the source's strength, over the squared distance
#define TIE 1.12f   // bones up to this many times as far as the nearest share its part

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

heat_t heat_spread(arena_t *arena, const proxy_t *proxy, const bones_t *bones)
{
    const heat_t heat = {NEW(arena, float, (size_t)proxy->count *(size_t)bones->count), NEW(arena, float, proxy->count),
                         NEW(arena, float, proxy->count)};
    arena_t *scratch = arena_open(arena);
    warming_t warming = {proxy, bones, heat, NEW(scratch, float, proxy->count),
                         NEW(scratch, float, worker_count(arena) * (bones->segment_count + CACHE_LINE))};
    parallel_for(arena, proxy->count, 256, warm_sites, &warming);
    factor_solve(scratch, factor_laplacian(scratch, &proxy->links, warming.strengths), heat.shares, bones->count);
    arena_close(scratch);
    return heat;
}
