#include "surface/retopo/cage.h"

// In edges of the cage.
static const float SAME_NODE[] = {0.08f, 0.16f, 0.3f, 0.45f, 0.55f, 0.6f, 0.6f}; // in each pass
static const float SAME_CORNER = 0.25f;
enum { FIRST_FLIPPING_PASS = 3 };

typedef struct {
    cage_t cage;
    const net_t *working;
    float length;
} clustering_t;

// How well a knot would stand for the two: the nearer it is on the surface to their node, the better.
static float remoteness(const clustering_t *clustering, int knot, vec3 node)
{
    return v3_distance_squared(clustering->working->knots.items[knot].at, node);
}

static void try_collapse(clustering_t *clustering, int side, bool corners_merge)
{
    net_t *net = &clustering->cage.net;
    const knot_t a = *side_tail(net, side), b = *side_head(net, side);
    const float share = a.rank == b.rank ? b.area / (a.area + b.area) : (float)(b.rank > a.rank);
    const vec3 node = v3_lerp(a.at, b.at, share);
    const bool keeps_tail = a.rank == b.rank ? remoteness(clustering, side_from(net, side), node) <
                                                   remoteness(clustering, side_to(net, side), node)
                                             : a.rank > b.rank;
    side = keeps_tail ? side_twin(net, side) : side;
    if (!net_may_collapse(net, side, corners_merge))
        return;
    knot_t *kept = side_head(net, side);
    kept->at = kept->rank == RANK_CORNER ? kept->at : node;
    kept->area = a.rank == b.rank ? a.area + b.area : kept->area;
    clustering->cage.owners[side_from(net, side)] = side_to(net, side);
    net_collapse(net, side);
}

static void collapse_within(clustering_t *clustering, float limit)
{
    const net_t *net = &clustering->cage.net;
    for (int s = 0; s < net->sides.count; s++) {
        if (!side_is_edge(net, s))
            continue;
        const float edge = clustering->length * (side_tail(net, s)->span + side_head(net, s)->span) / 2;
        const float share = side_length(net, s) / edge;
        if (share < limit)
            try_collapse(clustering, s, share < SAME_CORNER);
    }
}

// Near 1 for half a square, 0 for a sliver, and negative for a triangle that faces inward.
static float shape_of(const knot_t *a, const knot_t *b, const knot_t *c)
{
    const vec3 normal = v3_unit(v3_add(v3_add(a->normal, b->normal), c->normal));
    const float sides =
        v3_distance_squared(a->at, b->at) + v3_distance_squared(b->at, c->at) + v3_distance_squared(c->at, a->at);
    return sides > 0 ? 4 * v3_dot(facing_of(a->at, b->at, c->at), normal) / sides : 0;
}

// An edge between knots that face apart cuts through a thin part.
static float tunnelling(const knot_t *a, const knot_t *b)
{
    return greater(0, 0.3f - v3_dot(a->normal, b->normal));
}

static void flip_for_shape(net_t *net)
{
    for (int s = 0; s < net->sides.count; s++) {
        if (!side_is_edge(net, s) || net->sides.items[s].crease)
            continue;
        const knot_t *a = side_tail(net, s), *b = side_head(net, s);
        const knot_t *left = side_apex(net, s), *right = side_apex(net, side_twin(net, s));
        const float was = lesser(shape_of(a, b, left), shape_of(b, a, right)) - tunnelling(a, b);
        const float now = lesser(shape_of(a, right, left), shape_of(b, left, right)) - tunnelling(left, right);
        if (now > was + 0.02f && net_may_flip(net, s))
            net_flip(net, s);
    }
}

cage_t cage_of(arena_t *arena, const net_t *working, const lattice_site_t *sites, float length)
{
    clustering_t clustering = {
        {net_copy(arena, working), .owners = NEW(arena, int, working->knots.count)}, working, length};
    cage_t *cage = &clustering.cage;
    for (int k = 0; k < working->knots.count; k++) {
        cage->owners[k] = k;
        cage->net.knots.items[k].at = sites[k].node;
        cage->net.knots.items[k].area += 1e-12f;
    }
    for (int pass = 0; pass < COUNT_OF(SAME_NODE); pass++) {
        collapse_within(&clustering, SAME_NODE[pass]);
        collapse_within(&clustering, SAME_NODE[pass]);
        for (int round = 0; round < 2 && pass >= FIRST_FLIPPING_PASS; round++)
            flip_for_shape(&cage->net);
    }
    cage_hide_diagonals(arena, cage, sites, length);
    for (int k = 0; k < working->knots.count; k++)
        while (cage->owners[cage->owners[k]] != cage->owners[k])
            cage->owners[k] = cage->owners[cage->owners[k]];

    return *cage;
}
