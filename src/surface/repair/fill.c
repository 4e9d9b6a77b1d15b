// Puts a lid on a hole, and gives it the look of the surface round it.
//
// Where the rim lies in one UV island and encloses its own part of the atlas, the island carries on across the lid.
// Otherwise each new triangle takes all its look from one triangle of the rim, so that none stretches between islands.
#include "surface/repair/lid.h"
#include "surface/repair/mending.h"

typedef struct {
    mending_t *mending;
    const survey_t *survey;
    const int *sides;
    int count;
} rim_t;

static int rim_corner(const rim_t *rim, int point)
{
    return side_start(rim->survey, rim->sides[point]);
}

// Up to three of the corner's numbers; zeros if it has no such attribute.
static vec3 value_at(const rim_t *rim, const char *name, int corner)
{
    const gathered_t *gathered = rim->survey->gathered;
    const span_t *span = &gathered->spans[rim->survey->span_of[corner / 3]];
    const array_t *array = attributes_find(span_primitive(rim->mending->document, span)->attributes, name);
    const size_t vertex = (size_t)(gathered->soup.corners[corner] - span->first_point);
    vec3 value = v3(0, 0, 0);
    for (int i = 0; array && i < 3 && i < array->width; i++)
        value.at[i] = array_value(array, vertex * (size_t)array->width + (size_t)i);
    return value;
}

// At how many of the rim's points the faces on either hand differ in an attribute.
static int count_seams(const rim_t *rim, const char *name)
{
    int seams = 0;
    for (int i = 0; i < rim->count; i++) {
        const int arriving = side_end(rim->survey, rim->sides[i]), leaving = rim_corner(rim, (i + 1) % rim->count);
        seams += rim->survey->span_of[arriving / 3] != rim->survey->span_of[leaving / 3] ||
                 v3_distance(value_at(rim, name, arriving), value_at(rim, name, leaving)) > 1e-4f;
    }
    return seams;
}

static vec3 uv_at(const rim_t *rim, int corner)
{
    return value_at(rim, "TEXCOORD_0", corner);
}

// Twice the signed area in the atlas.
static float uv_area(vec3 a, vec3 b, vec3 c)
{
    return v3_cross(v3_sub(b, a), v3_sub(c, a)).z;
}

// A rim that runs round the outside of its island has no seam either, but encloses the island itself.
static bool lies_in_island(const rim_t *rim)
{
    float enclosed = 0, beside = 0;
    for (int i = 0; i < rim->count; i++) {
        const vec3 from = uv_at(rim, rim_corner(rim, i)), to = uv_at(rim, side_end(rim->survey, rim->sides[i]));
        enclosed += uv_area(uv_at(rim, rim_corner(rim, 0)), to, from);
        beside += uv_area(from, to, uv_at(rim, previous_corner(rim->sides[i])));
    }
    return enclosed * beside >= 0 && !count_seams(rim, "TEXCOORD_0") && !count_seams(rim, "TEXCOORD_1");
}

// The place in the plane of a rim's triangle that has this UV. Colours would run wild beyond it, so they forbid that.
static spot_t spot_with_uv(const rim_t *rim, int corner, vec3 uv)
{
    const int first = corner / 3 * 3;
    const vec3 a = uv_at(rim, first), b = uv_at(rim, first + 1), c = uv_at(rim, first + 2);
    const float whole = uv_area(a, b, c);
    if (fabsf(whole) < 1e-12f || v3_length(value_at(rim, "COLOR_0", corner)) > 0)
        return spot_at_corner(corner);
    const float u = uv_area(a, uv, c) / whole, v = uv_area(a, b, uv) / whole;
    return (spot_t){corner / 3, {1 - u - v, u, v}};
}

// The triangle of the rim that is nearest to a triangle of the lid, given as a side of the loop.
static int nearest_side(const rim_t *rim, const lid_t *lid, const int *points)
{
    for (int k = 0; k < 3; k++)
        if (points[k] < rim->count && points[(k + 2) % 3] == (points[k] + 1 < rim->count ? points[k] + 1 : 0))
            return rim->sides[points[k]];
    return rim->sides[lid->points.items[points[0]].nearest];
}

// Within the side's triangle, as a mirror on the side would show it, so that the look is unbroken there.
static spot_t spot_mirrored(const survey_t *survey, int side, vec3 place)
{
    const vec3 from = survey_point(survey, side), to = survey_point(survey, next_corner(side));
    const vec3 apex = survey_point(survey, previous_corner(side));
    const float along = segment_fraction(place, from, to), away = v3_distance(place, v3_lerp(from, to, along));
    const float height = v3_distance(apex, segment_nearest(apex, from, to));
    const float inward = away > 1e-7f ? away / (away + height) : 0;
    spot_t spot = {.triangle = side / 3};
    spot.shares[side % 3] = (1 - inward) * (1 - along);
    spot.shares[next_corner(side) % 3] = (1 - inward) * along;
    spot.shares[previous_corner(side) % 3] = inward;
    return spot;
}

// Weights and morphs go by the point, so that the lid never parts from the rim.
static work_corner_t *place_corners(arena_t *arena, const rim_t *rim, const lid_t *lid)
{
    work_corner_t *corners = NEW(arena, work_corner_t, lid->points.count);
    vec3 middle = v3(0, 0, 0);
    for (int p = 0; p < lid->points.count; p++) {
        const lid_point_t *point = &lid->points.items[p];
        const int corner = rim_corner(rim, point->nearest);
        if (p < rim->count) {
            corners[p] = mending_corner(rim->mending, corner);
            rim->mending->rework.points.items[corners[p].point].origin = corners[p].origin;
            middle = v3_step(middle, uv_at(rim, corner), 1 / (float)rim->count);
        } else {
            corners[p].point = mending_add_point(rim->mending, point->place, spot_at_corner(corner));
            corners[p].origin = spot_with_uv(rim, corner, v3_lerp(uv_at(rim, corner), middle, point->depth));
        }
    }
    return corners;
}

bool fill_hole(mending_t *mending, const loop_t *loop, const fans_t *fans)
{
    const survey_t *survey = mending->survey;
    const rim_t rim = {mending, survey, survey->loop_sides.items + loop->first, loop->count};
    for (int i = 0; i < rim.count; i++)
        if (mending->dropped[rim.sides[i] / 3] ||
            mending->points[side_end(survey, rim.sides[i])] != mending->points[rim_corner(&rim, (i + 1) % rim.count)])
            return false;
    arena_t *scratch = arena_open(mending->arena);
    const lid_t lid = lid_over(scratch, survey, loop, fans);
    const work_corner_t *placed = place_corners(scratch, &rim, &lid);
    const bool in_island = lies_in_island(&rim);
    shade_t shade = in_island && lid.points.count == rim.count ? SHADE_ALIGN : SHADE_SMOOTH;
    if ((lid.creased && rim.count > 3) || 2 * count_seams(&rim, "NORMAL") > rim.count)
        shade = SHADE_FLAT;
    for (const int *points = lid.corners.items; points < lid.corners.items + lid.corners.count; points += 3) {
        const int side = nearest_side(&rim, &lid, points);
        work_corner_t corners[3];
        for (int k = 0; k < 3; k++) {
            corners[k] = placed[points[k]];
            if (!in_island)
                corners[k].origin = spot_mirrored(survey, side, lid.points.items[points[k]].place);
        }
        mending_add_triangle(mending, corners, side / 3, shade);
    }
    arena_close(scratch);
    return true;
}
