// Makes a manifold of triangles that are joined in any way.
#include "geom/edges.h"
#include "geom/sets.h"
#include "surface/retopo/net.h"

enum { MOST_SHEETS = 16 }; // that are compared on one edge

static vec3 facet_normal(const facets_t *facets, int side)
{
    const int *corners = facets->facets.items[side / 3].corners;
    const vec3 *points = facets->points.items;
    return v3_unit(facing_of(points[corners[0]], points[corners[1]], points[corners[2]]));
}

// Of the free sides that run the other way along the same edge, the one whose triangle goes on most smoothly; or -1.
static int best_twin(const net_t *net, const facets_t *facets, const int *ring, int side)
{
    int best = -1;
    float smoothest = -INFINITY;
    for (int s = ring[side], tried = 0; s != side && tried < MOST_SHEETS; s = ring[s], tried++) {
        const bool is_back = side_from(net, side_before(s)) == side_from(net, side_before(side));
        if (side_twin(net, s) >= 0 || side_from(net, s) == side_from(net, side) || is_back)
            continue;
        const float smoothness = ring[ring[s]] == s ? 1 : v3_dot(facet_normal(facets, side), facet_normal(facets, s));
        best = smoothness > smoothest ? s : best;
        smoothest = greater(smoothest, smoothness);
    }
    return best;
}

static void pair_sides(arena_t *arena, net_t *net, const facets_t *facets)
{
    int *corners = NEW(arena, int, 3 * facets->facets.count);
    for (int s = 0; s < 3 * facets->facets.count; s++) {
        corners[s] = facets->facets.items[s / 3].corners[s % 3];
        PUSH(net->arena, net->sides, {corners[s], -1, CREASE_BORDER});
    }
    const int *ring = edge_rings(arena, corners, facets->facets.count, facets->points.count);
    for (int s = 0; s < net->sides.count; s++) {
        const int twin = side_twin(net, s) < 0 ? best_twin(net, facets, ring, s) : -1;
        if (twin < 0)
            continue;
        net->sides.items[s].twin = twin;
        net->sides.items[twin].twin = s;
        const bool changes = facets->facets.items[s / 3].material != facets->facets.items[twin / 3].material;
        net_set_crease(net, s, changes ? CREASE_MATERIAL : 0);
    }
}

// Each fan of triangles at a point gets its own.
static void make_knots(arena_t *arena, net_t *net, const facets_t *facets)
{
    int *fans = sets_create(arena, net->sides.count);
    for (int s = 0; s < net->sides.count; s++)
        if (side_twin(net, s) >= 0)
            sets_join(fans, s, next_corner(side_twin(net, s)));
    sets_number(fans, net->sides.count);
    for (int s = 0; s < net->sides.count; s++) {
        if (fans[s] == net->knots.count)
            PUSH(net->arena, net->knots,
                 {facets->points.items[side_from(net, s)], .span = 1, .side = s,
                  .object = facets->facets.items[s / 3].object});
        net->sides.items[s].from = fans[s];
    }
}

static void close_borders(arena_t *arena, net_t *net)
{
    const int count = net->sides.count;
    int *leaving = NEW(arena, int, net->knots.count); // the side along the border from each knot on one
    for (int s = 0; s < count; s++)
        if (side_twin(net, s) < 0)
            leaving[side_from(net, s)] = s;
    for (int start = 0; start < count; start++) {
        if (side_twin(net, start) >= 0)
            continue;
        const int ghost = net->knots.count, first = net->sides.count;
        PUSH(net->arena, net->knots, {.span = 1, .side = first + 2, .rank = RANK_GHOST});
        for (int s = start; side_twin(net, s) < 0; s = leaving[side_to(net, s)]) {
            const int added = net->sides.items[s].twin = net->sides.count;
            PUSH(net->arena, net->sides, {side_to(net, s), s, CREASE_BORDER});
            PUSH(net->arena, net->sides, {side_from(net, s), added - 1, 0});
            PUSH(net->arena, net->sides, {ghost, added + 4, 0});
        }
        net->sides.items[first + 1].twin = net->sides.count - 1;
        net->sides.items[net->sides.count - 1].twin = first + 1;
    }
}

// Sheets that were parted along an edge may still share both its ends.
static void split_double_edges(net_t *net)
{
    for (int k = 0, count = net->knots.count; k < count; k++)
        for (int twice = 0; twice >= 0 && net->knots.items[k].rank != RANK_GHOST;) {
            twice = -1;
            net->stamp++;
            EACH_SIDE (s, net, k) {
                twice = side_head(net, s)->stamp == net->stamp && side_is_real(net, s) ? s : twice;
                side_head(net, s)->stamp = net->stamp;
            }
            if (twice >= 0)
                net_split(net, twice, 0.5f);
        }
}

net_t net_of(arena_t *arena, const facets_t *facets)
{
    net_t net = {.arena = arena};
    arena_t *scratch = arena_open(arena);
    pair_sides(scratch, &net, facets);
    make_knots(scratch, &net, facets);
    close_borders(scratch, &net);
    arena_close(scratch);
    split_double_edges(&net);
    return net;
}
