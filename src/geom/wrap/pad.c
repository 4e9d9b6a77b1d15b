// Adds balls to a lattice's solid: along the middle of what is too thin, and in struts between its pieces.
#include "base/pool.h"
#include "geom/wrap/hull.h"

static const float PROBE_STEP = 0.75f; // cells between the places where a wall is looked through
static const float BLUNT = 0.45f;      // cosine: two sides that are further from parallel make a corner, not a wall
static const float INSET = 0.1f;       // from a triangle's edge, so that a look through it does not graze its neighbour
static const float STRUT_STEP = 0.5f;

static void add_ball(lattice_t *lattice, vec3 centre, float radius)
{
    const float reach = radius + 1; // takes in both ends of each edge that the ball cuts
    const site_t first = site_below(v3_step(centre, v3(1, 1, 1), 1 - reach));
    const int side = (int)(2 * reach) + 1;
    for (int i = 0; i < side * side * side; i++) {
        const site_t site = site_within(first, side, i);
        const float gap = v3_distance(site_point(site), centre) - radius;
        if (gap > 1)
            continue;
        brick_t *brick = lattice_brick(lattice, site);
        const int n = site_node(site);
        brick->padding[n] = lesser(brick->padding[n], gap);
        if (gap < 0)
            brick->flags[n] &= NODE_NEAR;
    }
}

static bool is_outside(const lattice_t *lattice, vec3 point)
{
    for (int k = 0; k < 8; k++) {
        const site_t site = site_within(site_below(point), 2, k);
        if (lattice_flags(lattice, site) & NODE_OUTSIDE &&
            !rays_blocked(lattice->rays, site_point(site), v3_sub(point, site_point(site)), 0, 1))
            return true;
    }
    return false;
}

// How far the solid runs from a point of its surface in a unit direction; INFINITY if further than `limit`.
static float wall_run(const lattice_t *lattice, vec3 from, vec3 direction, float limit)
{
    const int steps = 1 + (int)(limit / PROBE_STEP);
    for (int i = 1; i <= steps; i++) {
        const float along = limit * (float)i / (float)steps;
        const vec3 probe = v3_step(from, direction, along);
        if (!is_outside(lattice, probe))
            continue;
        const hit_t back = rays_cast(lattice->rays, probe, v3_scale(direction, -1), 0, along);
        if (back.triangle < 0)
            return 0;
        return fabsf(v3_dot(soup_normal(lattice->soup, back.triangle), direction)) < BLUNT ? INFINITY
                                                                                           : along - back.distance;
    }
    return INFINITY;
}

typedef enum { WALL_NONE, WALL_THICK, WALL_THIN } wall_t;

typedef struct {
    const lattice_t *lattice;
    float wall;
    uint8_t *walls; // what each stored node faces
    vec3 *middles;  // of the thin ones
} gauging_t;

static wall_t gauge(const gauging_t *gauging, vec3 node, vec3 *middle)
{
    const soup_t *soup = gauging->lattice->soup;
    const nearest_t nearest = nearest_find(gauging->lattice->tree, node);
    vec3 foot = v3(0, 0, 0), inward = soup_normal(soup, nearest.triangle);
    for (int k = 0; k < 3; k++)
        foot = v3_step(foot, soup->points[soup->corners[3 * nearest.triangle + k]], nearest.shares[k]);
    if (v3_dot(inward, v3_sub(foot, node)) < 0)
        inward = v3_scale(inward, -1);
    const vec3 aside = v3_reject(v3_sub(foot, node), inward);
    foot = v3_step(foot, aside, INSET / greater(v3_length(aside), INSET / 10));
    const float behind = wall_run(gauging->lattice, foot, inward, gauging->wall);
    if (behind >= gauging->wall)
        return WALL_THICK;
    // Beside an edge, the node may lie behind the triangle's plane.
    const float before = wall_run(gauging->lattice, foot, v3_scale(inward, -1), gauging->wall - behind);
    if (behind + before >= gauging->wall)
        return WALL_THICK;
    *middle = v3_step(foot, inward, (behind - before) / 2);
    return WALL_THIN;
}

