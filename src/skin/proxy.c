#include "skin/proxy.h"

#include "base/pool.h"
#include "base/tasks.h"
#include "geom/key_table.h"
#include "geom/sets.h"
#include "geom/winding.h"

enum { FEW_POINTS = 4000 }; // a surface with no more is its own proxy

#define SITE_WIDTH 0.6f       // at most, in distances to the nearest bone
#define FINEST_SITE 0.004f    // in model sizes; the next sizes are 1.5, 2, 3, 4 and 6 times this
#define LEAST_COTANGENT 0.02f // obtuse corners would give negative weights
#define MOST_COTANGENT 50.0f

typedef struct {
    const surface_t *surface;
    const bones_t *bones;
    float *squared;  // segments a worker
    vec3 *away;      // for each point, the unit direction from its nearest bone
    uint32_t *boxes; // and the box that it lies in
} survey_t;

static uint32_t box_of(vec3 point, float distance)
{
    static const float widths[] = {1, 1.5f, 2, 3, 4, 6};
    int level = 0;
    while (level + 1 < COUNT_OF(widths) && widths[level + 1] * FINEST_SITE < SITE_WIDTH * distance)
        level++;
    uint32_t box = (uint32_t)level;
    for (int axis = 0; axis < 3; axis++)
        box = box << 9U | (uint32_t)(point.at[axis] / (widths[level] * FINEST_SITE) + 2048.5f) % 512;
    return box;
}

static void survey_points(void *shared, int begin, int end, int worker)
{
    const survey_t *survey = shared;
    float *squared = &survey->squared[worker * (survey->bones->segment_count + CACHE_LINE)];
    for (int p = begin; p < end; p++) {
        const vec3 point = survey->surface->points[p];
        const int nearest = bones_measure(survey->bones, point, squared);
        survey->away[p] = v3_toward(bone_nearest(&survey->bones->items[nearest], point), point);
        survey->boxes[p] = box_of(point, sqrtf(squared[nearest]));
    }
}

static void gather_sites(arena_t *arena, proxy_t *proxy, const surface_t *surface, const uint32_t *boxes)
{
    proxy->site_of = sets_create(arena, surface->point_count);
    for (int c = 0; c < 3 * surface->triangle_count && surface->point_count > FEW_POINTS; c++) {
        const int from = surface->corners[c], to = surface->corners[next_corner(c)];
        if (boxes[from] == boxes[to])
            sets_join(proxy->site_of, from, to);
    }
    proxy->count = sets_number(proxy->site_of, surface->point_count);
    proxy->sites = NEW(arena, site_t, proxy->count);
    for (int p = 0; p < surface->point_count; p++) {
        site_t *site = &proxy->sites[proxy->site_of[p]];
        site->place = v3_lerp(site->place, surface->points[p], 1 / (float)++site->point_count);
    }
}

typedef struct {
    const survey_t *survey;
    proxy_t *proxy;
    vec3 *normals; // for each point: outward, and as long as its share of the area where the surface is flat
    float *areas;
} building_t;

// Each patch is turned to face away from the bones on the whole, which for a closed one is always outwards.
static void face_outwards(arena_t *arena, void *argument)
{
    const building_t *building = argument;
    const surface_t *surface = building->survey->surface;
    const vec3 *away = building->survey->away;
    arena_t *scratch = arena_open(arena);
    const int *patches = wind_patches(scratch, surface);
    float *flux = NEW(scratch, float, surface->triangle_count);
    for (int t = 0; t < surface->triangle_count; t++) {
        const int *corners = &surface->corners[3 * t];
        const float out =
            v3_dot(triangle_area(surface, t), v3_add(away[corners[0]], v3_add(away[corners[1]], away[corners[2]])));
        flux[patches[t] / 2] += patches[t] % 2 ? -out : out;
    }
    for (int t = 0; t < surface->triangle_count; t++) {
        const vec3 area = triangle_area(surface, t);
        const float sign = (flux[patches[t] / 2] < 0) == (patches[t] % 2 == 1) ? 1.0f : -1.0f;
        const float third = v3_length(area) / 3;
        for (int k = 0; k < 3; k++) {
            const int point = surface->corners[3 * t + k];
            building->normals[point] = v3_step(building->normals[point], area, sign / 3);
            building->areas[point] += third;
        }
    }
    arena_close(scratch);
}

static void sum_normals(const building_t *building)
{
    const proxy_t *proxy = building->proxy;
    for (int p = 0; p < building->survey->surface->point_count; p++) {
        site_t *site = &proxy->sites[proxy->site_of[p]];
        site->normal = v3_add(site->normal, building->normals[p]);
        site->area += building->areas[p];
    }
    for (int s = 0; s < proxy->count; s++) {
        proxy->sites[s].area += 1e-10f;
        proxy->sites[s].normal = v3_scale(proxy->sites[s].normal, 1 / proxy->sites[s].area);
    }
}

