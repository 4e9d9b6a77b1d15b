// A scene's triangles on their way down to a budget. Points collapse onto their neighbours, so each vertex that is left
// is one of the source's, with its own UVs, weights and morph shifts. Lengths are in model sizes.
#pragma once

#include "doc/gather.h"
#include "geom/surface.h"
#include "surface/lod/bends.h"
#include "surface/lod/quadric.h"

// A point in one pose.
typedef struct {
    vec3 place;
    quadric_t error;
} posed_point_t;

// The corners at a point that have one material, UV and colour. A point on a seam has several.
typedef struct {
    quadric_t error;
    float area;
} wedge_t;

typedef struct {
    const document_t *document;
    const gathered_t *gathered;
    surface_t frame; // only its centre and size are used

    int point_count, pose_count; // the first pose is the rest
    posed_point_t *points;       // `pose_count` a point
    float *areas;                // of the source, that each point stands for
    int *point_corners;          // a corner of the source on each

    int wedge_count, channel_count;
    wedge_t *wedges;
    look_channel_t *channels; // `channel_count` a wedge
    int *source_wedges;       // of each corner of the source
    int *like_corners;        // for each of those, the first that has its wedge and its normal

    int triangle_count;
    int *corners, *corner_wedges; // three a triangle
    int *sources;                 // the triangle of the source that each once was

    int *goals;   // the neighbour that each point would best collapse onto, or -1
    float *costs; // of that; negative until it is worked out
} reduction_t;

// The document and `gathered` must outlive it.
reduction_t *reduction_begin(arena_t *arena, const document_t *document, const gathered_t *gathered,
                             const bends_t *bends);
void reduction_weigh(arena_t *arena, reduction_t *reduction); // its last step, which fills the quadrics

// Goes on until there are at most so many triangles, or no point can go.
void reduction_run(arena_t *arena, reduction_t *reduction, int budget);

document_t *reduction_document(arena_t *arena, const reduction_t *reduction);

static inline posed_point_t *point_poses(const reduction_t *reduction, int point)
{
    return &reduction->points[(size_t)point * (size_t)reduction->pose_count];
}

static inline look_channel_t *wedge_channels(const reduction_t *reduction, int wedge)
{
    return &reduction->channels[(size_t)wedge * (size_t)reduction->channel_count];
}

// The triangle's normal in a pose, twice as long as its area.
static inline vec3 posed_normal(const reduction_t *reduction, int triangle, int pose)
{
    const int *corners = reduction->corners + 3 * triangle;
    const vec3 a = point_poses(reduction, corners[0])[pose].place;
    return v3_cross(v3_sub(point_poses(reduction, corners[1])[pose].place, a),
                    v3_sub(point_poses(reduction, corners[2])[pose].place, a));
}