// Gauges a third of a brick's nodes, and the rest unless enough of those are thick and none is thin.
static void gauge_brick(const gauging_t *gauging, int index)
{
    enum { STRIDE = 3, LEAST_THICK = 3 };
    const brick_t *brick = &gauging->lattice->bricks.items[index];
    uint8_t *walls = gauging->walls + (size_t)index * BRICK_NODES;
    vec3 *middles = gauging->middles + (size_t)index * BRICK_NODES;
    int tally[3] = {0};
    for (int first = 0; first < STRIDE; first++) {
        const bool settled = tally[WALL_THICK] >= LEAST_THICK && !tally[WALL_THIN];
        for (int n = first; n < BRICK_NODES; n += STRIDE) {
            if (brick->flags[n] != (NODE_NEAR | NODE_OUTSIDE))
                continue;
            const vec3 node = site_point(site_within(brick->first, BRICK, n));
            walls[n] = (uint8_t)(settled ? WALL_THICK : gauge(gauging, node, &middles[n]));
            tally[walls[n]]++;
        }
    }
}

static void gauge_bricks(void *shared, int begin, int end, int worker)
{
    (void)worker;
    for (int b = begin; b < end; b++)
        gauge_brick(shared, b);
}

float lattice_thicken(lattice_t *lattice, float wall)
{
    arena_t *scratch = arena_open(lattice->arena);
    const int count = lattice->bricks.count * BRICK_NODES;
    gauging_t gauging = {lattice, wall, NEW(scratch, uint8_t, count), NEW(scratch, vec3, count)};
    parallel_for(scratch, lattice->bricks.count, 64, gauge_bricks, &gauging);
    int tally[3] = {0};
    for (int i = 0; i < count; i++) {
        tally[gauging.walls[i]]++;
        if (gauging.walls[i] == WALL_THIN)
            add_ball(lattice, gauging.middles[i], wall / 2);
    }
    arena_close(scratch);
    return (float)tally[WALL_THIN] / greater(1, (float)(tally[WALL_THIN] + tally[WALL_THICK]));
}

typedef struct {
    vec3 from, to;
    float length;
} strut_t;

// The shortest way from each piece to any piece on the other side of a division.
static void shorten_struts(arena_t *arena, const hull_t *hull, const int *pieces, unsigned bit, unsigned side,
                           strut_t *struts)
{
    enum { STRIDE = 5 }; // points lie a cell apart, and a strut need not be the very shortest
    arena_t *scratch = arena_open(arena);
    int *corners = NEW(scratch, int, 3 * hull->point_count), count = 0;
    bool *begun = NEW(scratch, bool, hull->point_count);
    for (int p = 0; p < hull->point_count; p++)
        if (((unsigned)pieces[p] & bit) != side && (p % STRIDE == 0 || !begun[pieces[p]])) {
            begun[pieces[p]] = true;
            for (int k = 0; k < 3; k++)
                corners[count++] = p;
        }
    const nearest_tree_t *tree =
        nearest_tree_build(scratch, &(soup_t){hull->points, corners, hull->point_count, count / 3});
    for (int p = 0; p < hull->point_count; p++) {
        if (((unsigned)pieces[p] & bit) != side || !pieces[p] || (p % STRIDE && begun[pieces[p]]))
            continue;
        begun[pieces[p]] = true;
        const nearest_t nearest = nearest_find(tree, hull->points[p]);
        strut_t *strut = &struts[pieces[p]];
        if (!(strut->length > 0) || nearest.distance < strut->length)
            *strut = (strut_t){hull->points[p], hull->points[corners[3 * nearest.triangle]], nearest.distance};
    }
    arena_close(scratch);
}

// One round of Boruvka's spanning tree: each piece but the largest is tied to its nearest neighbour. Any two pieces'
// numbers differ in some bit, so dividing them by each bit in turn brings every pair face to face.
void lattice_bridge(lattice_t *lattice, const hull_t *hull, float radius)
{
    arena_t *scratch = arena_open(lattice->arena);
    int count = 0;
    const int *pieces = hull_pieces(scratch, hull, &count);
    strut_t *struts = NEW(scratch, strut_t, count);
    for (unsigned bit = 1; bit < (unsigned)count; bit *= 2) {
        shorten_struts(scratch, hull, pieces, bit, 0, struts);
        shorten_struts(scratch, hull, pieces, bit, bit, struts);
    }
    for (int i = 1; i < count; i++) {
        const int steps = 1 + (int)(struts[i].length / STRUT_STEP);
        for (int s = 0; s <= steps; s++)
            add_ball(lattice, v3_lerp(struts[i].from, struts[i].to, (float)s / (float)steps), radius);
    }
    arena_close(scratch);
}
