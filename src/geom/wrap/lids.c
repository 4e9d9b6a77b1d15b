#include "geom/wrap/lids.h"

#include "geom/edges.h"
#include "geom/sets.h"

static const float LARGEST_LID = 0.25f; // of its piece's area: an open box needs 0.2, a dome 0.5, a cape more
// A lid that folds over itself spans the outline of a garment. It matters only if the lid is over SMALL_LID of the
// piece.
static const float LEAST_FLATNESS = 0.6f, SMALL_LID = 0.02f;

typedef struct {
    arena_t *arena;
    LIST(vec3) points;
    LIST(int) corners;
    int count;
} lidding_t;

static void add_lid(lidding_t *lidding, const int *loop, int size, float piece_area)
{
    const vec3 *points = lidding->points.items;
    vec3 middle = v3(0, 0, 0), facing = middle;
    float area = 0;
    for (int k = 0; k < size; k++)
        middle = v3_step(middle, points[loop[k]], 1 / (float)size);
    for (int k = 0; k < size; k++) {
        const vec3 twice = v3_cross(v3_sub(points[loop[k]], middle), v3_sub(points[loop[(k + 1) % size]], middle));
        facing = v3_step(facing, twice, 0.5f);
        area += v3_length(twice) / 2;
    }
    if (area > (v3_length(facing) < LEAST_FLATNESS * area ? SMALL_LID : LARGEST_LID) * piece_area)
        return;
    for (int k = 0; k < size; k++) {
        PUSH(lidding->arena, lidding->corners, lidding->points.count);
        PUSH(lidding->arena, lidding->corners, loop[k]);
        PUSH(lidding->arena, lidding->corners, loop[(k + 1) % size]);
    }
    PUSH(lidding->arena, lidding->points, middle);
    lidding->count++;
}

// The ends of each edge that has an odd number of triangles. Every point has an even number of these, so they form
// loops.
static int *border_ends(arena_t *arena, const surface_t *surface, int *count)
{
    const int *ring = edge_rings(arena, surface->corners, surface->triangle_count, surface->point_count);
    int *ends = NEW(arena, int, 6 * surface->triangle_count);
    for (int c = 0; c < 3 * surface->triangle_count; c++) {
        int sides = 1, other = ring[c];
        for (; other > c; other = ring[other])
            sides++;
        if (other == c && sides % 2) {
            ends[(*count)++] = surface->corners[c];
            ends[(*count)++] = surface->corners[next_corner(c)];
        }
    }
    return ends;
}

// Walks along borders, and closes a loop whenever it comes to a point that is on its path.
static void add_lids(arena_t *arena, lidding_t *lidding, const surface_t *surface)
{
    int count = 0, *pieces = sets_create(arena, surface->point_count);
    float *areas = NEW(arena, float, surface->point_count);
    for (int c = 0; c < 3 * surface->triangle_count; c++)
        sets_join(pieces, surface->corners[c], surface->corners[next_corner(c)]);
    for (int t = 0; t < surface->triangle_count; t++)
        areas[sets_find(pieces, surface->corners[3 * t])] += v3_length(triangle_area(surface, t));
    const int *ends = border_ends(arena, surface, &count);
    const fans_t fans = point_fans(arena, ends, count, surface->point_count);
    int *next = COPY(arena, int, fans.starts, surface->point_count), *path = NEW(arena, int, surface->point_count);
    int *depths = NEW(arena, int, surface->point_count); // one more than a point's place on the path
    bool *walked = NEW(arena, bool, count / 2);
    for (int start = 0; start < surface->point_count; start++) {
        path[0] = start;
        depths[start] = 1;
        for (int at = start, length = 1; next[at] < fans.starts[at + 1];) {
            const int end = fans.corners[next[at]++];
            if (walked[end / 2])
                continue;
            walked[end / 2] = true;
            at = ends[end % 2 ? end - 1 : end + 1];
            if (!depths[at]) {
                path[length] = at;
                depths[at] = ++length;
                continue;
            }
            add_lid(lidding, path + depths[at] - 1, length - depths[at] + 1, areas[sets_find(pieces, at)]);
            while (length > depths[at])
                depths[path[--length]] = 0;
        }
        depths[start] = 0;
    }
}

soup_t with_lids(arena_t *arena, const surface_t *surface, int *lid_count)
{
    lidding_t lidding = {.arena = arena};
    for (int p = 0; p < surface->used_count; p++)
        PUSH(arena, lidding.points, surface->points[p]);
    for (int c = 0; c < 3 * surface->triangle_count; c++)
        PUSH(arena, lidding.corners, surface->corners[c]);
    arena_t *scratch = arena_open(arena);
    add_lids(scratch, &lidding, surface);
    arena_close(scratch);
    *lid_count = lidding.count;
    return (soup_t){lidding.points.items, lidding.corners.items, lidding.points.count, lidding.corners.count / 3};
}
