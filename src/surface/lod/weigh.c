// What each point and wedge of the source knows: the planes, outlines and gradients round it.
#include "surface/lod/reduction.h"

#include "geom/edges.h"

// An edge's leaving its line, against a square of surface of that side leaving its plane.
static const float BORDER_WEIGHT = 2, SEAM_WEIGHT = 0.25f;
static const float FOLD_COSINE = -0.9f; // two faces that are back to back end a sheet, as a border does
static const float THINNEST = 1e-3f;    // height over length, of a triangle whose gradients are believed

static void weigh_planes(reduction_t *reduction, int triangle)
{
    const int *corners = reduction->corners + 3 * triangle;
    const float share = v3_length(posed_normal(reduction, triangle, 0)) / 6;
    for (int pose = 0; pose < reduction->pose_count; pose++) {
        const vec3 normal = v3_unit(posed_normal(reduction, triangle, pose));
        for (int k = 0; k < 3; k++)
            quadric_add_plane(&point_poses(reduction, corners[k])[pose].error, normal, share);
    }
    for (int k = 0; k < 3; k++) {
        reduction->areas[corners[k]] += share;
        reduction->wedges[reduction->corner_wedges[3 * triangle + k]].area += share;
    }
}

static void weigh_looks(reduction_t *reduction, int triangle)
{
    const int *corners = reduction->corners + 3 * triangle, *wedges = reduction->corner_wedges + 3 * triangle;
    const vec3 a = point_poses(reduction, corners[0])->place;
    const vec3 ab = v3_sub(point_poses(reduction, corners[1])->place, a);
    const vec3 ac = v3_sub(point_poses(reduction, corners[2])->place, a), normal = v3_cross(ab, ac);
    const float twice = v3_length(normal), longest = greater(v3_dot(ab, ab), v3_dot(ac, ac));
    if (twice <= 0)
        return;
    const float inverse = 1 / square(greater(twice, THINNEST * longest));
    const vec3 to_b = v3_scale(v3_cross(ac, normal), inverse), to_c = v3_scale(v3_cross(normal, ab), inverse);
    for (int i = 0; i < reduction->channel_count; i++) {
        const float first = wedge_channels(reduction, wedges[0])[i].value;
        const vec3 gradient = v3_step(v3_scale(to_b, wedge_channels(reduction, wedges[1])[i].value - first), to_c,
                                      wedge_channels(reduction, wedges[2])[i].value - first);
        for (int k = 0; k < 3; k++) {
            look_channel_t *channel = &wedge_channels(reduction, wedges[k])[i];
            channel->gradient = v3_step(channel->gradient, gradient, twice / 6);
            quadric_add_plane(&reduction->wedges[wedges[k]].error, gradient, twice / 6);
        }
    }
}

static float side_weight(const reduction_t *reduction, int side, int other)
{
    if (other == side || v3_dot(v3_unit(posed_normal(reduction, side / 3, 0)),
                                v3_unit(posed_normal(reduction, other / 3, 0))) < FOLD_COSINE)
        return BORDER_WEIGHT;
    const int *wedges = reduction->corner_wedges;
    const bool opposed = reduction->corners[side] != reduction->corners[other];
    const bool joined = wedges[side] == wedges[opposed ? next_corner(other) : other] &&
                        wedges[next_corner(side)] == wedges[opposed ? other : next_corner(other)];
    return joined ? 0 : SEAM_WEIGHT;
}

// A plane that stands on the side holds it in place.
static void weigh_side(reduction_t *reduction, int side, float weight)
{
    posed_point_t *from = point_poses(reduction, reduction->corners[side]);
    posed_point_t *to = point_poses(reduction, reduction->corners[next_corner(side)]);
    for (int pose = 0; pose < reduction->pose_count; pose++) {
        const vec3 along = v3_sub(to[pose].place, from[pose].place);
        const vec3 across = v3_unit(v3_cross(along, posed_normal(reduction, side / 3, pose)));
        quadric_add_plane(&from[pose].error, across, weight * v3_dot(along, along));
        quadric_add_plane(&to[pose].error, across, weight * v3_dot(along, along));
    }
}

void reduction_weigh(arena_t *arena, reduction_t *reduction)
{
    arena_t *scratch = arena_open(arena);
    const int *rings = edge_rings(scratch, reduction->corners, reduction->triangle_count, reduction->point_count);
    for (int t = 0; t < reduction->triangle_count; t++) {
        weigh_planes(reduction, t);
        if (reduction->channel_count)
            weigh_looks(reduction, t);
        for (int side = 3 * t; side < 3 * t + 3; side++) {
            const float weight = side_weight(reduction, side, rings[side]);
            if (weight > 0)
                weigh_side(reduction, side, weight);
        }
    }
    arena_close(scratch);
}
