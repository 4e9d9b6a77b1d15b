#include "geom/edges.h"

fans_t point_fans(arena_t *arena, const int *corners, int corner_count, int point_count)
{
    const fans_t fans = {NEW(arena, int, point_count + 2), NEW(arena, int, corner_count)};
    for (int c = 0; c < corner_count; c++)
        fans.starts[corners[c] + 2]++;
    for (int p = 0; p < point_count; p++)
        fans.starts[p + 2] += fans.starts[p + 1];
    for (int c = 0; c < corner_count; c++)
        fans.corners[fans.starts[corners[c] + 1]++] = c;
    return fans;
}

int *edge_rings(arena_t *arena, const int *corners, int triangle_count, int point_count)
{
    const int count = 3 * triangle_count;
    int *ring = NEW(arena, int, count);
    arena_t *scratch = arena_open(arena);
    for (int c = 0; c < count; c++)
        ring[c] = corners[c] < corners[next_corner(c)] ? corners[c] : corners[next_corner(c)];
    const fans_t sides = point_fans(scratch, ring, count, point_count); // by their lower point
    int *last = NEW(scratch, int, point_count); // by their higher point: one more than the place in `sides`
    for (int p = 0; p < point_count; p++)
        for (int i = sides.starts[p]; i < sides.starts[p + 1]; i++) {
            const int c = sides.corners[i], higher = corners[c] + corners[next_corner(c)] - p;
            const int before = last[higher] > sides.starts[p] ? sides.corners[last[higher] - 1] : c;
            ring[c] = before == c ? c : ring[before];
            ring[before] = c;
            last[higher] = i + 1;
        }
    arena_close(scratch);
    return ring;
}
