#include "doc/rework.h"

static int corner_with_point(const soup_t *soup, int first_triangle, int point)
{
    int corner = 3 * first_triangle;
    while (soup->corners[corner] != point)
        corner++;
    return corner;
}

static void add_span(arena_t *arena, rework_t *rework, const document_t *document, const gathered_t *gathered, int s)
{
    arena_t *scratch = arena_open(arena);
    const span_t *span = &gathered->spans[s];
    const primitive_t *primitive = span_primitive(document, span);
    const int *outlines = primitive->face_sizes ? primitive_outlines(scratch, primitive) : NULL;
    const bool mirrored = span_is_mirrored(document, gathered, span);
    for (int f = 0, t = span->first_triangle; t < span->first_triangle + span->triangle_count; f++) {
        const int size = outlines ? primitive->face_sizes[f] : 3;
        PUSH(arena, rework->faces, {rework->corners.count, size, s, SHADE_KEEP});
        for (int k = 0; k < size; k++) {
            const int corner = !outlines
                                   ? 3 * t + k
                                   : corner_with_point(&gathered->soup, t,
                                                       span->first_point + outlines[mirrored ? (size - k) % size : k]);
            PUSH(arena, rework->corners, {gathered->soup.corners[corner], spot_at_corner(corner)});
        }
        outlines = outlines ? outlines + size : NULL;
        t += size - 2;
    }
    arena_close(scratch);
}

rework_t rework_of(arena_t *arena, const document_t *document, const gathered_t *gathered)
{
    rework_t rework = {0};
    for (int p = 0; p < gathered->soup.point_count; p++)
        PUSH(arena, rework.points, {gathered->soup.points[p], {.triangle = -1}});
    for (int s = 0; s < gathered->span_count; s++)
        add_span(arena, &rework, document, gathered, s);
    return rework;
}
