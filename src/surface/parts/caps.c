#include "surface/parts/caps.h"

#include "doc/polygon.h"
#include "geom/edges.h"

#include <assert.h>

#define NEARLY_CLOSED 0.2f // the gap, as a share of its length, of a cut that runs into an opening and is still capped
#define FACING (-0.5f)     // the cosine between two rims' normals under which they may be the two edges of one wall
#define STAR_SHAPED 0.9f   // the share of a fan's area that must face one way

enum { MOST_PAIRED = 64 }; // rims of one part among which walls are looked for

// A hole's outline, running as its cap's does: against the sides of the triangles round it.
typedef struct {
    int *corners; // of the soup
    int size, part;
    vec3 middle, area;
    bool closed;
} rim_t;
typedef LIST(rim_t) rims_t;

typedef struct {
    arena_t *arena;
    const partition_t *partition;
    rework_t *rework;
} capping_t;

// For each side, whether the surface of its object went on across it, and that of its part does not.
static bool *find_cut_sides(arena_t *arena, const partition_t *partition, const int *welded)
{
    const int triangles = partition->gathered.soup.triangle_count;
    const int *ring = edge_rings(arena, welded, triangles, partition->surface.point_count);
    bool *cut = NEW(arena, bool, 3 * triangles);
    for (int c = 0; c < 3 * triangles; c++) {
        int others = 0, side = ring[c];
        for (; side != c && partition->part_of[side / 3] != partition->part_of[c / 3]; side = ring[side])
            others += node_of_triangle(partition, side / 3) == node_of_triangle(partition, c / 3);
        cut[c] = side == c && others % 2 && welded[c] != welded[next_corner(c)];
    }
    return cut;
}

// A side of the same part that is still to be traced, and ends (or starts) on a point; or -1.
static int side_at(const partition_t *partition, const fans_t *fans, const bool *cut, int point, int part, bool ends)
{
    for (int i = fans->starts[point]; i < fans->starts[point + 1]; i++) {
        const int side = ends ? next_corner(next_corner(fans->corners[i])) : fans->corners[i];
        if (cut[side] && partition->part_of[side / 3] == part)
            return side;
    }
    return -1;
}

// Returns whether the rim should be capped.
static bool measure_rim(const partition_t *partition, rim_t *rim)
{
    const vec3 first = corner_place(partition, rim->corners[0]);
    vec3 sum = v3(0, 0, 0);
    float length = 0, last = 0;
    for (int i = 0; i < rim->size; i++) {
        const vec3 a = v3_sub(corner_place(partition, rim->corners[i]), first);
        const vec3 b = v3_sub(corner_place(partition, rim->corners[(i + 1) % rim->size]), first);
        last = v3_distance(a, b);
        length += last;
        sum = v3_step(sum, v3_add(a, b), last / 2);
        rim->area = v3_step(rim->area, v3_cross(a, b), 0.5f);
    }
    rim->middle = v3_step(first, sum, length > 0 ? 1 / length : 0);
    return rim->size >= 3 && (rim->closed || last < NEARLY_CLOSED * length);
}

// Cuts that start at an opening are traced first, so that each is followed from its end.
static rims_t trace_rims(arena_t *arena, const partition_t *partition)
{
    const soup_t *soup = &partition->gathered.soup;
    const int count = 3 * soup->triangle_count;
    int *welded = NEW(arena, int, count);
    for (int c = 0; c < count; c++)
        welded[c] = partition->surface.point_of[soup->corners[c]];
    bool *cut = find_cut_sides(arena, partition, welded);
    const fans_t fans = point_fans(arena, welded, count, partition->surface.point_count);
    rims_t rims = {0};
    for (int i = 0; i < 2 * count; i++) {
        const int c = i % count, part = partition->part_of[c / 3], start = welded[next_corner(c)];
        if (!cut[c] || (i < count && side_at(partition, &fans, cut, start, part, false) >= 0))
            continue;
        LIST(int) corners = {0};
        int last = c;
        for (int side = c; side >= 0;) {
            cut[last = side] = false;
            PUSH(arena, corners, next_corner(side));
            side = welded[side] == start ? -1 : side_at(partition, &fans, cut, welded[side], part, true);
        }
        if (welded[last] != start)
            PUSH(arena, corners, last);
        assert(corners.items);
        rim_t rim = {corners.items, corners.count, part, .closed = welded[last] == start};
        if (measure_rim(partition, &rim))
            PUSH(arena, rims, rim);
    }
    return rims;
}

static int add_point(const capping_t *capping, vec3 position, int corner)
{
    PUSH(capping->arena, capping->rework->points, {position, spot_at_corner(corner)});
    return capping->rework->points.count - 1;
}

// Returns the first of the points, which follow one another.
static int add_rim_points(const capping_t *capping, const rim_t *rim)
{
    for (int i = 0; i < rim->size; i++)
        add_point(capping, corner_place(capping->partition, rim->corners[i]), rim->corners[i]);
    return capping->rework->points.count - rim->size;
}

