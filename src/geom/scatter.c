// Systematic sampling by area, placed within each triangle by the R2 sequence (Roberts 2018).
#include "geom/scatter.h"

#include "base/pool.h"

vec3 point_within(const surface_t *surface, int triangle, int turn)
{
    const double x = 0.5 + 0.7548776662466927 * turn, y = 0.5 + 0.5698402909980532 * turn;
    float u = (float)(x - (int)x), v = (float)(y - (int)y);
    if (u + v > 1) {
        u = 1 - u;
        v = 1 - v;
    }
    const vec3 first = triangle_corner(surface, triangle, 0);
    const vec3 along = v3_lerp(first, triangle_corner(surface, triangle, 1), u);
    return v3_step(along, v3_sub(triangle_corner(surface, triangle, 2), first), v);
}

typedef struct {
    const surface_t *surface;
    float *areas;
} measuring_t;

static void measure_areas(void *shared, int begin, int end, int worker)
{
    (void)worker;
    const measuring_t *measuring = shared;
    for (int t = begin; t < end; t++)
        measuring->areas[t] = v3_length(triangle_area(measuring->surface, t));
}

scatter_t scatter_over(arena_t *arena, const surface_t *surface, int count)
{
    scatter_t scatter = {NEW(arena, vec3, count), NEW(arena, vec3, count), 0};
    measuring_t measuring = {surface, NEW(arena, float, surface->triangle_count)};
    parallel_for(arena, surface->triangle_count, 8192, measure_areas, &measuring);
    double total = 0;
    for (int t = 0; t < surface->triangle_count; t++)
        total += measuring.areas[t];
    double passed = 0;
    for (int t = 0; t < surface->triangle_count; t++) {
        passed += measuring.areas[t];
        for (; scatter.count < count && (scatter.count + 0.5) * total < passed * count; scatter.count++) {
            scatter.points[scatter.count] = point_within(surface, t, scatter.count);
            scatter.normals[scatter.count] = v3_unit(triangle_area(surface, t));
        }
    }
    return scatter;
}
