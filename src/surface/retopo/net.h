// A manifold triangle mesh that can be edited, and that no edit can make anything else or give another topology.
//
// Each border is closed by a fan of triangles round a ghost knot, so that every side has a twin. Side s belongs to
// triangle s / 3. Lengths are in model sizes.
#pragma once

#include "geom/surface.h"

// Why an edge must stay an edge.
enum { CREASE_BORDER = 1, CREASE_MIRROR = 2, CREASE_RING = 4, CREASE_SHARP = 8, CREASE_MATERIAL = 16 };

typedef enum { RANK_FREE, RANK_CURVE, RANK_CORNER, RANK_GHOST } rank_t;

typedef struct {
    vec3 at, normal;
    float area;
    float span; // the length wanted of edges here, as a share of the usual one
    int side;   // one that leaves it; -1 once it is gone
    int object;
    rank_t rank;
    int stamp;
} knot_t;

typedef struct {
    int from; // -1 once it is gone
    int twin;
    unsigned crease;
} net_side_t;

typedef struct {
    arena_t *arena;
    LIST(knot_t) knots;
    LIST(net_side_t) sides;
    int stamp;
} net_t;

typedef struct {
    int corners[3];
    int object, material;
} facet_t;

// Welded triangles, joined in any way. No two objects share a point.
typedef struct {
    LIST(vec3) points;
    LIST(facet_t) facets;
} facets_t;

// Sheets that meet at an edge or a point are parted there. Borders and changes of material are marked as creases.
net_t net_of(arena_t *arena, const facets_t *facets);

// A copy without what is gone.
net_t net_copy(arena_t *arena, const net_t *net);

static inline int side_before(int side)
{
    return side % 3 == 0 ? side + 2 : side - 1;
}

static inline int side_twin(const net_t *net, int side)
{
    return net->sides.items[side].twin;
}

static inline int side_from(const net_t *net, int side)
{
    return net->sides.items[side].from;
}

static inline int side_to(const net_t *net, int side)
{
    return side_from(net, next_corner(side));
}

static inline knot_t *side_tail(const net_t *net, int side)
{
    return &net->knots.items[side_from(net, side)];
}

static inline knot_t *side_head(const net_t *net, int side)
{
    return &net->knots.items[side_to(net, side)];
}

static inline knot_t *side_apex(const net_t *net, int side)
{
    return side_tail(net, side_before(side));
}

static inline float side_length(const net_t *net, int side)
{
    return v3_distance(side_tail(net, side)->at, side_head(net, side)->at);
}

// Whether it is still there, and joins two real knots.
static inline bool side_is_real(const net_t *net, int side)
{
    return side_from(net, side) >= 0 && side_tail(net, side)->rank != RANK_GHOST &&
           side_head(net, side)->rank != RANK_GHOST;
}

// True of one side of each real edge.
static inline bool side_is_edge(const net_t *net, int side)
{
    return side < side_twin(net, side) && side_is_real(net, side);
}

static inline bool side_has_face(const net_t *net, int side)
{
    return side_is_real(net, side) && side_apex(net, side)->rank != RANK_GHOST;
}

// As long as twice the triangle's area.
static inline vec3 facing_of(vec3 a, vec3 b, vec3 c)
{
    return v3_cross(v3_sub(b, a), v3_sub(c, a));
}

static inline vec3 side_facing(const net_t *net, int side)
{
    return facing_of(side_tail(net, side)->at, side_head(net, side)->at, side_apex(net, side)->at);
}

// The next side that leaves the same knot, anticlockwise; or -1 if that is `first`.
static inline int side_around(const net_t *net, int side, int first)
{
    const int next = side_twin(net, side_before(side));
    return next == first ? -1 : next;
}

// NOLINTBEGIN(bugprone-macro-parentheses): `name` is declared
#define EACH_SIDE(name, net, knot)                                                                                     \
    for (int name = (net)->knots.items[knot].side; (name) >= 0;                                                        \
         (name) = side_around(net, name, (net)->knots.items[knot].side))
// NOLINTEND(bugprone-macro-parentheses)

int net_find_side(const net_t *net, int from, int to); // or -1
int net_valence(const net_t *net, int knot);
void net_set_crease(net_t *net, int side, unsigned crease);

// Returns the new knot, which lies this share of the way along the side.
int net_split(net_t *net, int side, float share);

// Whether the side's tail can be merged into its head with the topology and every crease kept. One corner merges into
// another only if `corners_merge`.
bool net_may_collapse(net_t *net, int side, bool corners_merge);
void net_collapse(net_t *net, int side);

bool net_may_flip(const net_t *net, int side);
void net_flip(net_t *net, int side);

// Each brings the knots up to date: their ranks from the creases; their normals and areas from the triangles.
void net_rank_knots(net_t *net);
void net_measure(net_t *net);
