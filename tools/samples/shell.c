// Surface nets (Gibson, 1998), by a flood along the surface, so that the cost follows the area and not the volume.
#include "samples/shell.h"

#include <meshoptimizer.h>

enum { BRICK = 8, UNFOLD_ROUNDS = 6 };

#define LEAST_AGREEMENT 0.3f // the cosine between a sound triangle's normal and the surface's

typedef struct {
    int at[3];
} cell_t;

// What is known of a cell and of its lowest corner.
typedef struct {
    float distance; // 0 until it is measured
    int point;      // 1 + its index, or 0
} site_t;

typedef struct {
    arena_t *arena;
    const field_t *field;
    vec3 origin;
    float cell;
    int bricks_along[3];
    site_t **bricks;    // made when first touched
    LIST(cell_t) cells; // one for each point, and the flood's queue
    LIST(vec3) points;
    LIST(int) corners;
} net_t;

static cell_t moved(cell_t cell, int axis, int by)
{
    cell.at[axis] += by;
    return cell;
}

static vec3 place_of(const net_t *net, cell_t cell)
{
    return v3_step(net->origin, v3(cell.at[0], cell.at[1], cell.at[2]), net->cell);
}

static inline site_t *site_at(net_t *net, cell_t cell)
{
    unsigned brick = 0, within = 0;
    for (int axis = 0; axis < 3; axis++) {
        brick = brick * net->bricks_along[axis] + (unsigned)cell.at[axis] / BRICK;
        within = within * BRICK + (unsigned)cell.at[axis] % BRICK;
    }
    if (!net->bricks[brick])
        net->bricks[brick] = NEW(net->arena, site_t, BRICK * BRICK * BRICK);
    return &net->bricks[brick][within];
}

static float distance_at(net_t *net, cell_t cell)
{
    site_t *site = site_at(net, cell);
    if (site->distance == 0) {
        // Kept off zero, so that no two points coincide.
        const float distance = field_distance(net->field, place_of(net, cell));
        site->distance = copysignf(greater(fabsf(distance), net->cell / 100), distance);
    }
    return site->distance;
}

// The mean of the places where the surface crosses the cell's edges.
static vec3 crossing_centre(net_t *net, cell_t cell)
{
    float distances[8];
    for (int i = 0; i < 8; i++)
        distances[i] = distance_at(net, (cell_t){{cell.at[0] + i % 2, cell.at[1] + i / 2 % 2, cell.at[2] + i / 4}});
    vec3 sum = v3(0, 0, 0);
    int count = 0;
    for (int i = 0; i < 8; i++)
        for (int axis = 0; axis < 3; axis++) {
            const int j = i | 1 << axis;
            if ((distances[i] < 0) == (distances[j] < 0))
                continue;
            vec3 crossing = v3(i & 1, i >> 1 & 1, i >> 2);
            crossing.at[axis] = distances[i] / (distances[i] - distances[j]);
            sum = v3_add(sum, crossing);
            count++;
        }
    return v3_step(place_of(net, cell), sum, net->cell / count);
}

static int point_in(net_t *net, cell_t cell)
{
    site_t *site = site_at(net, cell);
    if (!site->point) {
        PUSH(net->arena, net->points, crossing_centre(net, cell));
        PUSH(net->arena, net->cells, cell);
        site->point = net->points.count;
    }
    return site->point - 1;
}

static bool crosses(net_t *net, cell_t cell, int axis)
{
    return (distance_at(net, cell) < 0) != (distance_at(net, moved(cell, axis, 1)) < 0);
}

// Joins the four cells around the edge that leaves the cell's lowest corner along `axis`.
static void add_quad(net_t *net, cell_t cell, int axis)
{
    const bool leaving = distance_at(net, cell) < 0;
    const int u = (axis + (leaving ? 1 : 2)) % 3, v = (axis + (leaving ? 2 : 1)) % 3;
    const cell_t around[4] = {cell, moved(cell, u, -1), moved(moved(cell, u, -1), v, -1), moved(cell, v, -1)};
    int quad[4];
    for (int i = 0; i < 4; i++)
        quad[i] = point_in(net, around[i]);
    const vec3 *points = net->points.items;
    const int turn = v3_distance(points[quad[0]], points[quad[2]]) > v3_distance(points[quad[1]], points[quad[3]]);
    static const int order[6] = {0, 1, 2, 0, 2, 3};
    for (int i = 0; i < 6; i++)
        PUSH(net->arena, net->corners, quad[(order[i] + turn) % 4]);
}

// Quads reach the cells below this one. Those above are reached through the faces that the surface passes through.
static void spread(net_t *net, cell_t cell)
{
    for (int axis = 0; axis < 3; axis++) {
        if (crosses(net, cell, axis))
            add_quad(net, cell, axis);
        const int u = (axis + 1) % 3, v = (axis + 2) % 3;
        const cell_t next = moved(cell, axis, 1);
        if (crosses(net, next, u) || crosses(net, next, v) || crosses(net, moved(next, u, 1), v))
            point_in(net, next);
    }
}

