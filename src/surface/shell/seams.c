#include "surface/shell/seams.h"

#include "base/text.h"

#include <assert.h>

enum { MOST_COMPARED = 32, MOST_FAN = 256 };                                // bound the work at the hub of a fan
static const float SAME_UV = 1e-5f, SAME_COLOR = 0.02f, SAME_NORMAL = 0.4f; // in each component

typedef struct {
    const primitive_t *primitive;
    int vertex;
} vertex_t;

static float tolerance_of(const char *attribute)
{
    if (text_starts_with(attribute, "TEXCOORD_"))
        return SAME_UV;
    if (text_starts_with(attribute, "COLOR_"))
        return SAME_COLOR;
    return text_equal(attribute, "NORMAL") ? SAME_NORMAL : INFINITY;
}

static bool look_alike(vertex_t a, vertex_t b)
{
    if (a.primitive->material != b.primitive->material)
        return false;
    for (int i = 0; i < a.primitive->attributes.count; i++) {
        const attribute_t *own = &a.primitive->attributes.items[i];
        const array_t *other = attributes_find(b.primitive->attributes, own->name);
        const float tolerance = tolerance_of(own->name);
        for (int k = 0; other && k < other->width && k < own->values->width; k++)
            if (fabsf(array_value(own->values, (size_t)a.vertex * (size_t)own->values->width + (size_t)k) -
                      array_value(other, (size_t)b.vertex * (size_t)other->width + (size_t)k)) > tolerance)
                return false;
    }
    return true;
}

seams_t seams_of(arena_t *arena, const document_t *document, const gathered_t *gathered)
{
    const soup_t *soup = &gathered->soup;
    int *looks = NEW(arena, int, 3 * soup->triangle_count);
    arena_t *scratch = arena_open(arena);
    const surface_t surface = surface_weld(scratch, soup);
    int *latest = NEW(scratch, int, surface.point_count); // one more than the newest look at each place
    typedef struct {
        vertex_t vertex;
        int earlier;
    } look_t;
    LIST(look_t) known = {0};
    for (int s = 0; s < gathered->span_count; s++) {
        const span_t *span = &gathered->spans[s];
        for (int c = 3 * span->first_triangle; c < 3 * (span->first_triangle + span->triangle_count); c++) {
            const vertex_t vertex = {span_primitive(document, span), soup->corners[c] - span->first_point};
            int *newest = &latest[surface.point_of[soup->corners[c]]], look = *newest;
            for (int tried = 1; look; tried++) {
                assert(known.items);
                const vertex_t other = known.items[look - 1].vertex;
                if ((other.primitive == vertex.primitive && other.vertex == vertex.vertex) || look_alike(vertex, other))
                    break;
                look = tried < MOST_COMPARED ? known.items[look - 1].earlier : 0;
            }
            if (!look) {
                PUSH(scratch, known, {vertex, *newest});
                look = *newest = known.count;
            }
            looks[c] = look - 1;
        }
    }
    const int count = known.count;
    arena_close(scratch);
    return (seams_t){soup, nearest_tree_build(arena, soup), looks,
                     point_fans(arena, looks, 3 * soup->triangle_count, count)};
}

nearest_t seams_walk(const seams_t *seams, int triangle, vec3 point, float enough)
{
    nearest_t best = nearest_on_triangle(seams->soup, triangle, point);
    for (int from = -1; best.distance > enough && best.triangle != from;) {
        from = best.triangle;
        for (int k = 0; k < 3; k++) {
            const int *starts = seams->fans.starts + seams->looks[3 * from + k];
            for (int i = starts[0]; i < starts[1] && i < starts[0] + MOST_FAN; i++) {
                const nearest_t found = nearest_on_triangle(seams->soup, seams->fans.corners[i] / 3, point);
                best = found.distance < best.distance ? found : best;
            }
        }
    }
    return best;
}

bool seams_touch(const seams_t *seams, int a, int b)
{
    for (int i = 0; i < 9; i++)
        if (seams->looks[3 * a + i / 3] == seams->looks[3 * b + i % 3])
            return true;
    return false;
}
