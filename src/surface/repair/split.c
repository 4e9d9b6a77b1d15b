// Parts the sheets that meet at a non-manifold edge. Readers weld by position, so copies of a point must also move.
#include "surface/repair/mending.h"

static const float HAIR = 1.5e-4f; // of the model's size: too little to see, and too much to be welded or merged again

// The corner at the same point in the triangle across one of this corner's two sides, or -1. `side` is that side, and
// becomes the new corner's other one.
static int turn_about(const survey_t *survey, int corner, int *side)
{
    const int across = survey->mates[*side];
    if (across < 0)
        return -1;
    const bool starts_here = survey->surface.corners[across] == survey->surface.corners[corner];
    *side = starts_here ? previous_corner(across) : next_corner(across);
    return starts_here ? across : next_corner(across);
}

typedef LIST(int) corners_t;

// The corners that hang together round one point.
static void list_fan(const mending_t *mending, int first, bool *seen, corners_t *fan)
{
    fan->count = 0;
    PUSH(mending->arena, *fan, first);
    seen[first] = true;
    for (int way = 0; way < 2; way++) {
        int side = way ? previous_corner(first) : first;
        for (int c = turn_about(mending->survey, first, &side); c >= 0 && !seen[c];
             c = turn_about(mending->survey, c, &side)) {
            PUSH(mending->arena, *fan, c);
            seen[c] = true;
        }
    }
}

// Whether a face of the same shell lies flat against this one, as on a sheet with two sides and no thickness.
static bool is_backed(const survey_t *survey, int corner)
{
    enum { MOST_COMPARED = 8 };
    const vec3 normal = survey_normal(survey, corner / 3);
    for (int k = 0, side = corner; k < 2; k++, side = previous_corner(corner))
        for (int c = survey->rings[side], n = 0; c != side && n < MOST_COMPARED; c = survey->rings[c], n++)
            if (survey->shell_of[c / 3] == survey->shell_of[corner / 3] &&
                v3_dot(normal, survey_normal(survey, c / 3)) < -0.95f)
                return true;
    return false;
}

// Toward the fan's own faces and into the solid behind them, which is away from the others. With no solid there, out.
static vec3 way_clear(const survey_t *survey, const corners_t *fan)
{
    vec3 way = v3(0, 0, 0);
    for (int i = 0; i < fan->count; i++) {
        const int c = fan->items[i];
        way = v3_add(way, v3_toward(survey_point(survey, c), survey_centre(survey, c / 3)));
        way = v3_step(way, survey_normal(survey, c / 3), is_backed(survey, c) ? 0.5f : -0.5f);
    }
    return v3_length(way) > 0 ? v3_unit(way) : v3(0, 1, 0);
}

// Where the sheets on an edge are one fan at both its ends, all but one get a point in its middle.
static void bend_apart(mending_t *mending, int first)
{
    const survey_t *survey = mending->survey;
    const int *points = mending->points, from = points[first], to = points[next_corner(first)];
    for (int c = survey->rings[first]; c != first; c = survey->rings[c]) {
        const int mate = survey->mates[c], start = points[c], end = points[next_corner(c)];
        if (mate == first || !((start == from && end == to) || (start == to && end == from)) ||
            mending->dropped[c / 3] || (mate >= 0 && mending->dropped[mate / 3]))
            continue;
        int own[2] = {c, mate};
        const vec3 middle = v3_lerp(survey_point(survey, c), survey_point(survey, next_corner(c)), 0.5f);
        const vec3 axis = v3_toward(survey_point(survey, c), middle);
        const vec3 way = v3_unit(v3_reject(way_clear(survey, &(corners_t){own, 1 + (mate >= 0), 0}), axis));
        spot_t origin = {.triangle = c / 3};
        origin.shares[c % 3] = origin.shares[next_corner(c) % 3] = 0.5f;
        const int point = mending_add_point(mending, v3_step(middle, way, HAIR), origin);
        for (int k = 0; k < 1 + (mate >= 0); k++)
            mending_cut_side(mending, own[k], point, 0.5f);
    }
}

void split_edges(mending_t *mending, const int *sides, int count)
{
    const survey_t *survey = mending->survey;
    bool *seen = NEW(mending->arena, bool, 3 * survey->surface.triangle_count);
    int *copies = NEW(mending->arena, int, survey->surface.point_count);
    corners_t fan = {0};
    for (int e = 0; e < 2 * count; e++) {
        const int first = sides[e / 2], node = survey_purpose(survey, first / 3)->node;
        const int point = survey->surface.corners[e % 2 ? next_corner(first) : first];
        for (int side = first, n = 0; side != first || !n; side = survey->rings[side], n++) {
            const int corner = survey->surface.corners[side] == point ? side : next_corner(side);
            if (seen[corner] || mending->dropped[side / 3] || survey_purpose(survey, side / 3)->node != node)
                continue;
            list_fan(mending, corner, seen, &fan);
            if (!copies[point]++)
                continue;
            const float step = HAIR * (0.5f + 0.25f * (float)(2 + (copies[point] - 2) % 12)); // alike fans part too
            const vec3 place = v3_step(survey->surface.points[point], way_clear(survey, &fan), step);
            const int copy = mending_add_point(mending, place, (spot_t){.triangle = -1});
            for (int i = 0; i < fan.count; i++) {
                mending->points[fan.items[i]] = copy;
                mending_touch(mending, fan.items[i] / 3);
            }
        }
    }
    for (int e = 0; e < count; e++)
        if (!mending->dropped[sides[e] / 3])
            bend_apart(mending, sides[e]);
}
