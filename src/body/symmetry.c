// Planes are tried all round the axis and scored by mirrored samples; the best are refined by mirrored ICP.
#include "body/symmetry.h"

#include "base/pool.h"
#include "geom/scatter.h"

#include <stdint.h>

enum {
    SAMPLES = 8192,
    PROBES = 256, // of the samples, mirrored for each trial
    FIELD = 56,   // cells along the nearest-sample grid
    ANGLES = 30,  // over half a turn; even, so that both of the file's axes are among them
    SHIFTS = 4,   // either side of the centroid, which a held prop pulls off the plane
    REFINED = 3,
};
#define FIELD_SIDE 1.12f
#define SHIFT_STEP 0.025f
#define LOOSE_TOLERANCE 0.04f
#define TIGHT_TOLERANCE 0.012f
#define TURNED_MARGIN 0.12f // by which an oblique plane must beat the file's axes
#define TURNED_MATCH 0.4f

typedef struct {
    scatter_t samples;
    uint16_t *nearest; // 1 + a sample near each cell, or 0
    vec3 centroid;
    const vec3 *ups;
    symmetry_t *found;
} search_t;

static vec3 field_place(vec3 point)
{
    return v3_scale(v3_add(point, v3(FIELD_SIDE / 2, FIELD_SIDE / 2, FIELD_SIDE / 2)), FIELD / FIELD_SIDE);
}

static uint16_t *map_nearest(arena_t *arena, const scatter_t *samples)
{
    uint16_t *nearest = NEW(arena, uint16_t, FIELD * FIELD * FIELD);
    float *closeness = NEW(arena, float, FIELD *FIELD *FIELD);
    for (int s = 0; s < samples->count; s++) {
        const vec3 place = field_place(samples->points[s]);
        for (int n = 0; n < 27; n++) {
            const int x = (int)place.x + n % 3 - 1;
            const int y = (int)place.y + n / 3 % 3 - 1;
            const int z = (int)place.z + n / 9 - 1;
            const int cell = x + FIELD * (y + FIELD * z);
            const float near = 16 - v3_distance_squared(place, v3((float)x + 0.5f, (float)y + 0.5f, (float)z + 0.5f));
            if (near > closeness[cell]) {
                closeness[cell] = near;
                nearest[cell] = (uint16_t)(s + 1);
            }
        }
    }
    return nearest;
}

static int sample_near(const search_t *search, vec3 point)
{
    const vec3 place = v3_min(v3_max(field_place(point), v3(0, 0, 0)), v3(FIELD - 1, FIELD - 1, FIELD - 1));
    return search->nearest[(int)place.x + FIELD * ((int)place.y + FIELD * (int)place.z)] - 1;
}

// Scores the plane, and returns the one that a Gauss-Newton step on its angle and offset leads to.
static symmetry_t try_plane(const search_t *search, vec3 up, symmetry_t *plane, float tolerance)
{
    const scatter_t *samples = &search->samples;
    const vec3 across = v3_cross(up, plane->normal);
    float turn_turn = 1e-3f, turn_shift = 0, shift_shift = 1e-2f, turn_miss = 0, shift_miss = 0;
    plane->match = 0;
    for (int p = 0; p < PROBES; p++) {
        const int probe = p * samples->count / PROBES;
        const vec3 offset = v3_sub(samples->points[probe], plane->point);
        const float side = v3_dot(offset, plane->normal);
        const vec3 image = v3_step(samples->points[probe], plane->normal, -2 * side);
        const int partner = sample_near(search, image);
        if (partner < 0)
            continue;
        const vec3 normal = samples->normals[partner];
        const float miss = v3_dot(v3_sub(image, samples->points[partner]), normal);
        const float facing = v3_dot(normal, plane->normal);
        const float alike =
            v3_dot(normal, samples->normals[probe]) - 2 * facing * v3_dot(samples->normals[probe], plane->normal);
        const float weight = greater(1 - square(miss / tolerance), 0) * lesser(1.2f * fabsf(alike), 1);
        const float by_turn = -2 * (v3_dot(offset, across) * facing + side * v3_dot(normal, across));
        const float by_shift = 2 * facing;
        plane->match += weight / PROBES;
        turn_turn += weight * by_turn * by_turn;
        turn_shift += weight * by_turn * by_shift;
        shift_shift += weight * by_shift * by_shift;
        turn_miss += weight * by_turn * miss;
        shift_miss += weight * by_shift * miss;
    }
    const float determinant = turn_turn * shift_shift - square(turn_shift);
    const float turn = (turn_shift * shift_miss - shift_shift * turn_miss) / determinant;
    const float shift = (turn_shift * turn_miss - turn_turn * shift_miss) / determinant;
    return (symmetry_t){v3_unit(v3_step(plane->normal, across, turn)), v3_step(plane->point, plane->normal, shift), 0};
}

