// Joins the points that are one, and finds the triangles that have no area.
#include "measure/integrity_survey.h"

#include "geom/sets.h"

#include <stdint.h>

static const float CRACK_WIDTH = 5e-5f;   // a tenth of a millimetre on a person
static const float ROUNDING = 2e-6f;      // points this near differ only by how they were stored
static const float SLIVER_HEIGHT = 5e-7f; // a few steps of a float
static const float NEEDLE_WIDTH = 3e-5f;  // a sliver with a side this short loses that side
enum { MOST_COMPARED = 64 };              // points in a cell

static size_t cell_slot(const int cell[3], size_t slots)
{
    return (size_t)(((uint64_t)cell[0] * 73856093U + (uint64_t)cell[1] * 19349663U + (uint64_t)cell[2] * 83492791U) %
                    slots);
}

// For each chosen point, an earlier one within the distance that itself stays, or its own number.
static int *find_leaders(arena_t *arena, const surface_t *surface, const bool *chosen, float distance)
{
    const size_t slots = 2 * (size_t)surface->used_count + 1;
    int *leaders = sets_create(arena, surface->point_count);
    int *latest = NEW(arena, int, slots), *earlier = NEW(arena, int, surface->point_count); // plus one
    const float width = 2 * greater(distance, ROUNDING);
    for (int p = 0; p < surface->used_count; p++) {
        if (chosen && !chosen[p])
            continue;
        const vec3 place = v3_scale(v3_add(surface->points[p], v3(1, 1, 1)), 1 / width);
        for (unsigned around = 0; around < 8 && leaders[p] == p; around++) {
            int cell[3];
            for (unsigned axis = 0; axis < 3; axis++)
                cell[axis] = (int)(place.at[axis] + (around >> axis & 1U ? 0.5f : -0.5f));
            for (int q = latest[cell_slot(cell, slots)], n = 0; q && n < MOST_COMPARED; q = earlier[q - 1], n++)
                if (v3_distance(surface->points[p], surface->points[q - 1]) <= distance)
                    leaders[p] = q - 1;
        }
        if (leaders[p] == p) {
            const size_t slot = cell_slot((int[3]){(int)place.x, (int)place.y, (int)place.z}, slots);
            earlier[p] = latest[slot];
            latest[slot] = p + 1;
        }
    }
    return leaders;
}

void survey_set_aside(survey_t *survey, int triangle, triangle_state_t state)
{
    int *own = survey->surface.corners + 3 * triangle;
    own[1] = own[2] = own[0];
    survey->states[triangle] = (uint8_t)state;
}

// Makes each of the `sets` of points one point; with NULL, takes the points as they are.
static void join_points(survey_t *survey, int *sets)
{
    surface_t *surface = &survey->surface;
    for (int p = 0; sets && p < surface->used_count; p++)
        survey->merged += v3_distance(surface->points[p], surface->points[sets_find(sets, p)]) > ROUNDING;
    for (int p = 0; sets && p < surface->source_count; p++)
        surface->point_of[p] = sets_find(sets, surface->point_of[p]);
    for (int t = 0; t < surface->triangle_count; t++) {
        int *own = surface->corners + 3 * t;
        for (int k = 0; k < 3; k++)
            own[k] = surface->point_of[survey->gathered->soup.corners[3 * t + k]];
        if (triangle_is_collapsed(own))
            survey_set_aside(survey, t, TRIANGLE_COLLAPSED);
    }
}

static float side_length(const survey_t *survey, int side)
{
    return v3_distance(survey_point(survey, side), survey_point(survey, next_corner(side)));
}

