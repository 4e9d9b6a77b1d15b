// Smoothing groups say how to shade faces that have no normals. glTF has only normals, so they are worked out here.
#include "io/obj/parsed.h"

#include <assert.h>

// Groups at one point that a corner is compared with. Past that it gets its own normal, so that the work stays linear.
enum { MOST_COMPARED = 32 };

typedef struct {
    int group, normal;
    int earlier; // the sum before it at the same point, + 1
} sum_t;

typedef struct {
    arena_t *arena;
    obj_parsed_t *parsed;
    int *latest; // for each point, its latest sum, + 1
    LIST(sum_t) sums;
} smoother_t;

static bool lacks_normals(const obj_parsed_t *parsed, obj_face_t face)
{
    return parsed->corners.items[face.first].normal < 0;
}

static bool needs_smoothing(const obj_parsed_t *parsed, const obj_part_t *part)
{
    for (int f = 0; part->shape == SHAPE_TRIANGLES && f < part->faces.count; f++)
        if (part->faces.items[f].group && lacks_normals(parsed, part->faces.items[f]))
            return true;
    return false;
}

// As long as twice the face's area.
static vec3 face_normal(const obj_parsed_t *parsed, obj_face_t face)
{
    const obj_corner_t *corners = parsed->corners.items + face.first;
    const vec3 *points = parsed->points.items, origin = points[corners[0].point];
    vec3 normal = v3(0, 0, 0);
    for (int k = 2; k < face.size; k++)
        normal = v3_add(
            normal, v3_cross(v3_sub(points[corners[k - 1].point], origin), v3_sub(points[corners[k].point], origin)));
    return normal;
}

static int shared_normal(smoother_t *smoother, int point, int group)
{
    int *latest = &smoother->latest[point];
    for (int at = *latest, compared = 0; at && compared < MOST_COMPARED; compared++) {
        assert(smoother->sums.items);
        const sum_t *sum = &smoother->sums.items[at - 1];
        if (sum->group == group)
            return sum->normal;
        at = sum->earlier;
    }
    PUSH(smoother->arena, smoother->sums, {group, smoother->parsed->normals.count, *latest});
    PUSH(smoother->arena, smoother->parsed->normals, v3(0, 0, 0));
    *latest = smoother->sums.count;
    return smoother->parsed->normals.count - 1;
}

static void shade_face(smoother_t *smoother, obj_face_t face)
{
    obj_parsed_t *parsed = smoother->parsed;
    const vec3 normal = face_normal(parsed, face);
    if (!face.group)
        PUSH(smoother->arena, parsed->normals, v3(0, 0, 0));
    for (obj_corner_t *corner = parsed->corners.items + face.first; face.size-- > 0; corner++) {
        corner->normal = face.group ? shared_normal(smoother, corner->point, face.group) : parsed->normals.count - 1;
        parsed->normals.items[corner->normal] = v3_add(parsed->normals.items[corner->normal], normal);
    }
}

void obj_apply_smoothing(arena_t *arena, obj_parsed_t *parsed)
{
    smoother_t smoother = {.arena = arena, .parsed = parsed, .latest = NEW(arena, int, parsed->points.count)};
    for (int p = 0; p < parsed->parts.count; p++) {
        const obj_part_t *part = &parsed->parts.items[p];
        if (!needs_smoothing(parsed, part))
            continue;
        for (int f = 0; f < part->faces.count; f++)
            if (lacks_normals(parsed, part->faces.items[f]))
                shade_face(&smoother, part->faces.items[f]);
    }
}
