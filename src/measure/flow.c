#include "measure/flow.h"

#include "geom/edges.h"

static int longest_side(const surface_t *surface, int triangle)
{
    int best = 0;
    float longest = 0;
    for (int k = 0; k < 3; k++) {
        const float length =
            v3_distance_squared(triangle_corner(surface, triangle, k), triangle_corner(surface, triangle, (k + 1) % 3));
        best = length > longest ? k : best;
        longest = greater(longest, length);
    }
    return 3 * triangle + best;
}

float edge_flow(arena_t *arena, const surface_t *surface)
{
    arena_t *scratch = arena_open(arena);
    const int *rings = edge_rings(scratch, surface->corners, surface->triangle_count, surface->point_count);
    typedef struct {
        int edges;
        bool border, unpaired;
    } meeting_t;
    meeting_t *points = NEW(scratch, meeting_t, surface->used_count);
    for (int t = 0; t < surface->triangle_count; t++) {
        const int side = longest_side(surface, t), across = rings[side];
        const bool paired = across != side && longest_side(surface, across / 3) == across;
        for (int c = 3 * t; c < 3 * t + 3; c++) {
            meeting_t *point = &points[surface->corners[c]];
            point->edges += !paired || c != side;
            point->border |= rings[c] == c;
            point->unpaired |= !paired;
        }
    }
    int inner = 0, regular = 0;
    for (int p = 0; p < surface->used_count; p++) {
        inner += !points[p].border;
        regular += !points[p].border && !points[p].unpaired && points[p].edges == 4;
    }
    arena_close(scratch);
    return inner ? (float)regular / (float)inner : 1;
}
