// Makes a document of what a reduction has left.
#include "surface/lod/reduction.h"

#include "doc/rework.h"
#include "geom/edges.h"

static const float FACETED_SHARE = 0.95f; // of a span's triangles that have one normal, if it is flat shaded
static const float FARTHEST_LIFT = 0.2f;  // of a point, in lengths of its shortest edge

static bool is_faceted(const document_t *document, const span_t *span)
{
    const primitive_t *primitive = span_primitive(document, span);
    const array_t *normals = attributes_find(primitive->attributes, "NORMAL");
    int smooth = 0;
    for (int t = 0; normals && t < span->triangle_count; t++) {
        float difference = 0;
        for (int k = 1; k < 3; k++)
            for (size_t i = 0; i < 3; i++)
                difference += fabsf(array_value(normals, 3 * (size_t)primitive->corners[3 * t + k] + i) -
                                    array_value(normals, 3 * (size_t)primitive->corners[3 * t] + i));
        smooth += difference > 1e-4f;
        if ((float)smooth > (1 - FACETED_SHARE) * (float)span->triangle_count)
            return false;
    }
    return normals;
}

// Faces between points of a curved surface cut inside it. Each point rises along its normal to where the planes that it
// stands for meet, which gives the silhouette back.
static float lift_of(const reduction_t *reduction, int point, vec3 normal, float shortest)
{
    const quadric_t *error = &point_poses(reduction, point)->error;
    const float stiffness = v3_dot(normal, quadric_times(error, normal));
    const float lift = stiffness > 0 ? -v3_dot(normal, error->b) / stiffness : 0;
    return clamp(lift, -FARTHEST_LIFT * shortest, FARTHEST_LIFT * shortest);
}

static void add_points(arena_t *arena, const reduction_t *reduction, const fans_t *fans, rework_t *rework, int *numbers)
{
    const soup_t *soup = &reduction->gathered->soup;
    for (int p = 0; p < reduction->point_count; p++) {
        if (fans->starts[p] == fans->starts[p + 1])
            continue;
        vec3 normal = v3(0, 0, 0);
        float shortest = INFINITY;
        for (int i = fans->starts[p]; i < fans->starts[p + 1]; i++) {
            const int next = reduction->corners[next_corner(fans->corners[i])];
            normal = v3_add(normal, posed_normal(reduction, fans->corners[i] / 3, 0));
            shortest =
                lesser(shortest, v3_distance(point_poses(reduction, p)->place, point_poses(reduction, next)->place));
        }
        normal = v3_unit(normal);
        const int corner = reduction->point_corners[p];
        const float lift = lift_of(reduction, p, normal, shortest) * reduction->frame.size;
        numbers[p] = rework->points.count;
        PUSH(arena, rework->points,
             {v3_step(soup->points[soup->corners[corner]], normal, lift), spot_at_corner(corner)});
    }
}

// On a hard edge a wedge has several normals. A face takes that of the source's face that lay most as it does.
static int best_corner(const reduction_t *reduction, const fans_t *by_wedge, int wedge, vec3 normal)
{
    const soup_t *soup = &reduction->gathered->soup;
    const int *corners = by_wedge->corners + by_wedge->starts[wedge];
    const int count = clamp_int(by_wedge->starts[wedge + 1] - by_wedge->starts[wedge], 0, 64);
    int best = reduction->like_corners[corners[0]], alike = 1;
    while (alike < count && reduction->like_corners[corners[alike]] == best)
        alike++;
    float nearest = -INFINITY;
    for (int i = 0; alike < count && i < count; i++) {
        const int *own = soup->corners + corners[i] / 3 * 3;
        const vec3 a = soup->points[own[0]];
        const float cosine =
            v3_dot(normal, v3_unit(v3_cross(v3_sub(soup->points[own[1]], a), v3_sub(soup->points[own[2]], a))));
        best = cosine > nearest ? reduction->like_corners[corners[i]] : best;
        nearest = greater(nearest, cosine);
    }
    return best;
}

document_t *reduction_document(arena_t *arena, const reduction_t *reduction)
{
    arena_t *scratch = arena_open(arena);
    const gathered_t *gathered = reduction->gathered;
    const fans_t fans = point_fans(scratch, reduction->corners, 3 * reduction->triangle_count, reduction->point_count);
    const fans_t by_wedge =
        point_fans(scratch, reduction->source_wedges, 3 * gathered->soup.triangle_count, reduction->wedge_count);
    rework_t rework = {0};
    int *numbers = NEW(scratch, int, reduction->point_count);
    add_points(scratch, reduction, &fans, &rework, numbers);
    shade_t *shades = NEW(scratch, shade_t, gathered->span_count);
    for (int s = 0; s < gathered->span_count; s++)
        shades[s] = is_faceted(reduction->document, &gathered->spans[s]) ? SHADE_FLAT : SHADE_KEEP;
    for (int t = 0; t < reduction->triangle_count; t++) {
        const int span = span_of_triangle(gathered, reduction->sources[t]);
        const vec3 normal = posed_normal(reduction, t, 0);
        PUSH(scratch, rework.faces, {3 * t, 3, span, shades[span]});
        for (int c = 3 * t; c < 3 * t + 3; c++)
            PUSH(scratch, rework.corners,
                 {numbers[reduction->corners[c]],
                  spot_at_corner(best_corner(reduction, &by_wedge, reduction->corner_wedges[c], normal))});
    }
    document_t *level = document_rework(arena, reduction->document, gathered, &rework, NULL);
    arena_close(scratch);
    return level;
}
