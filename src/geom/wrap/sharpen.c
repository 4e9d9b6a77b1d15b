// An edge whose ends lie on two planes of the source cuts a crease off, and is bent to meet it (Attene et al. 2003).
#include "base/pool.h"
#include "geom/divide.h"
#include "geom/edges.h"
#include "geom/wrap/hull.h"

static const float CREASE_COSINE = 0.9f;
static const float LEAST_BEND = 0.04f, MOST_BEND = 1.2f; // from the middle of the edge to the crease
static const float ON_SOURCE = 0.15f;

typedef struct {
    const hull_t *hull;
    const nearest_tree_t *source;
    vec3 *creases; // for each side, or zero
} sharpening_t;

static void find_creases(void *shared, int begin, int end, int worker)
{
    (void)worker;
    const sharpening_t *sharpening = shared;
    const hull_t *hull = sharpening->hull;
    for (int c = begin; c < end; c++) {
        const int a = hull->corners[c], b = hull->corners[next_corner(c)];
        const vec3 m = hull->planes[a], n = hull->planes[b];
        const float cosine = v3_dot(m, n);
        if (a > b || fabsf(cosine) > CREASE_COSINE || v3_length(m) * v3_length(n) == 0)
            continue;
        const vec3 half = v3_scale(v3_sub(hull->points[b], hull->points[a]), 0.5f);
        const float to_m = -v3_dot(half, m), to_n = v3_dot(half, n);
        const vec3 bend =
            v3_scale(v3_step(v3_scale(m, to_m - cosine * to_n), n, to_n - cosine * to_m), 1 / (1 - square(cosine)));
        const vec3 crease = v3_add(v3_add(hull->points[a], half), bend);
        if (v3_length(v3_reject(bend, v3_unit(half))) > LEAST_BEND && v3_length(bend) < MOST_BEND &&
            nearest_find(sharpening->source, crease).distance < ON_SOURCE)
            sharpening->creases[c] = crease;
    }
}

// Puts new points back on their edges until none makes a crossing.
static void unbend_crossings(arena_t *arena, hull_t *hull, int first_new, const vec3 *straight)
{
    bool *moved = NEW(arena, bool, hull->point_count), *suspects = NEW(arena, bool, hull->triangle_count);
    int *crossed = NEW(arena, int, hull->triangle_count);
    for (int p = first_new; p < hull->point_count; p++)
        moved[p] = true;
    for (bool again = true; again;) {
        for (int t = 0; t < hull->triangle_count; t++)
            suspects[t] =
                moved[hull->corners[3 * t]] || moved[hull->corners[3 * t + 1]] || moved[hull->corners[3 * t + 2]];
        hull_crossings(arena, hull, suspects, crossed);
        again = false;
        for (int p = first_new; p < hull->point_count; p++)
            moved[p] = false;
        for (int t = 0; t < hull->triangle_count; t++)
            for (int k = 0; crossed[t] >= 0 && k < 6; k++) {
                const int p = hull->corners[3 * (k < 3 ? t : crossed[t]) + k % 3];
                if (p >= first_new && v3_distance(hull->points[p], straight[p]) > 0) {
                    hull->points[p] = straight[p];
                    again = moved[p] = true;
                }
            }
    }
}

void hull_sharpen(arena_t *arena, hull_t *hull, const nearest_tree_t *source)
{
    arena_t *scratch = arena_open(arena);
    const hull_t old = *hull;
    const int sides = 3 * old.triangle_count,
              *ring = edge_rings(scratch, old.corners, old.triangle_count, old.point_count);
    sharpening_t sharpening = {&old, source, NEW(scratch, vec3, sides)};
    parallel_for(scratch, sides, 8192, find_creases, &sharpening);
    int *middles = NEW(scratch, int, sides);
    for (int c = 0; c < sides; c++)
        if (sharpening.creases[c].x > 0)
            middles[c] = middles[ring[c]] = hull->point_count++;
    hull->triangle_count += 2 * (hull->point_count - old.point_count);
    hull->points = NEW(arena, vec3, hull->point_count);
    hull->planes = NEW(arena, vec3, hull->point_count);
    for (int p = 0; p < old.point_count; p++) {
        hull->points[p] = old.points[p];
        hull->planes[p] = old.planes[p];
    }
    vec3 *straight = NEW(scratch, vec3, hull->point_count);
    for (int c = 0; c < sides; c++)
        if (sharpening.creases[c].x > 0) {
            hull->points[middles[c]] = sharpening.creases[c];
            straight[middles[c]] = v3_lerp(old.points[old.corners[c]], old.points[old.corners[next_corner(c)]], 0.5f);
        }
    int *out = hull->corners = NEW(arena, int, 3 * hull->triangle_count);
    for (int c = 0; c < sides; c += 3)
        out = triangle_divide(old.corners + c, middles + c, out);
    unbend_crossings(scratch, hull, old.point_count, straight);
    arena_close(scratch);
}
