#include "geom/edges.h"
#include "geom/sets.h"
#include "surface/mechanism/assembly.h"

#include <limits.h>
#include <stdlib.h>

enum {
    SCRAP = 4,      // triangles: a patch this small is a face that two pieces have in common, not a piece
    MOST_RING = 16, // sides looked at round one edge
};

// A scrap goes with the neighbour that is nearest in the file's order, since exporters write one object after another.
static void join_scraps(arena_t *arena, int count, const int *ring, const int *object_of, int *sets)
{
    int *sizes = NEW(arena, int, count), *host = NEW(arena, int, count), *apart = NEW(arena, int, count);
    for (int t = 0; t < count; t++) {
        sizes[sets_find(sets, t)]++;
        apart[t] = INT_MAX;
    }
    for (int c = 0; c < 3 * count; c++) {
        const int t = c / 3, scrap = sets_find(sets, t);
        if (sizes[scrap] > SCRAP)
            continue;
        for (int side = ring[c], seen = 0; side != c && seen < MOST_RING; side = ring[side], seen++) {
            const int other = side / 3, patch = sets_find(sets, other);
            const int distance = abs(other - t) + (sizes[patch] > SCRAP ? 0 : count);
            if (patch != scrap && distance < apart[scrap] && (!object_of || object_of[t] == object_of[other])) {
                apart[scrap] = distance;
                host[scrap] = other;
            }
        }
    }
    for (int t = 0; t < count; t++)
        if (apart[t] < INT_MAX)
            sets_join(sets, t, host[t]);
}

int split_pieces(arena_t *arena, const surface_t *surface, const int *object_of, int *piece_of)
{
    arena_t *scratch = arena_open(arena);
    int *corners = NEW(scratch, int, 3 * surface->triangle_count);
    int *objects = object_of ? NEW(scratch, int, surface->triangle_count) : NULL;
    int count = 0;
    for (int t = 0; t < surface->triangle_count; t++) {
        if (triangle_is_collapsed(&surface->corners[3 * t]))
            continue;
        for (int k = 0; k < 3; k++)
            corners[3 * count + k] = surface->corners[3 * t + k];
        if (objects)
            objects[count] = object_of[t];
        count++;
    }
    const int *ring = edge_rings(scratch, corners, count, surface->point_count);
    int *sets = sets_create(scratch, count);
    for (int c = 0; c < 3 * count; c++)
        if (ring[c] > c && ring[ring[c]] == c && (!objects || objects[c / 3] == objects[ring[c] / 3]))
            sets_join(sets, c / 3, ring[c] / 3);
    join_scraps(scratch, count, ring, objects, sets);
    const int piece_count = sets_number(sets, count);

    int *piece_at = NEW(scratch, int, surface->point_count); // a collapsed triangle goes with what it lies on
    for (int c = 0; c < 3 * count; c++)
        piece_at[corners[c]] = sets[c / 3];
    for (int t = 0, kept = 0; t < surface->triangle_count; t++)
        piece_of[t] =
            triangle_is_collapsed(&surface->corners[3 * t]) ? piece_at[surface->corners[3 * t]] : sets[kept++];
    arena_close(scratch);
    return piece_count;
}
