// After Botsch and Kobbelt, "A remeshing approach to multiresolution modeling" (2004), but no knot is ever moved.
#include "surface/retopo/even.h"

#include "geom/sets.h"

static const float SHARP = 0.74f;                   // the cosine between two faces' normals
static const float SHORTEST = 0.7f, LONGEST = 1.5f; // edges, in wanted lengths
static const float SPECK = 0.08f, SMALL = 0.3f;     // likewise: edges that go whatever the shape, and if nothing folds
static const float LEAST_KEPT_FACING = 0.8f;        // cosine of the turn that a collapse may give a triangle
static const float FLAT = 0.9f;                     // cosine between two triangles whose edge may be flipped
enum { MOST_PASSES = 12, SETTLED = 50 };            // a pass that takes under one knot in so many is the last

static bool is_sharp(const net_t *net, int side)
{
    const vec3 left = v3_unit(side_facing(net, side)), right = v3_unit(side_facing(net, side_twin(net, side)));
    return v3_length(left) > 0 && v3_length(right) > 0 && v3_dot(left, right) < SHARP;
}

void net_mark_sharp(net_t *net, float shortest)
{
    arena_t *scratch = arena_open(net->arena);
    int *lines = sets_create(scratch, net->knots.count);
    float *lengths = NEW(scratch, float, net->knots.count);
    LIST(int) sharp = {0};
    for (int s = 0; s < net->sides.count; s++)
        if (side_is_edge(net, s) && !(net->sides.items[s].crease & (CREASE_BORDER | CREASE_MIRROR)) &&
            is_sharp(net, s)) {
            PUSH(scratch, sharp, s);
            sets_join(lines, side_from(net, s), side_to(net, s));
        }
    for (int i = 0; i < sharp.count; i++)
        lengths[sets_find(lines, side_from(net, sharp.items[i]))] += side_length(net, sharp.items[i]);
    for (int i = 0; i < sharp.count; i++)
        if (lengths[sets_find(lines, side_from(net, sharp.items[i]))] >= shortest)
            net_set_crease(net, sharp.items[i], CREASE_SHARP);
    arena_close(scratch);
}

static float stretch_of(const net_t *net, int side)
{
    return 2 * side_length(net, side) / (side_tail(net, side)->span + side_head(net, side)->span);
}

// The longest edges go first, or slivers would breed.
void net_refine(net_t *net, float longest)
{
    for (;;) {
        float most = 0;
        for (int s = 0; s < net->sides.count; s++)
            most = side_is_edge(net, s) ? greater(most, stretch_of(net, s)) : most;
        if (most <= longest)
            return;
        checkpoint(arena_context(net->arena), "Preparing the surface", 0.1);
        const float limit = greater(longest, 0.7f * most);
        for (int s = 0; s < net->sides.count; s++)
            if (side_is_edge(net, s) && stretch_of(net, s) > limit)
                net_split(net, s, 0.5f);
    }
}

static bool keeps_shape(const net_t *net, int side, float length)
{
    const float share = side_length(net, side) / length, least = share < SMALL ? 0.2f : LEAST_KEPT_FACING;
    const knot_t *kept = side_head(net, side);
    EACH_SIDE (s, net, side_from(net, side)) {
        const knot_t *a = side_head(net, s), *b = side_apex(net, s);
        if (a->rank != RANK_GHOST && v3_distance_squared(a->at, kept->at) > square(LONGEST * length))
            return false;
        if (share < SPECK || a == kept || b == kept || !side_has_face(net, s))
            continue;
        const vec3 was = side_facing(net, s), now = facing_of(kept->at, a->at, b->at);
        if (v3_dot(was, now) < least * sqrtf(v3_dot(was, was) * v3_dot(now, now)))
            return false;
    }
    return true;
}

// A knot takes in one other at most, so that the mesh thins out evenly.
static int collapse_short(net_t *net, float length, float shortest)
{
    arena_t *scratch = arena_open(net->arena);
    bool *grown = NEW(scratch, bool, net->knots.count);
    int count = 0;
    for (int k = 0; k < net->knots.count; k++) {
        if (grown[k] || net->knots.items[k].rank == RANK_GHOST)
            continue;
        int best = -1;
        float least = shortest;
        EACH_SIDE (s, net, k) {
            const float own = side_is_real(net, s) ? side_length(net, s) : INFINITY;
            if (own < least && keeps_shape(net, s, length) && net_may_collapse(net, s, own < SMALL * length)) {
                best = s;
                least = own;
            }
        }
        if (best < 0)
            continue;
        grown[side_to(net, best)] = true;
        net_collapse(net, best);
        count++;
    }
    arena_close(scratch);
    return count;
}

static float apex_cosine(const net_t *net, int side)
{
    const vec3 apex = side_apex(net, side)->at;
    return v3_dot(v3_toward(apex, side_tail(net, side)->at), v3_toward(apex, side_head(net, side)->at));
}

static void flip_to_delaunay(net_t *net)
{
    for (int s = 0; s < net->sides.count; s++) {
        if (!side_is_edge(net, s) || net->sides.items[s].crease)
            continue;
        const int twin = side_twin(net, s);
        if (apex_cosine(net, s) + apex_cosine(net, twin) > -0.1f)
            continue;
        const vec3 left = side_apex(net, s)->at, right = side_apex(net, twin)->at;
        const vec3 was = v3_unit(v3_add(side_facing(net, s), side_facing(net, twin)));
        if (v3_dot(was, v3_unit(facing_of(side_tail(net, s)->at, right, left))) > FLAT &&
            v3_dot(was, v3_unit(facing_of(side_head(net, s)->at, left, right))) > FLAT && net_may_flip(net, s))
            net_flip(net, s);
    }
}

net_t net_even(arena_t *arena, net_t *net, float length)
{
    net_refine(net, LONGEST * length);
    int left = net->knots.count;
    for (int pass = 0; pass < MOST_PASSES; pass++) {
        checkpoint(arena_context(arena), "Preparing the surface", 0.1 + 0.1 * pass / MOST_PASSES);
        net_rank_knots(net);
        const int taken = collapse_short(net, length, SHORTEST * length);
        left -= taken;
        if (2 * left < net->knots.count)
            *net = net_copy(net->arena, net);
        flip_to_delaunay(net);
        if (taken * SETTLED < left)
            break;
    }
    net_t even = net_copy(arena, net);
    net_rank_knots(&even);
    net_measure(&even);
    return even;
}
