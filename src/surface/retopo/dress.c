#include "surface/retopo/dress.h"

#include "geom/key_table.h"
#include "geom/sets.h"
#include "surface/shell/seams.h"

// One node's triangles.
typedef struct {
    const nearest_tree_t *tree;
    int first_triangle;
} object_t;

static object_t *objects_of(arena_t *arena, const document_t *document, const gathered_t *gathered,
                            const quads_t *quads)
{
    object_t *objects = NEW(arena, object_t, document->nodes.count);
    for (int p = 0; p < quads->points.count; p++) {
        const int node = quads->points.items[p].object;
        if (objects[node].tree)
            continue;
        soup_t soup = gathered->soup;
        soup.triangle_count = 0;
        for (const span_t *span = gathered->spans + gathered->span_count; span-- > gathered->spans;)
            if (span->node == node) {
                objects[node].first_triangle = span->first_triangle;
                soup.triangle_count += span->triangle_count;
            }
        soup.corners += 3 * objects[node].first_triangle;
        objects[node].tree = nearest_tree_build(arena, &soup);
    }
    return objects;
}

static nearest_t nearest_in(const object_t *object, vec3 point)
{
    nearest_t found = nearest_find(object->tree, point);
    found.triangle += object->first_triangle;
    return found;
}

static int next_in_quad(int corner)
{
    return corner % 4 == 3 ? corner - 3 : corner + 1;
}

// Numbers the corners so that those at one point share a number unless a sharp edge parts them.
static int *number_smooth_fans(arena_t *arena, const quads_t *quads)
{
    const int count = 4 * quads->quads.count;
    int *fans = sets_create(arena, count), *firsts = NEW(arena, int, count);
    key_table_t edges = key_table_create(arena, count);
    for (int c = 0; c < count; c++) {
        const quad_face_t *quad = &quads->quads.items[c / 4];
        const uint64_t a = (uint64_t)quad->points[c % 4], b = (uint64_t)quad->points[(c + 1) % 4];
        const int known = edges.count, edge = key_table_number(&edges, a < b ? a << 32U | b : b << 32U | a);
        if (edge == known) {
            firsts[edge] = c;
        } else if (!(quad->creases[c % 4] & CREASE_SHARP)) {
            sets_join(fans, c, next_in_quad(firsts[edge]));
            sets_join(fans, next_in_quad(c), firsts[edge]);
        }
    }
    sets_number(fans, count);
    return fans;
}

// A corner takes its point's own origin where it can, so that faces on one side of a seam share their vertices.
static spot_t corner_origin(const gathered_t *gathered, const seams_t *seams, int under, const work_point_t *point)
{
    const int span = span_of_triangle(gathered, under);
    const nearest_t found = seams ? seams_walk(seams, under, point->position, 0)
                                  : nearest_on_triangle(&gathered->soup, under, point->position);
    if (span_of_triangle(gathered, point->origin.triangle) == span &&
        (!seams || seams_touch(seams, found.triangle, point->origin.triangle)))
        return point->origin;
    return spot_of_nearest(span_of_triangle(gathered, found.triangle) == span
                               ? found
                               : nearest_on_triangle(&gathered->soup, under, point->position));
}

rework_t quads_dress(arena_t *arena, const document_t *document, const gathered_t *gathered, const surface_t *surface,
                     const quads_t *quads, bool keeps_uvs)
{
    arena_t *scratch = arena_open(arena);
    const object_t *objects = objects_of(scratch, document, gathered, quads);
    const int *fans = number_smooth_fans(scratch, quads);
    const seams_t seams = keeps_uvs ? seams_of(scratch, document, gathered) : (seams_t){0};
    rework_t rework = {0};
    for (int q = 0; q < quads->quads.count; q++) {
        const int *corners = quads->quads.items[q].points;
        const object_t *object = &objects[quads->points.items[corners[0]].object];
        vec3 middle = v3(0, 0, 0);
        for (int k = 0; k < 4; k++) {
            const quad_point_t *point = &quads->points.items[corners[k]];
            middle = v3_step(middle, surface_to_world(surface, point->foot), 0.25f);
            if (fans[4 * q + k] == rework.points.count)
                PUSH(arena, rework.points,
                     {surface_to_world(surface, point->at),
                      spot_of_nearest(nearest_in(object, surface_to_world(surface, point->foot)))});
        }
        const int under = nearest_in(object, middle).triangle;
        PUSH(arena, rework.faces, {4 * q, 4, span_of_triangle(gathered, under), SHADE_SMOOTH});
        for (const int *fan = fans + 4 * q; fan < fans + 4 * q + 4; fan++)
            PUSH(arena, rework.corners,
                 {*fan, corner_origin(gathered, keeps_uvs ? &seams : NULL, under, &rework.points.items[*fan])});
    }
    arena_close(scratch);
    return rework;
}
