// Systematic sampling by area, placed within each triangle by the R2 sequence (Roberts 2018).
#include "geom/scatter.h"

static vec3 point_within(const surface_t *surface, int triangle, int turn)
{
    float u = (float)fmod(0.5 + 0.7548776662466927 * turn, 1);
    float v = (float)fmod(0.5 + 0.5698402909980532 * turn, 1);
    if (u + v > 1) {
        u = 1 - u;
        v = 1 - v;
    }
    const vec3 first = triangle_corner(surface, triangle, 0);
    const vec3 along = v3_lerp(first, triangle_corner(surface, triangle, 1), u);
    return v3_step(along, v3_sub(triangle_corner(surface, triangle, 2), first), v);
}

scatter_t scatter_over(arena_t *arena, const surface_t *surface, int count)
{
    scatter_t scatter = {NEW(arena, vec3, count), NEW(arena, vec3, count), 0};
    double total = 0;
    for (int t = 0; t < surface->triangle_count; t++)
        total += v3_length(triangle_area(surface, t));
    double passed = 0;
    for (int t = 0; t < surface->triangle_count; t++) {
        const vec3 area = triangle_area(surface, t);
        passed += v3_length(area);
        for (; scatter.count < count && (scatter.count + 0.5) * total < passed * count; scatter.count++) {
            scatter.points[scatter.count] = point_within(surface, t, scatter.count);
            scatter.normals[scatter.count] = v3_unit(area);
        }
    }
    return scatter;
}
