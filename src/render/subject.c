#include "render/subject.h"

#include <float.h>

static const float FURTHEST = 1e12f; // metres; beyond it, squares of areas overflow

static const float *floats_of(arena_t *arena, const array_t *array)
{
    return array ? array_floats(arena, array) : NULL;
}

static coat_t coat_for(arena_t *arena, const subject_t *subject, const span_t *span, const finish_t *finish)
{
    const primitive_t *primitive = span_primitive(subject->document, span);
    const int targets = subject->document->meshes.items[span->mesh].target_count;
    const array_t *colors = subject->textured ? attributes_find(primitive->attributes, "COLOR_0") : NULL;
    coat_t coat = {.finish = finish,
                   .first_point = span->first_point,
                   .colors = floats_of(arena, colors),
                   .color_width = colors ? colors->width : 0,
                   .normals = (const vec3 *)floats_of(arena, attributes_find(primitive->attributes, "NORMAL")),
                   .normal_shifts = NEW(arena, const vec3 *, targets),
                   .mirrored = span_is_mirrored(subject->document, &subject->gathered, span)};
    for (int t = 0; t < targets; t++)
        coat.normal_shifts[t] = (const vec3 *)floats_of(arena, attributes_find(primitive->targets[t], "NORMAL"));
    for (int m = 0; m < MAP_COUNT; m++)
        if (finish->maps[m].image)
            coat.uvs[m] =
                floats_of(arena, attributes_find_set(primitive->attributes, "TEXCOORD", finish->maps[m].uv_set));
    if (coat.uvs[MAP_NORMAL] && coat.normals)
        coat.tangents = floats_of(arena, attributes_find(primitive->attributes, "TANGENT"));
    return coat;
}

// A polygon's later triangles each join an earlier one along their first edge.
static void mark_diagonal(subject_t *subject, int first, int triangle)
{
    const int *corners = subject->soup.corners;
    const int a = corners[3 * triangle], b = corners[3 * triangle + 1];
    subject->diagonals[triangle] |= 1U;
    for (int t = triangle - 1; t >= first; t--)
        for (int k = 0; k < 3; k++)
            if (corners[3 * t + k] == b && corners[3 * t + (k + 1) % 3] == a) {
                subject->diagonals[t] |= 1U << (unsigned)k;
                return;
            }
}

static void mark_diagonals(subject_t *subject, const span_t *span)
{
    const primitive_t *primitive = span_primitive(subject->document, span);
    for (int f = 0, first = span->first_triangle; primitive->face_sizes && f < primitive->face_count; f++) {
        for (int t = 1; t < primitive->face_sizes[f] - 2; t++)
            mark_diagonal(subject, first, first + t);
        first += primitive->face_sizes[f] - 2;
    }
}

static void gather_surface(arena_t *arena, subject_t *subject)
{
    const document_t *document = subject->document;
    const gathered_t *gathered = &subject->gathered;
    subject->gathered = document_gather(arena, document, NULL);
    subject->deformer = deformer_create(arena, document, gathered);
    subject->soup = gathered->soup;
    subject->coats = NEW(arena, coat_t, gathered->span_count);
    subject->triangle_coats = NEW(arena, int, gathered->soup.triangle_count);
    subject->diagonals = NEW(arena, uint8_t, gathered->soup.triangle_count);
    subject->normals = NEW(arena, vec3, gathered->soup.point_count);
    const finish_t *finishes = finishes_of(arena, document, subject->gamma, subject->textured, &subject->undecoded);
    for (int s = 0; s < gathered->span_count; s++) {
        const span_t *span = &gathered->spans[s];
        subject->coats[s] = coat_for(arena, subject, span, &finishes[span_primitive(document, span)->material + 1]);
        for (int t = 0; t < span->triangle_count; t++)
            subject->triangle_coats[span->first_triangle + t] = s;
        mark_diagonals(subject, span);
        if (subject->coats[s].uvs[MAP_NORMAL] && !subject->tangents) {
            subject->tangents = NEW(arena, vec3, gathered->soup.point_count);
            subject->bitangents = NEW(arena, vec3, gathered->soup.point_count);
        }
    }
}

subject_t *subject_create(arena_t *arena, const document_t *document, bool textured)
{
    subject_t *subject = NEW(arena, subject_t, 1);
    *subject = (subject_t){.document = document,
                           .tree = tree_of(arena, document),
                           .textured = textured,
                           .gamma = gamma_create(arena),
                           .worlds = NEW(arena, mat4, document->nodes.count)};
    find_joints(arena, subject);
    if (document_triangle_count(arena, document))
        gather_surface(arena, subject);
    else
        build_bones(arena, subject);
    subject->soup.points = subject->points = NEW(arena, vec3, subject->soup.point_count);
    const pose_t rest = pose_at_rest(arena, document);
    subject_pose(subject, &rest);
    subject->size = v3_distance(subject->extent.low, subject->extent.high);
    subject->size = subject->size > 0 ? subject->size : 1;
    subject->floor = subject->extent.low.y;
    return subject;
}

int subject_undecoded_images(const subject_t *subject)
{
    return subject->undecoded;
}

static extent_t extent_of(const soup_t *soup)
{
    extent_t extent = {v3(FLT_MAX, FLT_MAX, FLT_MAX), v3(-FLT_MAX, -FLT_MAX, -FLT_MAX)};
    for (int c = 0; c < 3 * soup->triangle_count; c++)
        extent = extent_with(extent, soup->points[soup->corners[c]]);
    return extent;
}

void subject_pose(subject_t *subject, const pose_t *pose)
{
    pose_worlds(subject->document, &subject->tree, pose->locals, subject->worlds);
    if (subject->deformer)
        deform_points(subject->deformer, pose, subject->points);
    else
        pose_bones(subject);
    for (int p = 0; p < subject->soup.point_count; p++)
        for (int axis = 0; axis < 3; axis++)
            subject->points[p].at[axis] = clamp(subject->points[p].at[axis], -FURTHEST, FURTHEST);
    if (subject->deformer)
        pose_normals(subject, pose);
    subject->extent = extent_of(&subject->soup);
}
