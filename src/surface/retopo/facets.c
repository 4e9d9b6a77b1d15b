#include "surface/retopo/facets.h"

#include "geom/edges.h"
#include "geom/wrap.h"
#include "surface/repair/repair.h"

enum { CELLS_A_FACE = 6, FEWEST_CELLS = 1000, MOST_CELLS = 200000 };

static facets_t weld_objects(arena_t *arena, const document_t *document, const gathered_t *gathered,
                             const surface_t *welded, const surface_t *frame, const bool *chosen)
{
    facets_t facets = {0};
    arena_t *scratch = arena_open(arena);
    int *numbers = NEW(scratch, int, welded->point_count), first = 0; // from 1; those up to `first` are stale
    for (const span_t *span = gathered->spans; span < gathered->spans + gathered->span_count; span++) {
        first = span->primitive ? first : facets.points.count;
        for (int t = span->first_triangle; chosen[span->node] && t < span->first_triangle + span->triangle_count; t++) {
            const int *corners = gathered->soup.corners + 3 * t;
            const int at[3] = {welded->point_of[corners[0]], welded->point_of[corners[1]],
                               welded->point_of[corners[2]]};
            if (triangle_is_collapsed(at))
                continue;
            for (int k = 0; k < 3; k++)
                if (numbers[at[k]] <= first) {
                    PUSH(arena, facets.points, surface_from_world(frame, gathered->soup.points[corners[k]]));
                    numbers[at[k]] = facets.points.count;
                }
            PUSH(arena, facets.facets,
                 {{numbers[at[0]] - 1, numbers[at[1]] - 1, numbers[at[2]] - 1},
                  span->node,
                  span_primitive(document, span)->material});
        }
    }
    arena_close(scratch);
    return facets;
}

// Whether as many sides run one way along each edge as the other.
static bool is_closed(arena_t *arena, const surface_t *surface)
{
    arena_t *scratch = arena_open(arena);
    const int *ring = edge_rings(scratch, surface->corners, surface->triangle_count, surface->point_count);
    bool *seen = NEW(scratch, bool, 3 * surface->triangle_count);
    int balance = 0;
    for (int c = 0; c < 3 * surface->triangle_count && !balance; c++)
        for (int s = c; !seen[s]; s = ring[s]) {
            balance += surface->corners[s] == surface->corners[c] ? 1 : -1;
            seen[s] = true;
        }
    arena_close(scratch);
    return !balance;
}

facets_t facets_gather(arena_t *arena, const document_t *document, const gathered_t *gathered, const surface_t *surface,
                       const bool *chosen)
{
    if (is_closed(arena, surface))
        return weld_objects(arena, document, gathered, surface, surface, chosen);
    arena_t *scratch = arena_open(arena);
    const repair_options_t options = {.skipped = {[MEND_NON_MANIFOLD] = true, [MEND_INTERNAL] = true}};
    const document_t *mended = document_repair(scratch, document, &options).document;
    const gathered_t regathered = document_gather(scratch, mended, NULL);
    const surface_t welded = surface_weld(scratch, &regathered.soup);
    const facets_t facets = weld_objects(arena, mended, &regathered, &welded, surface, chosen);
    arena_close(scratch);
    return facets;
}

static float facet_area(const facets_t *facets, const facet_t *facet)
{
    const vec3 *points = facets->points.items;
    return v3_length(facing_of(points[facet->corners[0]], points[facet->corners[1]], points[facet->corners[2]])) / 2;
}

// An object's points are consecutive.
static soup_t object_soup(arena_t *arena, const facets_t *facets, int begin, int end)
{
    int *corners = NEW(arena, int, 3 * (end - begin)), least = facets->points.count, most = 0;
    for (int c = 0; c < 3 * (end - begin); c++) {
        corners[c] = facets->facets.items[begin + c / 3].corners[c % 3];
        least = corners[c] < least ? corners[c] : least;
        most = corners[c] > most ? corners[c] : most;
    }
    for (int c = 0; c < 3 * (end - begin); c++)
        corners[c] -= least;
    return (soup_t){facets->points.items + least, corners, most - least + 1, end - begin};
}

// A few triangles round one space, by Euler's count. A wrap would merge nothing, and have many more of them.
static bool is_simple(const soup_t *soup)
{
    return soup->triangle_count < FEWEST_CELLS / 4 && 2 * soup->point_count - soup->triangle_count == 4;
}

static void wrap_object(arena_t *arena, facets_t *wrapped, const facets_t *facets, int begin, int end, float cell_area)
{
    arena_t *scratch = arena_open(arena);
    const soup_t soup = object_soup(scratch, facets, begin, end);
    float area = 0;
    for (int f = begin; f < end; f++)
        area += facet_area(facets, &facets->facets.items[f]);
    const wrap_options_t options = {.cells = (int)clamp(area / cell_area, FEWEST_CELLS, MOST_CELLS), .dense = true};
    const soup_t shell = area <= 0 ? (soup_t){0} : is_simple(&soup) ? soup : wrap_soup(scratch, &soup, options).soup;
    const int first = wrapped->points.count;
    for (int p = 0; p < shell.point_count; p++)
        PUSH(arena, wrapped->points, shell.points[p]);
    for (const int *c = shell.corners; c < shell.corners + 3 * shell.triangle_count; c += 3)
        PUSH(arena, wrapped->facets,
             {{first + c[0], first + c[1], first + c[2]}, .object = facets->facets.items[begin].object});
    arena_close(scratch);
}

facets_t facets_wrap(arena_t *arena, const facets_t *facets, int faces)
{
    const facet_t *items = facets->facets.items;
    facets_t wrapped = {0};
    float area = 0;
    for (int f = 0; f < facets->facets.count; f++)
        area += facet_area(facets, &items[f]);
    for (int begin = 0, end = 1; end <= facets->facets.count; end++)
        if (end == facets->facets.count || items[end].object != items[begin].object) {
            wrap_object(arena, &wrapped, facets, begin, end, area / CELLS_A_FACE / (float)faces);
            begin = end;
        }
    return wrapped;
}
