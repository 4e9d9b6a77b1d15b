#include "geom/winding.h"

#include "geom/sets.h"

// A point with more edges than this is the hub of a fan; its edges are left out rather than compared in pairs.
enum { MOST_EDGES = 64 };

typedef struct {
    int other; // the edge's higher point
    int side;  // its triangle times two, plus one if that runs along the edge downwards
} half_edge_t;

static void join_across(int *links, half_edge_t a, half_edge_t b)
{
    const int first = sets_find_with_parity(links, a.side >> 1) ^ (a.side & 1);
    const int second = sets_find_with_parity(links, b.side >> 1) ^ (b.side & 1) ^ 1;
    const int later = first > second ? first : second;
    const int earlier = first > second ? second : first;
    if (later >> 1 != earlier >> 1)
        links[later >> 1] = earlier ^ (later & 1);
}

static void join_pairs(int *links, const half_edge_t *edges, int count)
{
    for (int e = 0; e < count && count <= MOST_EDGES; e++) {
        int partner = 0, partners = 0;
        for (int f = 0; f < count; f++) {
            if (f != e && edges[f].other == edges[e].other) {
                partner = f;
                partners++;
            }
        }
        if (partners == 1 && partner > e)
            join_across(links, edges[e], edges[partner]);
    }
}

int *wind_patches(arena_t *arena, const surface_t *surface)
{
    const int *corners = surface->corners;
    const int corner_count = 3 * surface->triangle_count;
    int *links = NEW(arena, int, surface->triangle_count);
    arena_t *scratch = arena_open(arena);
    int *ends = NEW(scratch, int, surface->point_count + 1);
    half_edge_t *edges = NEW(scratch, half_edge_t, corner_count);
    for (int c = 0; c < corner_count; c++)
        ends[(corners[c] < corners[next_corner(c)] ? corners[c] : corners[next_corner(c)]) + 1]++;
    for (int p = 0; p < surface->point_count; p++)
        ends[p + 1] += ends[p];
    for (int c = 0; c < corner_count; c++) {
        const int from = corners[c], to = corners[next_corner(c)];
        edges[ends[from < to ? from : to]++] = (half_edge_t){from < to ? to : from, c / 3 * 2 + (from > to)};
    }
    for (int t = 0; t < surface->triangle_count; t++)
        links[t] = 2 * t;
    for (int p = 0, start = 0; p < surface->point_count; start = ends[p++])
        join_pairs(links, &edges[start], ends[p] - start);
    for (int t = 0; t < surface->triangle_count; t++)
        links[t] = sets_find_with_parity(links, t);
    arena_close(scratch);
    return links;
}
