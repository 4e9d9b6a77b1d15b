#include "geom/wrap/lattice.h"

#include <string.h>

// Every point of a triangle is then within a cell of a sample.
static const float SAMPLE_STEP = 0.7f;
// An edge is tested a little past its end, so that a node on the surface counts as inside.
static const float EDGE_REACH = 1.002f;
// Past FREE_STEPS from open space, a node is outside only if LEAST_SKY of SKY_RAYS escape from it.
enum { FREE_STEPS = 2, SKY_RAYS = 32, LEAST_SKY = 2 };

brick_t *lattice_brick(lattice_t *lattice, site_t site)
{
    const int slot = lattice_slot(lattice, site);
    if (!lattice->slots[slot]) {
        brick_t brick;
        for (int axis = 0; axis < 3; axis++)
            brick.first.at[axis] = site.at[axis] / BRICK * BRICK;
        memset(brick.flags, lattice->blanks[slot], sizeof brick.flags);
        for (int n = 0; n < BRICK_NODES; n++)
            brick.padding[n] = INFINITY;
        PUSH(lattice->arena, lattice->bricks, brick);
        lattice->slots[slot] = lattice->bricks.count;
    }
    return &lattice->bricks.items[lattice->slots[slot] - 1];
}

static void mark_line(lattice_t *lattice, vec3 from, vec3 to)
{
    const int steps = 1 + (int)(v3_distance(from, to) / SAMPLE_STEP);
    site_t last = {{-1}};
    for (int i = 0; i <= steps; i++) {
        const site_t cell = site_below(v3_lerp(from, to, (float)i / (float)steps));
        for (int k = 0; k < 8 && memcmp(&cell, &last, sizeof cell) != 0; k++) {
            const site_t site = site_within(cell, 2, k);
            lattice_brick(lattice, site)->flags[site_node(site)] |= NODE_NEAR;
        }
        last = cell;
    }
}

// In lines from one corner to the shortest side, so that a sliver costs no more than its length.
static void mark_triangle(lattice_t *lattice, const int *corners)
{
    const vec3 *points = lattice->soup->points;
    int apex = 0;
    float shortest = INFINITY;
    for (int k = 0; k < 3; k++) {
        const float side = v3_distance(points[corners[(k + 1) % 3]], points[corners[(k + 2) % 3]]);
        apex = side < shortest ? k : apex;
        shortest = lesser(side, shortest);
    }
    const int lines = 1 + (int)(shortest / SAMPLE_STEP);
    for (int i = 0; i < lines; i++)
        mark_line(lattice, points[corners[apex]],
                  v3_lerp(points[corners[(apex + 1) % 3]], points[corners[(apex + 2) % 3]],
                          ((float)i + 0.5f) / (float)lines));
}

lattice_t lattice_create(arena_t *arena, const soup_t *soup, vec3 extent)
{
    lattice_t lattice = {arena, soup, rays_build(arena, soup), .tree = nearest_tree_build(arena, soup)};
    for (int axis = 0; axis < 3; axis++)
        lattice.size[axis] = (int)extent.at[axis] / BRICK + 1;
    const int count = lattice.size[0] * lattice.size[1] * lattice.size[2];
    lattice.slots = NEW(arena, int, count);
    lattice.blanks = NEW(arena, uint8_t, count);
    for (int t = 0; t < soup->triangle_count; t++)
        mark_triangle(&lattice, soup->corners + 3 * t);
    return lattice;
}

typedef struct {
    site_t from, to;
} move_t;

// A flood takes a brick that is not stored in one step.
typedef struct {
    lattice_t *lattice;
    arena_t *arena;
    unsigned mark, mask, wanted; // it marks the nodes whose flags, under the mask, are as wanted
    LIST(site_t) front;
    LIST(move_t) refused; // moves onto near nodes
} flood_t;

static void flood_take(flood_t *flood, site_t site)
{
    lattice_t *lattice = flood->lattice;
    const int slot = lattice_slot(lattice, site), brick = lattice->slots[slot];
    *(brick ? &lattice->bricks.items[brick - 1].flags[site_node(site)] : &lattice->blanks[slot]) |= flood->mark;
    PUSH(flood->arena, flood->front, site);
}

