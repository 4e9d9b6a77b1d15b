#include "surface/repair/mending.h"

int mending_add_point(mending_t *mending, vec3 place, spot_t origin)
{
    PUSH(mending->arena, mending->rework.points, {surface_to_world(&mending->survey->surface, place), origin});
    return mending->rework.points.count - 1;
}

void mending_add_triangle(mending_t *mending, const work_corner_t corners[3], int like, shade_t shade)
{
    const bool backwards = !mending->turning && mending->survey->flipped[like];
    PUSH(mending->arena, mending->rework.faces,
         {mending->rework.corners.count, 3, mending->survey->span_of[like], shade});
    for (int k = 0; k < 3; k++)
        PUSH(mending->arena, mending->rework.corners, corners[backwards ? (3 - k) % 3 : k]);
    mending_touch(mending, like);
}

void mending_cut_side(mending_t *mending, int side, int point, float along)
{
    const survey_t *survey = mending->survey;
    const int t = side / 3;
    work_corner_t cut = {point, {.triangle = t}};
    cut.origin.shares[side % 3] = 1 - along;
    cut.origin.shares[next_corner(side) % 3] = along;
    const work_corner_t apex = mending_corner(mending, previous_corner(side));
    const shade_t shade = survey->flipped[t] ? SHADE_ALIGN : SHADE_KEEP;
    mending_add_triangle(mending, (work_corner_t[]){apex, mending_corner(mending, side_start(survey, side)), cut}, t,
                         shade);
    mending_add_triangle(mending, (work_corner_t[]){apex, cut, mending_corner(mending, side_end(survey, side))}, t,
                         shade);
    mending->dropped[t] = true;
}

// The face across the long side is cut at the sliver's middle corner, so that no gap is left.
bool mend_sliver(mending_t *mending, int long_side)
{
    const survey_t *survey = mending->survey;
    const int across = survey->mates[long_side], middle = previous_corner(long_side);
    if (mending->dropped[long_side / 3] || (across >= 0 && mending->dropped[across / 3]))
        return false;
    mending->dropped[long_side / 3] = true;
    mending_touch(mending, long_side / 3);
    if (across < 0)
        return true;
    mending->rework.points.items[mending->points[middle]].origin = spot_at_corner(middle);
    mending_cut_side(mending, across, mending->points[middle],
                     segment_fraction(survey_point(survey, middle), survey_point(survey, across),
                                      survey_point(survey, next_corner(across))));
    return true;
}
