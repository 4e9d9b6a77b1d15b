// Normals and tangents in a pose.
#include "render/subject.h"

static void morph_normals(subject_t *subject, int s, const pose_t *pose)
{
    const span_t *span = &subject->gathered.spans[s];
    const coat_t *coat = &subject->coats[s];
    const float *weights = pose->morph_weights[span->node];
    vec3 *normals = subject->normals + span->first_point;
    memcpy(normals, coat->normals, (size_t)span->point_count * sizeof *normals);
    for (int t = 0; t < subject->document->meshes.items[span->mesh].target_count; t++)
        for (int v = 0; coat->normal_shifts[t] && weights[t] != 0 && v < span->point_count; v++)
            normals[v] = v3_step(normals[v], coat->normal_shifts[t][v], weights[t]);
}

// Adds the directions in which u rises and v falls to the triangle's points, each by its angle there.
static void add_uv_directions(subject_t *subject, const coat_t *coat, const int corners[3])
{
    const float *uv[3];
    vec3 at[3];
    for (int k = 0; k < 3; k++) {
        uv[k] = coat->uvs[MAP_NORMAL] + 2 * (corners[k] - coat->first_point);
        at[k] = subject->points[corners[k]];
    }
    const vec3 first = v3_sub(at[1], at[0]), second = v3_sub(at[2], at[0]);
    const float u1 = uv[1][0] - uv[0][0], v1 = uv[1][1] - uv[0][1], u2 = uv[2][0] - uv[0][0], v2 = uv[2][1] - uv[0][1];
    const float sign = u1 * v2 < u2 * v1 ? -1 : 1;
    const vec3 tangent = v3_unit(v3_step(v3_scale(first, v2), second, -v1));
    const vec3 bitangent = v3_unit(v3_step(v3_scale(first, u2), second, -u1));
    for (int k = 0; k < 3; k++) {
        const float cosine = v3_dot(v3_toward(at[k], at[(k + 1) % 3]), v3_toward(at[k], at[(k + 2) % 3]));
        const float share = sign * acosf(clamp(cosine, -1, 1));
        subject->tangents[corners[k]] = v3_step(subject->tangents[corners[k]], tangent, share);
        subject->bitangents[corners[k]] = v3_step(subject->bitangents[corners[k]], bitangent, share);
    }
}

static void complete_tangents(subject_t *subject, int s)
{
    const span_t *span = &subject->gathered.spans[s];
    const coat_t *coat = &subject->coats[s];
    for (int v = 0, p = span->first_point; coat->tangents && v < span->point_count; v++, p++)
        subject->bitangents[p] = v3_scale(v3_cross(subject->normals[p], subject->tangents[p]),
                                          (coat->tangents[4 * v + 3] < 0) != coat->mirrored ? -1 : 1);
    for (int t = 0; !coat->tangents && coat->uvs[MAP_NORMAL] && t < span->triangle_count; t++)
        add_uv_directions(subject, coat, subject->soup.corners + 3 * (span->first_triangle + t));
}

// The file's own where it has them, else from the UVs.
static void pose_tangents(subject_t *subject)
{
    const gathered_t *gathered = &subject->gathered;
    memset(subject->tangents, 0, (size_t)subject->soup.point_count * sizeof(vec3));
    memset(subject->bitangents, 0, (size_t)subject->soup.point_count * sizeof(vec3));
    for (int s = 0; s < gathered->span_count; s++)
        for (int v = 0; subject->coats[s].tangents && v < gathered->spans[s].point_count; v++)
            memcpy(&subject->tangents[gathered->spans[s].first_point + v], subject->coats[s].tangents + 4 * v,
                   sizeof(vec3));
    deform_directions(subject->deformer, false, subject->tangents);
    for (int s = 0; s < gathered->span_count; s++)
        complete_tangents(subject, s);
    for (int p = 0; p < subject->soup.point_count; p++)
        subject->tangents[p] = v3_unit(subject->tangents[p]);
}

void pose_normals(subject_t *subject, const pose_t *pose)
{
    for (int s = 0; s < subject->gathered.span_count; s++)
        if (subject->coats[s].normals)
            morph_normals(subject, s, pose);
    deform_directions(subject->deformer, true, subject->normals);
    if (subject->tangents)
        pose_tangents(subject);
}
