// One round of repair: the changes that one survey calls for. The work points begin with the survey's points.
#pragma once

#include "doc/rework.h"
#include "measure/integrity_survey.h"

typedef struct {
    arena_t *arena;
    const document_t *document;
    const survey_t *survey;
    rework_t rework; // has only the new faces until the round ends
    int *points;     // the work point of each of the soup's corners
    bool *dropped;   // a triangle: removed, or replaced by new faces
    bool *changed;   // a node
    bool turning;    // whether flipped triangles are being turned
} mending_t;

static inline void mending_touch(mending_t *mending, int triangle)
{
    mending->changed[survey_purpose(mending->survey, triangle)->node] = true;
}

static inline work_corner_t mending_corner(const mending_t *mending, int corner)
{
    return (work_corner_t){mending->points[corner], spot_at_corner(corner)};
}

// `place` is in the survey's space. Returns the new point's number.
int mending_add_point(mending_t *mending, vec3 place, spot_t origin);

// The corners run as the survey would have them; their origins are on the span of the triangle `like`.
void mending_add_triangle(mending_t *mending, const work_corner_t corners[3], int like, shade_t shade);

// Replaces the side's triangle by two that meet at a point, `along` the way from the side's corner to the next.
void mending_cut_side(mending_t *mending, int side, int point, float along);

// Each of these returns whether it could be done in this round.
bool mend_sliver(mending_t *mending, int long_side);
bool fill_hole(mending_t *mending, const loop_t *loop, const fans_t *fans);

// Gives each sheet that meets at these edges points of its own, a hair apart.
void split_edges(mending_t *mending, const int *sides, int count);
