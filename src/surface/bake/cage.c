#include "surface/bake/cage.h"

#include "base/pool.h"
#include "geom/surface.h"

enum { PROBES = 4, MOST_LAYERS = 8 };
static const float PROBE_SHARES[PROBES][3] = {
    {1 / 3.0f, 1 / 3.0f, 1 / 3.0f}, {0.8f, 0.1f, 0.1f}, {0.1f, 0.8f, 0.1f}, {0.1f, 0.1f, 0.8f}};
// In sizes of the model.
static const float LEAST_REACH = 0.004f, FAR_AWAY = 0.025f, HAIR = 1e-5f;
static const float REACH = 3;         // how far a ray runs each way, in distances to the source
static const float COARSENESS = 0.2f; // of its width: how far a large triangle may be from what it stands for

static vec3 *smooth_directions(arena_t *arena, const framed_t *model)
{
    const soup_t *soup = &model->gathered.soup;
    vec3 *directions = NEW(arena, vec3, soup->point_count);
    arena_t *scratch = arena_open(arena);
    const surface_t welded = surface_weld(scratch, soup);
    vec3 *sums = NEW(scratch, vec3, welded.point_count);
    for (int c = 0; c < 3 * soup->triangle_count; c++) {
        const vec3 at = soup->points[soup->corners[c]], next = soup->points[soup->corners[next_corner(c)]];
        const vec3 last = soup->points[soup->corners[next_corner(next_corner(c))]];
        vec3 *sum = &sums[welded.point_of[soup->corners[c]]];
        *sum =
            v3_step(*sum, model->facings[c / 3], acosf(clamp(v3_dot(v3_toward(at, next), v3_toward(at, last)), -1, 1)));
    }
    for (int p = 0; p < soup->point_count; p++)
        directions[p] = v3_unit(sums[welded.point_of[p]]);
    arena_close(scratch);
    return directions;
}

// On a sheet with two sides, or in a fold, the smoothed normal is no guide.
static vec3 direction_at(const cage_t *cage, int triangle, const float shares[3])
{
    static const float LEAST_AGREEMENT = 0.2f;
    const vec3 smooth = blend_at(&cage->model->gathered.soup, cage->directions, triangle, shares);
    const vec3 facing = cage->model->facings[triangle];
    return v3_unit(v3_step(smooth, facing, greater(0, LEAST_AGREEMENT - v3_dot(smooth, facing))));
}

typedef struct {
    cage_t *cage;
    const rays_t *own;
    float *means, *farthest; // for each triangle, of its probes' distances to the source
} probing_t;

static void probe(void *shared, int begin, int end, int worker)
{
    (void)worker;
    const probing_t *probing = shared;
    const cage_t *cage = probing->cage;
    const soup_t *soup = &cage->model->gathered.soup;
    const float hair = HAIR * cage->model->size;
    for (int t = begin; t < end; t++) {
        cage->heights[t] = cage->depths[t] = INFINITY;
        for (int i = 0; i < PROBES; i++) {
            const vec3 at = blend_at(soup, soup->points, t, PROBE_SHARES[i]),
                       up = direction_at(cage, t, PROBE_SHARES[i]);
            const float distance = nearest_find(cage->tree, at).distance;
            probing->means[t] += distance / PROBES;
            probing->farthest[t] = greater(probing->farthest[t], distance);
            const hit_t above = rays_cast(probing->own, at, up, hair, INFINITY);
            const hit_t below = rays_cast(probing->own, at, v3_scale(up, -1), hair, INFINITY);
            cage->heights[t] = lesser(cage->heights[t], above.distance / 2);
            // What lies under a part's own far side is another's, but all before it is its own.
            cage->depths[t] = lesser(cage->depths[t], below.from_behind ? below.distance : below.distance / 2);
        }
    }
}

cage_t bake_cage_of(arena_t *arena, const framed_t *model, const source_t *source, const rays_t *rays)
{
    const soup_t *soup = &model->gathered.soup;
    const int count = soup->triangle_count;
    cage_t cage = {model,
                   source,
                   rays,
                   nearest_tree_build(arena, &source->framed.gathered.soup),
                   smooth_directions(arena, model),
                   NEW(arena, float, count),
                   .depths = NEW(arena, float, count)};
    arena_t *scratch = arena_open(arena);
    probing_t probing = {&cage, rays_build(scratch, soup), NEW(scratch, float, count), NEW(scratch, float, count)};
    parallel_for(arena, count, 256, probe, &probing);
    double area = 0, distance = 0, missed = 0;
    for (int t = 0; t < count; t++) {
        const float own = v3_length(soup_cross(soup, t));
        area += own;
        distance += own * probing.means[t];
        missed += probing.means[t] > greater(FAR_AWAY * model->size, COARSENESS * sqrtf(own)) ? own : 0;
    }
    cage.distance = (float)(distance / area);
    cage.missed = (float)(missed / area);
    for (int t = 0; t < count; t++) {
        const float reach = LEAST_REACH * model->size + REACH * greater(cage.distance, probing.farthest[t]);
        cage.heights[t] = lesser(cage.heights[t], reach);
        cage.depths[t] = lesser(cage.depths[t], reach);
    }
    arena_close(scratch);
    return cage;
}

// Where no ray lands, as at a hole. A nearest place that faces away is across a gap, so the model's inside is tried.
static hit_t nearest_place(const cage_t *cage, vec3 at, vec3 up)
{
    enum { TRIES = 3 };
    static const float FACING_AWAY = -0.3f;
    const vec3 *facings = cage->source->framed.facings;
    nearest_t found = nearest_find(cage->tree, at), other = found;
    for (int i = 1; i <= TRIES && v3_dot(facings[other.triangle], up) < FACING_AWAY && found.distance > 0; i++)
        other = nearest_find(cage->tree, v3_step(at, up, -found.distance * (float)(i * i)));
    if (v3_dot(facings[other.triangle], up) >= FACING_AWAY)
        found = other;
    return (hit_t){found.triangle,
                   {found.shares[0], found.shares[1], found.shares[2]},
                   found.distance,
                   v3_dot(facings[found.triangle], up) < FACING_AWAY};
}

hit_t cage_find(const cage_t *cage, int triangle, const float shares[3])
{
    const soup_t *soup = &cage->model->gathered.soup;
    const float height = cage->heights[triangle], end = height + cage->depths[triangle];
    const float hair = HAIR * cage->model->size;
    const vec3 at = blend_at(soup, soup->points, triangle, shares), up = direction_at(cage, triangle, shares);
    const vec3 from = v3_step(at, up, height), down = v3_scale(up, -1);
    hit_t clear = {.triangle = -1}, hit = {.distance = -hair};
    for (int layer = 0; layer < MOST_LAYERS; layer++) {
        hit = rays_cast(cage->rays, from, down, hit.distance + hair, end);
        if (hit.triangle < 0 || (hit.from_behind && hit.distance > height + hair))
            break;
        if (!hit.from_behind && !is_see_through(cage->source, &hit))
            return hit;
        if (!hit.from_behind && clear.triangle < 0)
            clear = hit;
    }
    return clear.triangle >= 0 ? clear : nearest_place(cage, at, up);
}
