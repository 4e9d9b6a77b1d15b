// A grid of nodes, each inside or outside a solid, stored only near the solid's surface. Lengths are in cells.
#pragma once

#include "geom/nearest.h"
#include "geom/rays.h"
#include "geom/surface.h"

#include <stdint.h>

enum { BRICK = 4, BRICK_NODES = BRICK * BRICK * BRICK };
enum { NODE_NEAR = 1, NODE_OUTSIDE = 2, NODE_REACHED = 4 }; // a triangle can cross only an edge with a near end

typedef struct {
    int at[3];
} site_t;

typedef struct {
    site_t first;
    uint8_t flags[BRICK_NODES];
    float padding[BRICK_NODES]; // signed distance to the balls that were added to the solid, or INFINITY
} brick_t;

typedef struct {
    arena_t *arena;
    const soup_t *soup;
    const rays_t *rays;
    const nearest_tree_t *tree;
    int size[3];     // in bricks
    int *slots;      // for each brick's place, one more than its index; or 0 where its nodes are all alike,
    uint8_t *blanks; // and have these flags
    LIST(brick_t) bricks;
} lattice_t;

// The shell as it is built and simplified.
typedef struct {
    vec3 *points;
    vec3 *planes; // the unit normal of the triangle that each point lies on, or zero
    int *corners;
    int point_count, triangle_count;
} hull_t;

// The soup lies between the origin and `extent`, clear of both by two bricks and by any ball that will be added.
lattice_t lattice_create(arena_t *arena, const soup_t *soup, vec3 extent);
brick_t *lattice_brick(lattice_t *lattice, site_t site); // stores it if need be, which moves the others

// Marks what can be reached from outside without crossing a triangle or creeping through a crack.
void lattice_carve(lattice_t *lattice);
void lattice_fill_cavities(lattice_t *lattice);

// Both add to the solid. The first returns the share of the surface that was thinner than `wall`.
float lattice_thicken(lattice_t *lattice, float wall);
void lattice_bridge(lattice_t *lattice, const hull_t *hull, float radius);

hull_t lattice_hull(arena_t *arena, const lattice_t *lattice);

static inline int lattice_slot(const lattice_t *lattice, site_t site)
{
    return (site.at[2] / BRICK * lattice->size[1] + site.at[1] / BRICK) * lattice->size[0] + site.at[0] / BRICK;
}

static inline bool lattice_has(const lattice_t *lattice, site_t site)
{
    for (int axis = 0; axis < 3; axis++)
        if (site.at[axis] < 0 || site.at[axis] >= BRICK * lattice->size[axis])
            return false;
    return true;
}

// A node's index in its brick.
static inline int site_node(site_t site)
{
    return (site.at[2] % BRICK * BRICK + site.at[1] % BRICK) * BRICK + site.at[0] % BRICK;
}

// One of the nodes of a cube with `side` of them each way.
static inline site_t site_within(site_t first, int side, int index)
{
    return (site_t){{first.at[0] + index % side, first.at[1] + index / side % side, first.at[2] + index / side / side}};
}

static inline site_t site_below(vec3 point)
{
    return (site_t){{(int)point.x, (int)point.y, (int)point.z}};
}

static inline vec3 site_point(site_t site)
{
    return v3((float)site.at[0], (float)site.at[1], (float)site.at[2]);
}

static inline unsigned lattice_flags(const lattice_t *lattice, site_t site)
{
    const int slot = lattice_slot(lattice, site), brick = lattice->slots[slot];
    return brick ? lattice->bricks.items[brick - 1].flags[site_node(site)] : lattice->blanks[slot];
}

static inline vec3 soup_normal(const soup_t *soup, int triangle)
{
    const int *corners = soup->corners + 3 * triangle;
    const vec3 a = soup->points[corners[0]];
    return v3_unit(v3_cross(v3_sub(soup->points[corners[1]], a), v3_sub(soup->points[corners[2]], a)));
}
