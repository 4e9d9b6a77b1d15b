// Free range: points of the part are carried along their paths, in chords, until enough of them have hit something.
#include "geom/rays.h"
#include "geom/scatter.h"
#include "math/quat.h"
#include "math/ranking.h"
#include "surface/mechanism/finders.h"

enum {
    PROBES = 384,
    GRAZES = 8,     // so many probes may hit before the part is stopped: an edge may brush its frame
    CHORDS = 30,    // in half a turn
    MOST_PASSED = 8 // surfaces passed through in one chord
};
static const float LEAST_ANGLE = 0.09f, LEAST_TRAVEL = 0.04f; // less is only play; travel is a share of the length

static const float GLANCE = 0.35f; // the sine of the angle under which a probe only brushes a surface

typedef struct {
    const soup_t *soup;
    const rays_t *rays;
    const bool *moves;
    const moving_part_t *part;
    bool inside_out;
    vec3 probes[PROBES];
    float spacing; // between probes
    float length;  // along the axis
} sweep_t;

static surface_t as_surface(const soup_t *soup)
{
    return (surface_t){
        .points = (vec3 *)soup->points, .corners = (int *)soup->corners, .triangle_count = soup->triangle_count};
}

static bool is_inside_out(const soup_t *soup)
{
    const surface_t surface = as_surface(soup);
    double volume = 0;
    for (int t = 0; t < soup->triangle_count; t++)
        volume += v3_dot(triangle_area(&surface, t),
                         v3_sub(triangle_corner(&surface, t, 0), triangle_corner(&surface, 0, 0)));
    return volume < 0;
}

// Returns false if the part has no area.
static bool place_probes(sweep_t *sweep)
{
    const surface_t surface = as_surface(sweep->soup);
    double total = 0, passed = 0;
    for (int t = 0; t < surface.triangle_count; t++)
        total += sweep->moves[t] ? v3_length(triangle_area(&surface, t)) : 0;
    float low = INFINITY, high = -INFINITY;
    int count = 0;
    for (int t = 0; t < surface.triangle_count; t++) {
        passed += sweep->moves[t] ? v3_length(triangle_area(&surface, t)) : 0;
        for (; count < PROBES && (count + 0.5) * total < passed * PROBES; count++) {
            sweep->probes[count] = point_within(&surface, t, count);
            low = lesser(low, v3_dot(sweep->probes[count], sweep->part->axis));
            high = greater(high, v3_dot(sweep->probes[count], sweep->part->axis));
        }
    }
    sweep->spacing = (float)sqrt(total / PROBES);
    sweep->length = high - low;
    return count == PROBES;
}

static vec3 moved(const moving_part_t *part, vec3 point, float amount)
{
    if (part->type == PART_SLIDE)
        return v3_step(point, part->axis, amount);
    return v3_add(part->pivot, quat_rotate(quat_from_angle(part->axis, amount), v3_sub(point, part->pivot)));
}

// A wheel slides along itself, so whatever it meets where it already is, it overlapped at rest.
static bool is_on_part(const sweep_t *sweep, vec3 point)
{
    for (int p = 0; p < PROBES; p++)
        if (v3_distance_squared(sweep->probes[p], point) < square(1.5f * sweep->spacing))
            return true;
    return false;
}

// How far a probe gets towards `limit`. Coming out of something that it was buried in does not stop it, nor does
// brushing what the part lies against.
static float travel(const sweep_t *sweep, vec3 probe, float limit)
{
    const int chords = sweep->part->type == PART_SLIDE ? 1 : CHORDS;
    vec3 from = moved(sweep->part, probe, -1e-3f * limit); // so that what it rests on stops it
    for (int chord = 0; chord < chords; chord++) {
        const vec3 to = moved(sweep->part, probe, limit * (float)(chord + 1) / (float)chords), way = v3_sub(to, from);
        float start = 0;
        for (int passed = 0; passed < MOST_PASSED && v3_length(way) > 0; passed++) {
            const hit_t hit = rays_cast(sweep->rays, from, way, start, 1);
            if (hit.triangle < 0)
                break;
            start = hit.distance + 1e-4f;
            if (sweep->moves[hit.triangle] || hit.from_behind != sweep->inside_out)
                continue;
            const surface_t surface = as_surface(sweep->soup);
            const bool glances = fabsf(v3_dot(v3_unit(triangle_area(&surface, hit.triangle)), v3_unit(way))) < GLANCE;
            if ((glances || sweep->part->type == PART_SPIN) && is_on_part(sweep, v3_step(from, way, hit.distance)))
                continue;

            return fabsf(limit) * ((float)chord + hit.distance) / (float)chords;
        }
        from = to;
    }
    return fabsf(limit);
}

static part_range_t sweep_range(sweep_t *sweep)
{
    if (sweep->part->type == PART_FIXED || !place_probes(sweep))
        return (part_range_t){0};
    const bool slides = sweep->part->type == PART_SLIDE;
    const float limit = slides ? sweep->length : PI; // a slide ends where it would fall out
    float reached[2][PROBES], ends[2];
    for (int way = 0; way < 2; way++) {
        for (int p = 0; p < PROBES; p++)
            reached[way][p] = travel(sweep, sweep->probes[p], way ? limit : -limit);
        sort_floats(reached[way], PROBES);
        const float end = reached[way][GRAZES];
        ends[way] = end < (slides ? LEAST_TRAVEL * limit : LEAST_ANGLE) ? 0 : end;
    }
    return (part_range_t){0 - ends[0], ends[1]};
}

part_range_t part_free_range(arena_t *arena, const soup_t *soup, const bool *moves, const moving_part_t *part)
{
    arena_t *scratch = arena_open(arena);
    sweep_t sweep = {soup, rays_build(scratch, soup), moves, part, .inside_out = is_inside_out(soup)};
    const part_range_t range = sweep_range(&sweep);
    arena_close(scratch);
    return range;
}

void sweep_parts(arena_t *arena, const soup_t *soup, mechanism_t *mechanism)
{
    arena_t *scratch = arena_open(arena);
    bool *moves = NEW(scratch, bool, soup->triangle_count), *carried = NEW(scratch, bool, mechanism->part_count);
    sweep_t sweep = {soup, rays_build(scratch, soup), moves, .inside_out = is_inside_out(soup)};
    for (int p = 1; p < mechanism->part_count; p++) {
        for (int other = 1; other < mechanism->part_count; other++)
            carried[other] = other == p || carried[mechanism->parts[other].parent];
        for (int t = 0; t < soup->triangle_count; t++)
            moves[t] = carried[mechanism->part_of[t]];
        sweep.part = &mechanism->parts[p];
        mechanism->parts[p].range = sweep_range(&sweep);
    }
    arena_close(scratch);
}