static void find_slivers(arena_t *arena, arena_t *scratch, survey_t *survey)
{
    const surface_t *surface = &survey->surface;
    int *sets = NULL;
    for (int t = 0; t < surface->triangle_count; t++) {
        const vec3 area = triangle_area(surface, t);
        const float reach = v3_distance_squared(survey_point(survey, 3 * t), survey_point(survey, 3 * t + 1)) +
                            v3_distance_squared(survey_point(survey, 3 * t), survey_point(survey, 3 * t + 2));
        if (v3_dot(area, area) > square(SLIVER_HEIGHT) * reach || survey->states[t] != TRIANGLE_LIVE)
            continue;
        int longest = 3 * t, shortest = 3 * t;
        for (int side = 3 * t + 1; side < 3 * t + 3; side++) {
            longest = side_length(survey, side) > side_length(survey, longest) ? side : longest;
            shortest = side_length(survey, side) < side_length(survey, shortest) ? side : shortest;
        }
        if (2 * v3_length(area) > SLIVER_HEIGHT * side_length(survey, longest))
            continue;
        if (side_length(survey, shortest) > NEEDLE_WIDTH) {
            PUSH(arena, survey->slivers, longest);
            continue;
        }
        sets = sets ? sets : sets_create(scratch, surface->point_count);
        sets_join(sets, surface->corners[shortest], surface->corners[next_corner(shortest)]);
    }
    if (sets)
        join_points(survey, sets);
}

void survey_find_rings(arena_t *arena, survey_t *survey)
{
    const surface_t *surface = &survey->surface;
    survey->rings = edge_rings(arena, surface->corners, surface->triangle_count, surface->point_count);
}

// The points at the ends of borders that lie near others, each led by one of them. NULL if there are none.
static const int *near_border_points(arena_t *arena, const survey_t *survey)
{
    const surface_t *surface = &survey->surface;
    bool *on_border = NEW(arena, bool, surface->point_count), any = false;
    for (int c = 0; c < 3 * surface->triangle_count; c++)
        if (survey->rings[c] == c)
            any = on_border[surface->corners[c]] = on_border[surface->corners[next_corner(c)]] = true;
    const int *leaders = any ? find_leaders(arena, surface, on_border, CRACK_WIDTH) : NULL;
    for (int p = 0; leaders && p < surface->point_count; p++)
        if (leaders[p] != p)
            return leaders;
    return NULL;
}

// Joins two borders only where they run side by side with no third, so that fine detail and pieces that touch stay.
static void close_cracks(arena_t *arena, arena_t *scratch, survey_t *survey)
{
    const surface_t *surface = &survey->surface;
    const int *leaders = near_border_points(scratch, survey), *corners = surface->corners;
    if (!leaders)
        return;
    int *led = NEW(scratch, int, 3 * surface->triangle_count), *sets = sets_create(scratch, surface->point_count);
    for (int c = 0; c < 3 * surface->triangle_count; c++)
        led[c] = leaders[corners[c]];
    const int *rings = edge_rings(scratch, led, surface->triangle_count, surface->point_count);
    for (int c = 0; c < 3 * surface->triangle_count; c++) {
        const int other = rings[c];
        if (survey->rings[c] != c || other <= c || rings[other] != c || led[c] == led[next_corner(c)])
            continue;
        const int start = led[other] == led[c] ? other : next_corner(other);
        const int end = start == other ? next_corner(other) : other;
        sets_join(sets, corners[c], corners[start]);
        sets_join(sets, corners[next_corner(c)], corners[end]);
        if (greater(v3_distance(survey_point(survey, c), survey_point(survey, start)),
                    v3_distance(survey_point(survey, next_corner(c)), survey_point(survey, end))) > ROUNDING)
            PUSH(arena, survey->cracks, c);
    }
    join_points(survey, sets);
    survey_find_rings(arena, survey);
}

void survey_weld(arena_t *arena, survey_t *survey, float merge_distance)
{
    arena_t *scratch = arena_open(arena);
    surface_t *surface = &survey->surface;
    *surface = surface_weld(arena, &survey->gathered->soup);
    const bool any_collapsed = surface->triangle_count < survey->gathered->soup.triangle_count;
    surface->triangle_count = survey->gathered->soup.triangle_count;
    survey->states = NEW(arena, uint8_t, surface->triangle_count);
    if (merge_distance > 0)
        join_points(survey, find_leaders(scratch, surface, NULL, lesser(merge_distance / surface->size, 1)));
    else if (any_collapsed)
        join_points(survey, NULL);
    find_slivers(arena, scratch, survey);
    survey_find_rings(arena, survey);
    close_cracks(arena, scratch, survey);
    arena_close(scratch);
}