// The cotangent weight of the edge facing a corner, rescaled from the edge's length to the sites' distance.
static float conductance(const surface_t *surface, int triangle, int corner, vec3 between_sites)
{
    const vec3 apex = triangle_corner(surface, triangle, corner);
    const vec3 first = v3_sub(triangle_corner(surface, triangle, (corner + 1) % 3), apex);
    const vec3 second = v3_sub(triangle_corner(surface, triangle, (corner + 2) % 3), apex);
    const float cotangent = v3_dot(first, second) / (v3_length(v3_cross(first, second)) + 1e-20f);
    const float share =
        fabsf(v3_dot(v3_sub(second, first), between_sites)) / (v3_dot(between_sites, between_sites) + 1e-20f);
    return clamp(cotangent, LEAST_COTANGENT, MOST_COTANGENT) / 2 * clamp(share, 0.02f, 1);
}

static sparse_t compress_links(arena_t *arena, int count, const key_table_t *pairs, const float *values)
{
    const sparse_t links = {count, NEW(arena, int, count + 2), NEW(arena, int, 2 * pairs->count),
                            NEW(arena, float, 2 * pairs->count)};
    for (int e = 0; e < pairs->count; e++) {
        links.starts[pairs->keys[e] / (uint64_t)count + 2]++;
        links.starts[pairs->keys[e] % (uint64_t)count + 2]++;
    }
    for (int s = 0; s < count; s++)
        links.starts[s + 2] += links.starts[s + 1];
    for (int e = 0; e < pairs->count; e++) {
        const int ends[2] = {(int)(pairs->keys[e] / (uint64_t)count), (int)(pairs->keys[e] % (uint64_t)count)};
        for (int k = 0; k < 2; k++) {
            const int at = links.starts[ends[k] + 1]++;
            links.columns[at] = ends[1 - k];
            links.values[at] = values[e];
        }
    }
    return links;
}

static void link_sites(arena_t *arena, arena_t *scratch, proxy_t *proxy, const surface_t *surface)
{
    int crossings = 0;
    for (int c = 0; c < 3 * surface->triangle_count; c++)
        crossings += proxy->site_of[surface->corners[c]] != proxy->site_of[surface->corners[next_corner(c)]];
    key_table_t pairs = key_table_create(scratch, crossings);
    float *values = NEW(scratch, float, crossings);
    for (int t = 0; t < surface->triangle_count; t++) {
        for (int k = 0; k < 3; k++) {
            const int a = proxy->site_of[surface->corners[3 * t + (k + 1) % 3]];
            const int b = proxy->site_of[surface->corners[3 * t + (k + 2) % 3]];
            if (a == b)
                continue;
            const uint64_t key = (uint64_t)(a < b ? a : b) * (uint64_t)proxy->count + (uint64_t)(a < b ? b : a);
            values[key_table_number(&pairs, key)] +=
                conductance(surface, t, k, v3_sub(proxy->sites[b].place, proxy->sites[a].place));
        }
    }
    proxy->links = compress_links(arena, proxy->count, &pairs, values);
}

static void find_pieces(arena_t *arena, proxy_t *proxy)
{
    const sparse_t *links = &proxy->links;
    int *pieces = sets_create(arena, proxy->count);
    for (int s = 0; s < proxy->count; s++) {
        site_t *site = &proxy->sites[s];
        for (int e = links->starts[s]; e < links->starts[s + 1]; e++) {
            sets_join(pieces, s, links->columns[e]);
            site->spacing += v3_distance(site->place, proxy->sites[links->columns[e]].place) /
                             (float)(links->starts[s + 1] - links->starts[s]);
        }
    }
    proxy->piece_count = sets_number(pieces, proxy->count);
    for (int s = 0; s < proxy->count; s++)
        proxy->sites[s].piece = pieces[s];
}

static void coarsen(arena_t *arena, void *argument)
{
    const building_t *building = argument;
    gather_sites(arena, building->proxy, building->survey->surface, building->survey->boxes);
    arena_t *scratch = arena_open(arena);
    link_sites(arena, scratch, building->proxy, building->survey->surface);
    find_pieces(scratch, building->proxy);
    arena_close(scratch);
}

proxy_t proxy_build(arena_t *arena, const surface_t *surface, const bones_t *bones)
{
    arena_t *scratch = arena_open(arena);
    survey_t survey = {surface, bones, NEW(scratch, float, worker_count(arena) * (bones->segment_count + CACHE_LINE)),
                       NEW(scratch, vec3, surface->point_count), NEW(scratch, uint32_t, surface->point_count)};
    parallel_for(arena, surface->point_count, 1024, survey_points, &survey);
    proxy_t proxy = {0};
    building_t building = {&survey, &proxy, NEW(scratch, vec3, surface->point_count),
                           NEW(scratch, float, surface->point_count)};
    run_tasks(arena, (const task_t[]){{coarsen, &building}, {face_outwards, &building}}, 2);
    sum_normals(&building);
    arena_close(scratch);
    return proxy;
}
