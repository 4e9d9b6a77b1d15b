// How a scene's triangles hang together, and what is amiss with them. The checks count from it, and repair mends from
// it, so the two agree. Triangles and corners are numbered as in the gathered soup; lengths are in model sizes.
#pragma once

#include "doc/gather.h"
#include "geom/box_tree.h"
#include "geom/edges.h"

typedef enum {
    TRIANGLE_LIVE,
    TRIANGLE_COLLAPSED, // two of its corners are one point
    TRIANGLE_REPEAT,
    TRIANGLE_CARD, // of a sheet with a face on each side, which is left as it is
} triangle_state_t;

// What the document says of a span's purpose.
typedef struct {
    int node, material;
    bool two_sided, see_through;
    bool feature;   // its names say that it is an eye, teeth or the like, or its mesh is instanced
    bool deforming; // skinned or morphed
} purpose_t;

// A piece that hangs together across edges.
typedef struct {
    vec3 low, high;
    vec3 facing; // the sum of its normals, each as long as its area
    float area, volume;
    int span;     // of its first triangle
    int borders;  // edges
    bool sheet;   // has a rim, and no inside
    bool bare;    // open, with its back in plain sight
    bool outline; // an inside-out hull that draws a line round a cartoon
    bool hidden, floating;
    bool intended; // though hidden or floating
} shell_t;

// A loop of borders that meets no point twice.
typedef struct {
    int first, count; // in `loop_sides`, each leading to the next once the triangles are turned
    int shell;
    vec3 centre, normal; // the normal is that of a lid over it
    float radius, area;
    float lean; // the mean cosine between the lid and the faces round it
    bool is_hole;
} loop_t;

typedef struct {
    const gathered_t *gathered;
    purpose_t *purposes; // a span
    int *span_of;        // a triangle
    surface_t surface;   // has every triangle; one that is not live has one point thrice
    uint8_t *states;
    int merged;        // points that were moved onto others
    LIST(int) cracks;  // a side on each edge that merging closed
    LIST(int) slivers; // the long side of each live triangle whose corners lie in a line
    int *rings;        // from `edge_rings`
    int *mates;        // for each side, the one that the surface carries on into, or -1
    LIST(int) crowded; // a side on each edge that is not manifold
    int cards;
    bool *flipped;
    int *shell_of; // `shell_count` for a triangle that is not live
    shell_t *shells;
    int shell_count;
    fans_t shell_triangles;
    LIST(loop_t) loops;
    LIST(int) loop_sides;
    box_tree_t tree; // empty until `survey_tree`
} survey_t;

// Merges all points within `merge_distance`, in metres; with 0, closes only hairline cracks.
survey_t *survey_scene(arena_t *arena, const document_t *document, const gathered_t *gathered, float merge_distance);

const box_tree_t *survey_tree(arena_t *arena, survey_t *survey);

// Its steps, in order.
void survey_weld(arena_t *arena, survey_t *survey, float merge_distance);
void survey_doubles(arena_t *arena, survey_t *survey);
void survey_shells(arena_t *arena, survey_t *survey);
void survey_facing(arena_t *arena, survey_t *survey);
void survey_loops(arena_t *arena, survey_t *survey);
void survey_strays(arena_t *arena, survey_t *survey);

// After triangles have been set aside, the rings must be found again.
void survey_set_aside(survey_t *survey, int triangle, triangle_state_t state);
void survey_find_rings(arena_t *arena, survey_t *survey);

// The `from_behind` of the hit is as it will be once the triangles are turned.
hit_t survey_cast(const survey_t *survey, vec3 from, vec3 direction, float end, int skipped);

static inline const purpose_t *survey_purpose(const survey_t *survey, int triangle)
{
    return &survey->purposes[survey->span_of[triangle]];
}

// These three are as they will be once the triangle is turned.
static inline int side_start(const survey_t *survey, int side)
{
    return survey->flipped[side / 3] ? next_corner(side) : side;
}

static inline int side_end(const survey_t *survey, int side)
{
    return survey->flipped[side / 3] ? side : next_corner(side);
}

static inline vec3 survey_normal(const survey_t *survey, int triangle)
{
    return v3_scale(v3_unit(triangle_area(&survey->surface, triangle)), survey->flipped[triangle] ? -1 : 1);
}

static inline int previous_corner(int corner)
{
    return next_corner(next_corner(corner));
}

static inline vec3 survey_point(const survey_t *survey, int corner)
{
    return survey->surface.points[survey->surface.corners[corner]];
}

static inline vec3 survey_centre(const survey_t *survey, int triangle)
{
    const vec3 two = v3_add(survey_point(survey, 3 * triangle), survey_point(survey, 3 * triangle + 1));
    return v3_scale(v3_add(two, survey_point(survey, 3 * triangle + 2)), 1.0f / 3);
}

static inline bool shell_is_stray(const shell_t *shell)
{
    return (shell->hidden || shell->floating) && !shell->intended;
}