static symmetry_t refine(const search_t *search, vec3 up, symmetry_t plane, bool may_turn)
{
    for (int round = 0; round < 8; round++) {
        const symmetry_t next = try_plane(search, up, &plane, round < 4 ? LOOSE_TOLERANCE : TIGHT_TOLERANCE);
        plane.point = next.point;
        plane.normal = may_turn ? next.normal : plane.normal;
    }
    try_plane(search, up, &plane, TIGHT_TOLERANCE);
    return plane;
}

static symmetry_t best_shift(const search_t *search, vec3 up, int angle)
{
    const vec3 first = v3_perpendicular(up);
    const vec3 second = v3_cross(up, first);
    const float turn = PI * (float)angle / ANGLES;
    const vec3 normal = 2 * angle == ANGLES ? second : v3_step(v3_scale(first, cosf(turn)), second, sinf(turn));
    symmetry_t best = {.match = -1};
    for (int shift = -SHIFTS; shift <= SHIFTS; shift++) {
        symmetry_t plane = {normal, v3_step(search->centroid, normal, SHIFT_STEP * (float)shift), 0};
        try_plane(search, up, &plane, LOOSE_TOLERANCE);
        best = plane.match > best.match ? plane : best;
    }
    return best;
}

static symmetry_t better(symmetry_t a, symmetry_t b)
{
    return b.match > a.match ? b : a;
}

static symmetry_t search_around(const search_t *search, vec3 up)
{
    symmetry_t planes[ANGLES];
    for (int a = 0; a < ANGLES; a++)
        planes[a] = best_shift(search, up, a);
    const symmetry_t square_on =
        better(refine(search, up, planes[0], false), refine(search, up, planes[ANGLES / 2], false));
    symmetry_t oblique = square_on;
    for (int round = 0; round < REFINED; round++) {
        int best = 0;
        for (int a = 1; a < ANGLES; a++)
            best = planes[a].match > planes[best].match ? a : best;
        oblique = better(oblique, refine(search, up, planes[best], true));
        planes[best].match = planes[(best + 1) % ANGLES].match = planes[(best + ANGLES - 1) % ANGLES].match = -1;
    }
    const float margin = TURNED_MARGIN * lesser(1, 3 * (1 - oblique.match));
    return oblique.match > greater(square_on.match + margin, TURNED_MATCH) ? oblique : square_on;
}

static void search_axes(void *shared, int begin, int end, int worker)
{
    (void)worker;
    const search_t *search = shared;
    for (int i = begin; i < end; i++)
        search->found[i] = search_around(search, search->ups[i]);
}

void find_symmetries(arena_t *arena, const surface_t *surface, const vec3 *ups, int count, symmetry_t *found)
{
    arena_t *scratch = arena_open(arena);
    search_t search = {.samples = scatter_over(scratch, surface, SAMPLES), .ups = ups, .found = found};
    search.nearest = map_nearest(scratch, &search.samples);
    for (int s = 0; s < search.samples.count; s++)
        search.centroid = v3_step(search.centroid, search.samples.points[s], 1.0f / (float)search.samples.count);
    parallel_for(arena, count, 1, search_axes, &search);
    arena_close(scratch);
}