// Comes down on the point from above, so that it meets an outer surface and never a bubble.
static void seed_above(net_t *net, vec3 point)
{
    const vec3 place = v3_scale(v3_sub(point, net->origin), 1 / net->cell);
    cell_t cell = {{(int)place.x, net->bricks_along[1] * BRICK - 2, (int)place.z}};
    while (cell.at[1] > 0 && field_distance(net->field, place_of(net, cell)) > 0)
        cell.at[1]--;
    if (crosses(net, cell, 1))
        point_in(net, cell);
}

static soup_t trace(arena_t *arena, const field_t *field, float cell)
{
    const bounds_t bounds = field_bounds(field);
    net_t net = {.arena = arena, .field = field, .cell = cell, .origin = v3_step(bounds.low, v3(1, 1, 1), -2 * cell)};
    // A plane of the grid at x = 0 keeps a symmetric body symmetric.
    net.origin.x = floorf(net.origin.x / cell) * cell;
    for (int axis = 0; axis < 3; axis++)
        net.bricks_along[axis] = (int)((bounds.high.at[axis] - net.origin.at[axis]) / cell) / BRICK + 2;
    net.bricks = NEW(arena, site_t *, (size_t)net.bricks_along[0] * net.bricks_along[1] * net.bricks_along[2]);

    int count;
    const capsule_t *capsules = field_capsules(field, &count);
    for (int i = 0; i < count; i++)
        if (capsules[i].effect == ADD && capsules[i].blend > 0)
            seed_above(&net, capsules[i].from);
    for (int i = 0; i < net.cells.count; i++)
        spread(&net, net.cells.items[i]);
    return (soup_t){net.points.items, net.corners.items, net.points.count, net.corners.count / 3};
}

static bool is_folded(const vec3 *points, const vec3 *normals, const int *corners)
{
    const vec3 a = points[corners[0]];
    const vec3 area = v3_cross(v3_sub(points[corners[1]], a), v3_sub(points[corners[2]], a));
    const vec3 outward = v3_add(normals[corners[0]], v3_add(normals[corners[1]], normals[corners[2]]));
    return v3_dot(v3_unit(area), v3_unit(outward)) < LEAST_AGREEMENT;
}

// Reduction leaves a few slivers on edge or face down. Their corners slide along the surface towards their neighbours.
static void unfold(arena_t *arena, const field_t *field, const soup_t *soup, vec3 *points)
{
    arena_t *scratch = arena_open(arena);
    vec3 *normals = NEW(scratch, vec3, soup->point_count);
    struct pull {
        vec3 sum;
        int count;
        bool folded;
    } *pulls = NEW(scratch, struct pull, soup->point_count);
    for (int i = 0; i < soup->point_count; i++)
        normals[i] = field_normal(field, points[i]);
    for (int round = 0; round < UNFOLD_ROUNDS; round++) {
        for (const int *corners = soup->corners; corners < soup->corners + 3 * soup->triangle_count; corners += 3) {
            const bool folded = is_folded(points, normals, corners);
            for (int i = 0; i < 3; i++) {
                struct pull *pull = &pulls[corners[i]];
                *pull = (struct pull){v3_add(pull->sum, points[corners[(i + 1) % 3]]), pull->count + 1,
                                      pull->folded || folded};
            }
        }
        for (int i = 0; i < soup->point_count; i++) {
            if (pulls[i].folded) {
                const vec3 slid = v3_lerp(points[i], v3_scale(pulls[i].sum, 1.0f / pulls[i].count), 0.5f);
                normals[i] = field_normal(field, slid);
                points[i] = v3_step(slid, normals[i], -field_distance(field, slid));
            }
            pulls[i] = (struct pull){0};
        }
    }
    arena_close(scratch);
}

static soup_t reduce(arena_t *arena, const field_t *field, const soup_t *soup, int triangles)
{
    unsigned *corners = NEW(arena, unsigned, 3 * soup->triangle_count);
    const size_t count =
        meshopt_simplify(corners, (const unsigned *)soup->corners, 3 * (size_t)soup->triangle_count, soup->points->at,
                         soup->point_count, sizeof(vec3), 3 * (size_t)triangles, 1, 0, NULL);
    vec3 *points = NEW(arena, vec3, soup->point_count);
    const size_t kept =
        meshopt_optimizeVertexFetch(points, corners, count, soup->points, soup->point_count, sizeof(vec3));
    const soup_t reduced = {points, (const int *)corners, (int)kept, (int)(count / 3)};
    unfold(arena, field, &reduced, points);
    return reduced;
}

soup_t shell_of(arena_t *arena, const field_t *field, float cell, int triangles)
{
    arena_t *scratch = arena_open(arena);
    soup_t soup = trace(scratch, field, cell);
    if (soup.triangle_count < triangles)
        soup = trace(scratch, field, 0.98f * cell * sqrtf((float)soup.triangle_count / triangles));
    soup = reduce(arena, field, &soup, triangles);
    arena_close(scratch);
    return soup;
}
