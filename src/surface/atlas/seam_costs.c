// How plainly a seam would show: least where few viewers see the surface, on the inner side of limbs, and in creases.
#include "surface/atlas/sheet.h"

#include "base/pool.h"
#include "geom/rays.h"

enum { VIEWS = 24, SMOOTHINGS = 2 };
static const float CLEARANCE = 1e-3f;                    // from which rays start, in model sizes
static const float FROM_ABOVE = 0.5f, FROM_AHEAD = 0.4f; // how much likelier a viewer is to be there, at +Y and +Z
static const float INNER_SIDE = 0.6f;   // of its exposure is taken from a surface that faces the model's middle
static const float LIMB_OFFSET = 0.05f; // from the middle plane, in model sizes, at which that holds in full
static const float UNSEEN = 0.1f;       // the cost of a seam that nobody sees, where one in full view costs about 1
static const float IN_CREASE = 0.3f;    // what is left of the cost on an edge that bends by a right angle

typedef struct {
    const surface_t *surface;
    const rays_t *rays;
    const vec3 *normals;
    vec3 views[VIEWS];
    float *exposures;
} viewing_t;

static void view_points(void *shared, int begin, int end, int worker)
{
    (void)worker;
    const viewing_t *viewing = shared;
    for (int p = begin; p < end; p++) {
        const vec3 normal = v3_unit(viewing->normals[p]), point = viewing->surface->points[p];
        float seen = 0;
        for (int i = 0; i < VIEWS; i++) {
            const vec3 view = viewing->views[i];
            const float facing = v3_dot(view, normal);
            if (facing > 0 && !rays_blocked(viewing->rays, v3_step(point, normal, CLEARANCE), view, 0, INFINITY))
                seen += facing * (1 + FROM_ABOVE * view.y + FROM_AHEAD * view.z);
        }
        const float inward = greater(0, -normal.x * clamp(point.x / LIMB_OFFSET, -1, 1));
        viewing->exposures[p] = seen * 4 / VIEWS * (1 - INNER_SIDE * inward);
    }
}

static const float *smoothed(arena_t *arena, const surface_t *surface, const float *values)
{
    float *sums = NEW(arena, float, surface->point_count), *counts = NEW(arena, float, surface->point_count);
    for (int c = 0; c < 3 * surface->triangle_count; c++) {
        sums[surface->corners[c]] += values[surface->corners[c]] + values[surface->corners[next_corner(c)]];
        counts[surface->corners[c]] += 2;
    }
    for (int p = 0; p < surface->point_count; p++)
        sums[p] /= counts[p];
    return sums;
}

static const float *find_exposures(arena_t *arena, const surface_t *surface)
{
    const soup_t soup = {surface->points, surface->corners, surface->point_count, surface->triangle_count};
    vec3 *normals = NEW(arena, vec3, surface->point_count);
    for (int c = 0; c < 3 * surface->triangle_count; c++)
        normals[surface->corners[c]] = v3_add(normals[surface->corners[c]], triangle_area(surface, c / 3));
    viewing_t viewing = {surface, rays_build(arena, &soup), normals,
                         .exposures = NEW(arena, float, surface->point_count)};
    for (int i = 0; i < VIEWS; i++)
        viewing.views[i] = sphere_direction(i, VIEWS);
    parallel_for(arena, surface->point_count, 256, view_points, &viewing);
    const float *exposures = viewing.exposures;
    for (int i = 0; i < SMOOTHINGS; i++)
        exposures = smoothed(arena, surface, exposures);
    return exposures;
}

float *seam_costs(arena_t *arena, const sheet_t *sheet)
{
    const int count = 3 * sheet->surface.triangle_count, *corners = sheet->surface.corners;
    float *costs = NEW(arena, float, count);
    arena_t *scratch = arena_open(arena);
    const float *exposures = find_exposures(scratch, &sheet->surface);
    for (int c = 0; c < count; c++) {
        const int twin = sheet->twins[c];
        const float flatness = twin < 0 ? 0 : greater(0, v3_dot(sheet->normals[c / 3], sheet->normals[twin / 3]));
        const float exposure = (exposures[corners[c]] + exposures[corners[next_corner(c)]]) / 2;
        costs[c] = sheet->lengths[c] * (UNSEEN + exposure) * lerp(IN_CREASE, 1, square(flatness));
    }
    arena_close(scratch);
    return costs;
}