// All its corners take one spot's look, since UVs drawn across a hole would sweep through the whole atlas.
static void add_triangle(const capping_t *capping, int a, int b, int c)
{
    rework_t *rework = capping->rework;
    const spot_t look = {rework->points.items[a].origin.triangle, {1 / 3.0f, 1 / 3.0f, 1 / 3.0f}};
    PUSH(capping->arena, rework->faces,
         {rework->corners.count, 3, span_of_triangle(&capping->partition->gathered, look.triangle), SHADE_FLAT});
    const int points[] = {a, b, c};
    for (int k = 0; k < 3; k++)
        PUSH(capping->arena, rework->corners, {points[k], look});
}

static vec3 rim_place(const capping_t *capping, const rim_t *rim, int index)
{
    return corner_place(capping->partition, rim->corners[index % rim->size]);
}

static bool suits_fan(const capping_t *capping, const rim_t *rim)
{
    float swept = 0;
    for (int i = 0; i < rim->size; i++)
        swept += fabsf(v3_dot(v3_unit(rim->area), v3_cross(v3_sub(rim_place(capping, rim, i), rim->middle),
                                                           v3_sub(rim_place(capping, rim, i + 1), rim->middle))));
    return rim->size > MOST_FACE_CORNERS || (rim->size > 3 && 2 * v3_length(rim->area) >= STAR_SHAPED * swept);
}

static void add_lid(const capping_t *capping, const rim_t *rim)
{
    const int first = add_rim_points(capping, rim), size = rim->size;
    if (suits_fan(capping, rim)) {
        const int hub = add_point(capping, rim->middle, rim->corners[0]);
        for (int i = 0; i < size; i++)
            add_triangle(capping, first + i, first + (i + 1) % size, hub);
        return;
    }
    vec3 *places = NEW(capping->arena, vec3, size);
    int *outline = NEW(capping->arena, int, size), *ears = NEW(capping->arena, int, 3 * size);
    for (int i = 0; i < size; i++)
        places[outline[i] = i] = rim_place(capping, rim, i);
    polygon_triangulate(capping->arena, places, outline, size, ears);
    for (const int *ear = ears; ear < ears + 3 * (size - 2); ear += 3)
        add_triangle(capping, first + ear[0], first + ear[1], first + ear[2]);
}

// Walks forwards round one rim and backwards round the other, by the shorter rung. Returns the wall's area.
static float stitch_wall(const capping_t *capping, const rim_t *a, const rim_t *b, bool builds)
{
    const int first_a = builds ? add_rim_points(capping, a) : 0, first_b = builds ? add_rim_points(capping, b) : 0;
    int start = 0;
    for (int j = 1; j < b->size; j++)
        if (v3_distance(rim_place(capping, a, 0), rim_place(capping, b, j)) <
            v3_distance(rim_place(capping, a, 0), rim_place(capping, b, start)))
            start = j;
    float area = 0;
    for (int i = 0, j = start + 2 * b->size, end = j - b->size; i < a->size || j > end;) {
        const vec3 p = rim_place(capping, a, i), q = rim_place(capping, b, j);
        const vec3 next_p = rim_place(capping, a, i + 1), next_q = rim_place(capping, b, j - 1);
        const bool on_a = j == end || (i < a->size && v3_distance(next_p, q) <= v3_distance(p, next_q));
        area += v3_length(v3_cross(v3_sub(on_a ? next_p : next_q, p), v3_sub(q, p))) / 2;
        if (builds)
            add_triangle(capping, first_a + i % a->size,
                         on_a ? first_a + (i + 1) % a->size : first_b + (j - 1) % b->size, first_b + j % b->size);
        i += on_a;
        j -= !on_a;
    }
    return area;
}

// A cut through a hollow chest, or round a door, has two rims, and lids on them would seal the chest and the doorway.
// Returns the later rim that a wall to this one closes with less area than their lids do, or -1.
static int find_partner(const capping_t *capping, const rims_t *rims, const bool *done, int own)
{
    const rim_t *a = &rims->items[own];
    int best = -1;
    float most_saved = 0;
    for (int r = own + 1, tried = 0; r < rims->count && tried < MOST_PAIRED; r++) {
        const rim_t *b = &rims->items[r];
        if (done[r] || b->part != a->part || v3_dot(v3_unit(a->area), v3_unit(b->area)) > FACING)
            continue;
        tried++;
        const float saved = v3_length(a->area) + v3_length(b->area) - stitch_wall(capping, a, b, false);
        best = saved > most_saved ? r : best;
        most_saved = greater(most_saved, saved);
    }
    return best;
}

int cap_cuts(arena_t *arena, const partition_t *partition, rework_t *rework)
{
    const capping_t capping = {arena, partition, rework};
    const rims_t rims = trace_rims(arena, partition);
    bool *done = NEW(arena, bool, rims.count);
    int closed = 0;
    for (int r = 0; r < rims.count; r++) {
        if (done[r])
            continue;
        const int partner = find_partner(&capping, &rims, done, r);
        closed++;
        if (partner < 0) {
            add_lid(&capping, &rims.items[r]);
        } else {
            stitch_wall(&capping, &rims.items[r], &rims.items[partner], true);
            done[partner] = true;
        }
    }
    return closed;
}