static void flood_try(flood_t *flood, site_t from, int axis, int step)
{
    site_t to = from;
    to.at[axis] += step;
    if (!lattice_has(flood->lattice, to))
        return;
    const unsigned flags = lattice_flags(flood->lattice, to);
    if (flags & flood->mark)
        return;
    if ((flags & flood->mask) == flood->wanted)
        flood_take(flood, to);
    else if (flood->mark == NODE_OUTSIDE)
        PUSH(flood->arena, flood->refused, {from, to});
}

static void flood_leave_blank(flood_t *flood, site_t site, int axis, int step)
{
    const lattice_t *lattice = flood->lattice;
    for (int a = 0; a < 3; a++)
        site.at[a] = site.at[a] / BRICK * BRICK;
    site.at[axis] += step > 0 ? BRICK - 1 : 0;
    site_t beyond = site;
    beyond.at[axis] += step;
    const bool stored = lattice_has(lattice, beyond) && lattice->slots[lattice_slot(lattice, beyond)];
    for (int i = 0; i < (stored ? BRICK * BRICK : 1); i++) {
        site_t from = site;
        from.at[(axis + 1) % 3] += i % BRICK;
        from.at[(axis + 2) % 3] += i / BRICK;
        flood_try(flood, from, axis, step);
    }
}

static void flood_spread(flood_t *flood)
{
    while (flood->front.count) {
        const site_t site = flood->front.items[--flood->front.count];
        const bool stored = flood->lattice->slots[lattice_slot(flood->lattice, site)];
        for (int way = 0; way < 6; way++)
            (stored ? flood_try : flood_leave_blank)(flood, site, way / 2, way % 2 ? 1 : -1);
    }
}

static bool sees_sky(const rays_t *rays, const vec3 *directions, vec3 point)
{
    int escaped = 0;
    for (int i = 0; i < SKY_RAYS && escaped < LEAST_SKY; i++)
        escaped += !rays_blocked(rays, point, directions[i], 0, INFINITY);
    return escaped == LEAST_SKY;
}

void lattice_carve(lattice_t *lattice)
{
    flood_t flood = {lattice, arena_open(lattice->arena), NODE_OUTSIDE, NODE_NEAR, .wanted = 0};
    flood_take(&flood, (site_t){{0}});
    flood_spread(&flood);
    vec3 directions[SKY_RAYS];
    for (int i = 0; i < SKY_RAYS; i++)
        directions[i] = sphere_direction(i * 13 % SKY_RAYS, SKY_RAYS); // in an order that scatters
    flood.wanted = ~0U;                                                // from here on, every move is examined
    for (int step = 0, done = 0; done < flood.refused.count; step++) {
        for (const int end = flood.refused.count; done < end; done++) {
            const move_t move = flood.refused.items[done];
            const vec3 from = site_point(move.from), to = site_point(move.to);
            if (!(lattice_flags(lattice, move.to) & NODE_OUTSIDE) &&
                !rays_blocked(lattice->rays, from, v3_sub(to, from), 0, EDGE_REACH) &&
                (step < FREE_STEPS || sees_sky(lattice->rays, directions, to)))
                flood_take(&flood, move.to);
        }
        flood_spread(&flood);
    }
    arena_close(flood.arena);
}

static void keep_reached(uint8_t *flags, int count)
{
    for (int i = 0; i < count; i++)
        flags[i] = (uint8_t)((flags[i] & NODE_NEAR) | (flags[i] & NODE_REACHED ? NODE_OUTSIDE : 0));
}

void lattice_fill_cavities(lattice_t *lattice)
{
    flood_t flood = {lattice, arena_open(lattice->arena), NODE_REACHED, NODE_OUTSIDE, .wanted = NODE_OUTSIDE};
    flood_take(&flood, (site_t){{0}});
    flood_spread(&flood);
    keep_reached(lattice->blanks, lattice->size[0] * lattice->size[1] * lattice->size[2]);
    for (int b = 0; b < lattice->bricks.count; b++)
        keep_reached(lattice->bricks.items[b].flags, BRICK_NODES);
    arena_close(flood.arena);
}
