// Normals and tangents, both as sums over the corners round a point that belong together, each by its angle.
#include "surface/bake/frames.h"

#include "doc/corner_values.h"
#include "geom/edges.h"
#include "geom/key_table.h"
#include "geom/sets.h"

#include <string.h>

enum { MOST_TRIED = 8 }; // sides on one edge that may be joined to each

typedef struct {
    soup_t soup;
    const vec3 *normals;
    const float *uvs;
    const int *faces; // each triangle's first of its face
    float crease;
} patchwork_t;

typedef bool belongs_t(const patchwork_t *work, int triangle, int other);

static patchwork_t patchwork_of(arena_t *arena, const primitive_t *primitive)
{
    const vec3 *points = (const vec3 *)array_floats(arena, attributes_find(primitive->attributes, "POSITION"));
    return (patchwork_t){{points, primitive->corners, primitive->vertex_count, primitive_triangle_count(primitive)},
                         .faces = primitive_face_starts(arena, primitive)};
}

// Parts the numbered vertices further, wherever these values differ.
static void tell_apart(arena_t *arena, int *numbers, int count, const float *values, int width)
{
    for (int k = 0; values && k < width; k++) {
        arena_t *scratch = arena_open(arena);
        key_table_t table = key_table_create(scratch, count);
        for (int v = 0; v < count; v++) {
            const float value = values[v * width + k] + 0.0f; // -0 is 0
            uint32_t bits;
            memcpy(&bits, &value, sizeof bits);
            numbers[v] = key_table_number(&table, (uint64_t)numbers[v] << 32U | bits);
        }
        arena_close(scratch);
    }
}

// Sets of corners. Those of one face on one vertex are always together, so that the face stays whole.
static int *group_corners(arena_t *arena, const patchwork_t *work, belongs_t *belongs)
{
    const soup_t *soup = &work->soup;
    const int count = 3 * soup->triangle_count;
    int *alike = NEW(arena, int, soup->point_count), *corners = NEW(arena, int, count);
    tell_apart(arena, alike, soup->point_count, (const float *)soup->points, 3);
    tell_apart(arena, alike, soup->point_count, (const float *)work->normals, 3);
    tell_apart(arena, alike, soup->point_count, work->uvs, 2);
    for (int c = 0; c < count; c++)
        corners[c] = alike[soup->corners[c]];
    const int *rings = edge_rings(arena, corners, soup->triangle_count, soup->point_count);
    int *groups = sets_create(arena, count), *latest = NEW(arena, int, soup->point_count);
    for (int c = 0; c < count; c++) {
        if (latest[soup->corners[c]] > 3 * work->faces[c / 3])
            sets_join(groups, c, latest[soup->corners[c]] - 1);
        latest[soup->corners[c]] = c + 1;
        for (int other = rings[c], tried = 0; other != c && tried < MOST_TRIED; other = rings[other], tried++)
            if (corners[other] != corners[c] && belongs(work, c / 3, other / 3))
                sets_join(groups, c, next_corner(other));
    }
    sets_number(groups, count);
    return groups;
}

// As seen along a normal, which may be zero.
static float corner_angle(const soup_t *soup, int c, vec3 normal)
{
    const vec3 at = soup->points[soup->corners[c]];
    const vec3 a = v3_reject(v3_sub(soup->points[soup->corners[next_corner(c)]], at), normal);
    const vec3 b = v3_reject(v3_sub(soup->points[soup->corners[next_corner(next_corner(c))]], at), normal);
    return acosf(clamp(v3_dot(v3_unit(a), v3_unit(b)), -1, 1));
}

static bool is_smooth(const patchwork_t *work, int triangle, int other)
{
    return v3_dot(v3_unit(soup_cross(&work->soup, triangle)), v3_unit(soup_cross(&work->soup, other))) >= work->crease;
}

void primitive_add_normals(arena_t *arena, primitive_t *primitive, int target_count, float crease)
{
    arena_t *scratch = arena_open(arena);
    patchwork_t work = patchwork_of(scratch, primitive);
    work.crease = crease;
    const int count = primitive->corner_count, *groups = group_corners(scratch, &work, is_smooth);
    vec3 *sums = NEW(scratch, vec3, count), *normals = NEW(scratch, vec3, count);
    for (int c = 0; c < count; c++)
        sums[groups[c]] =
            v3_step(sums[groups[c]], v3_unit(soup_cross(&work.soup, c / 3)), corner_angle(&work.soup, c, v3(0, 0, 0)));
    for (int c = 0; c < count; c++)
        normals[c] = v3_length(sums[groups[c]]) > 1e-9f ? v3_unit(sums[groups[c]]) : v3(0, 1, 0);
    primitive_set_corners(arena, primitive, target_count, "NORMAL", (const float *)normals, 3);
    arena_close(scratch);
}

// 1 if the triangle runs anticlockwise in the picture, where v is down; -1 if it is mirrored; 0 if it has no area.
// `rising` is the way in which u rises.
static float uv_handedness(const patchwork_t *work, int triangle, vec3 *rising)
{
    const int *at = work->soup.corners + 3 * triangle;
    const float *a = work->uvs + 2 * at[0], *b = work->uvs + 2 * at[1], *c = work->uvs + 2 * at[2];
    const float area = (b[1] - a[1]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[1] - a[1]);
    const float sign = (float)((area > 0) - (area < 0));
    const vec3 *points = work->soup.points;
    const vec3 first = v3_sub(points[at[1]], points[at[0]]), second = v3_sub(points[at[2]], points[at[0]]);
    *rising = v3_scale(v3_unit(v3_step(v3_scale(second, b[1] - a[1]), first, a[1] - c[1])), sign);
    return sign;
}

static bool is_same_handed(const patchwork_t *work, int triangle, int other)
{
    vec3 unused;
    return uv_handedness(work, triangle, &unused) * uv_handedness(work, other, &unused) >= 0;
}

void primitive_add_tangents(arena_t *arena, primitive_t *primitive, int target_count, int uv_set)
{
    arena_t *scratch = arena_open(arena);
    patchwork_t work = patchwork_of(scratch, primitive);
    work.normals = (const vec3 *)array_floats(scratch, attributes_find(primitive->attributes, "NORMAL"));
    work.uvs = array_floats(scratch, attributes_find_set(primitive->attributes, "TEXCOORD", uv_set));
    const int count = primitive->corner_count, *groups = group_corners(scratch, &work, is_same_handed);
    vec3 *sums = NEW(scratch, vec3, count);
    float *signs = NEW(scratch, float, count), *tangents = NEW(scratch, float, 4 * (size_t)count);
    for (int c = 0; c < count; c++) {
        vec3 rising;
        const vec3 normal = v3_unit(work.normals[primitive->corners[c]]);
        signs[groups[c]] += uv_handedness(&work, c / 3, &rising);
        sums[groups[c]] =
            v3_step(sums[groups[c]], v3_unit(v3_reject(rising, normal)), corner_angle(&work.soup, c, normal));
    }
    for (int c = 0; c < count; c++) {
        const vec3 sum = sums[groups[c]], normal = v3_unit(work.normals[primitive->corners[c]]);
        const vec3 tangent = v3_length(sum) > 1e-9f ? v3_unit(sum) : v3_perpendicular(normal);
        memcpy(tangents + 4 * (size_t)c, tangent.at, sizeof tangent);
        tangents[4 * (size_t)c + 3] = signs[groups[c]] < 0 ? -1 : 1;
    }
    primitive_drop_attribute(arena, primitive, target_count, "TANGENT");
    primitive_set_corners(arena, primitive, target_count, "TANGENT", tangents, 4);
    arena_close(scratch);
}
