// Marching cubes (Lorensen and Cline 1987) with no table: the outlines on a cell's faces are chained into loops. Inside
// nodes join across a face's diagonal, so two cells always agree on the face between them.
#include "base/pool.h"
#include "geom/key_table.h"
#include "geom/wrap/lattice.h"

static const float NODE_CLEARANCE = 0.025f; // keeps the points round one node apart
enum { MOST_FANNED = 5 };                   // a longer loop may pass a face twice, and gets a point in its middle
enum { EDGE_CODES = 24 };                   // an edge of a cell is 3 * its lower corner + its axis

// Corners anticlockwise from outside the cell; a corner's bits are its x, y and z.
static const unsigned FACES[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                     {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};

typedef struct {
    site_t low;
    int axis;
} edge_t;

typedef struct {
    arena_t *arena;
    const lattice_t *lattice;
    LIST(edge_t) sides; // round each loop, one loop after another
    LIST(int) sizes;
    edge_t *edges; // of each point
    hull_t hull;
} march_t;

static int edge_code(unsigned a, unsigned b)
{
    return (int)(3 * (a & b) + (a ^ b) / 2);
}

static void march_cell(march_t *march, site_t cell, const bool outside[8])
{
    int next[EDGE_CODES] = {0}; // one more than the code
    for (int f = 0; f < 6; f++)
        for (int k = 0; k < 4; k++) {
            const unsigned *face = FACES[f];
            if (outside[face[k]] || !outside[face[(k + 1) % 4]])
                continue;
            int last = k + 1;
            while (outside[face[(last + 1) % 4]])
                last++;
            next[edge_code(face[last % 4], face[(last + 1) % 4])] = 1 + edge_code(face[k], face[(k + 1) % 4]);
        }
    for (int first = 0; first < EDGE_CODES; first++) {
        int size = 0;
        for (int code = first; next[code]; size++) {
            PUSH(march->arena, march->sides, {site_within(cell, 2, code / 3), code % 3});
            const int following = next[code] - 1;
            next[code] = 0;
            code = following;
        }
        if (size)
            PUSH(march->arena, march->sizes, size);
    }
}

static void march_brick(march_t *march, site_t first)
{
    enum { SIDE = BRICK + 1 };
    const lattice_t *lattice = march->lattice;
    bool mixed = false, nodes[SIDE * SIDE * SIDE];
    for (int k = 0; k < 8; k++) {
        const int slot =
            lattice_slot(lattice, first) + k % 2 + lattice->size[0] * (k / 2 % 2 + k / 4 * lattice->size[1]);
        mixed = mixed || lattice->slots[slot] || lattice->blanks[slot] != lattice->blanks[lattice_slot(lattice, first)];
    }
    for (int i = 0; mixed && i < COUNT_OF(nodes); i++)
        nodes[i] = lattice_flags(lattice, site_within(first, SIDE, i)) & NODE_OUTSIDE;
    for (int i = 0; mixed && i < BRICK_NODES; i++) {
        bool outside[8];
        int count = 0;
        for (int k = 0; k < 8; k++) {
            const site_t at = site_within(site_within((site_t){{0}}, BRICK, i), 2, k);
            outside[k] = nodes[(at.at[2] * SIDE + at.at[1]) * SIDE + at.at[0]];
            count += outside[k];
        }
        if (count % 8)
            march_cell(march, site_within(first, BRICK, i), outside);
    }
}

// Takes a cube of bricks in Z-order.
static void march_block(march_t *march, site_t first, int side)
{
    if (!lattice_has(march->lattice, (site_t){{first.at[0] + BRICK, first.at[1] + BRICK, first.at[2] + BRICK}}))
        return;
    if (side == BRICK)
        march_brick(march, first);
    for (int k = 0, half = side / 2; k < 8 && side > BRICK; k++)
        march_block(march,
                    (site_t){{first.at[0] + k % 2 * half, first.at[1] + k / 2 % 2 * half, first.at[2] + k / 4 * half}},
                    half);
}

static float padding_at(const lattice_t *lattice, site_t site)
{
    const int brick = lattice->slots[lattice_slot(lattice, site)];
    return brick ? lattice->bricks.items[brick - 1].padding[site_node(site)] : INFINITY;
}

// A point lies where its edge, coming from outside, first meets a triangle or a ball.
static void place_points(void *shared, int begin, int end, int worker)
{
    (void)worker;
    const march_t *march = shared;
    const lattice_t *lattice = march->lattice;
    for (int p = begin; p < end; p++) {
        site_t out = march->edges[p].low, in = out;
        (lattice_flags(lattice, out) & NODE_OUTSIDE ? &in : &out)->at[march->edges[p].axis]++;
        const vec3 from = site_point(out), way = v3_sub(site_point(in), from);
        const hit_t hit = rays_cast(lattice->rays, from, way, 0, 1 + NODE_CLEARANCE);
        const float clear = lesser(padding_at(lattice, out), 1), sunk = padding_at(lattice, in);
        const float along = lesser(hit.distance, sunk < 0 ? clear / (clear - sunk) : INFINITY);
        march->hull.points[p] =
            v3_step(from, way, isfinite(along) ? clamp(along, NODE_CLEARANCE, 1 - NODE_CLEARANCE) : 0.5f);
        if (hit.triangle >= 0 && along == hit.distance)
            march->hull.planes[p] = soup_normal(lattice->soup, hit.triangle);
    }
}

static void add_triangle(hull_t *hull, int a, int b, int c)
{
    int *corners = hull->corners + 3 * hull->triangle_count++;
    corners[0] = a;
    corners[1] = b;
    corners[2] = c;
}

static void fill_loop(hull_t *hull, const int *loop, int size)
{
    if (size <= MOST_FANNED) {
        for (int k = 2; k < size; k++)
            add_triangle(hull, loop[0], loop[k - 1], loop[k]);
        return;
    }
    const int middle = hull->point_count++;
    for (int k = 0; k < size; k++) {
        hull->points[middle] = v3_step(hull->points[middle], hull->points[loop[k]], 1 / (float)size);
        add_triangle(hull, middle, loop[k], loop[(k + 1) % size]);
    }
}

hull_t lattice_hull(arena_t *arena, const lattice_t *lattice)
{
    enum { WHOLE = 1 << 16 }; // nodes along a cube that holds any lattice
    arena_t *scratch = arena_open(arena);
    march_t march = {.arena = scratch, lattice};
    march_block(&march, (site_t){{0}}, WHOLE);
    const int count = march.sides.count / 4; // four cells share an edge
    key_table_t numbers = key_table_create(scratch, count);
    int *loops = NEW(scratch, int, march.sides.count);
    march.edges = NEW(scratch, edge_t, count);
    for (int i = 0; i < march.sides.count; i++) {
        uint64_t key = (uint64_t)march.sides.items[i].axis;
        for (int axis = 0; axis < 3; axis++)
            key = key * WHOLE + (uint64_t)march.sides.items[i].low.at[axis];
        loops[i] = key_table_number(&numbers, key);
        march.edges[loops[i]] = march.sides.items[i];
    }
    march.hull = (hull_t){NEW(arena, vec3, count + march.sizes.count), NEW(arena, vec3, count + march.sizes.count),
                          NEW(arena, int, 3 * march.sides.count), .point_count = count};
    parallel_for(scratch, count, 2048, place_points, &march);
    for (int l = 0; l < march.sizes.count; loops += march.sizes.items[l++])
        fill_loop(&march.hull, loops, march.sizes.items[l]);
    arena_close(scratch);
    return march.hull;
}
