#include "surface/retopo/net.h"

static const float STRAIGHT = 0.75f; // the cosine of the turn beyond which a crease has a corner
enum { FIRM_CREASES = CREASE_BORDER | CREASE_MIRROR | CREASE_RING, SMOOTH_CREASES = CREASE_MIRROR | CREASE_RING };

int net_find_side(const net_t *net, int from, int to)
{
    EACH_SIDE (s, net, from) {
        if (side_to(net, s) == to)
            return s;
    }
    return -1;
}

int net_valence(const net_t *net, int knot)
{
    int count = 0;
    EACH_SIDE (s, net, knot) {
        count++;
    }
    return count;
}

void net_set_crease(net_t *net, int side, unsigned crease)
{
    net->sides.items[side].crease = net->sides.items[side_twin(net, side)].crease = crease;
}

static void join(net_t *net, int a, int b, unsigned crease)
{
    net->sides.items[a].twin = b;
    net->sides.items[b].twin = a;
    net_set_crease(net, a, crease);
}

// Gives the side's place, against its twin, to another.
static void hand_over(net_t *net, int side, int heir)
{
    join(net, heir, side_twin(net, side), net->sides.items[side].crease);
}

// The side now ends at `middle`. Returns the side of a new triangle that goes on from there.
static int split_triangle(net_t *net, int side, int middle)
{
    const int next = next_corner(side), added = net->sides.count, head = side_to(net, side);
    PUSH(net->arena, net->sides, {.from = middle});
    PUSH(net->arena, net->sides, {.from = head});
    PUSH(net->arena, net->sides, {.from = side_from(net, side_before(side))});
    hand_over(net, next, added + 1);
    join(net, next, added + 2, 0);
    net->sides.items[next].from = middle;
    net->knots.items[head].side = added + 1;
    return added;
}

int net_split(net_t *net, int side, float share)
{
    const knot_t a = *side_tail(net, side), b = *side_head(net, side);
    const int twin = side_twin(net, side), middle = net->knots.count;
    const unsigned crease = net->sides.items[side].crease;
    PUSH(net->arena, net->knots,
         {v3_lerp(a.at, b.at, share), v3_unit(v3_lerp(a.normal, b.normal, share)), .span = lerp(a.span, b.span, share),
          .object = a.object, .rank = crease ? RANK_CURVE : RANK_FREE});
    const int onward = split_triangle(net, side, middle), back = split_triangle(net, twin, middle);
    join(net, side, back, crease);
    join(net, twin, onward, crease);
    net->knots.items[middle].side = onward;
    return middle;
}

static bool pinches_creases(const net_t *net, int side)
{
    return (net->sides.items[next_corner(side)].crease & FIRM_CREASES) &&
           (net->sides.items[side_before(side)].crease & FIRM_CREASES);
}

bool net_may_collapse(net_t *net, int side, bool corners_merge)
{
    const rank_t rank = side_tail(net, side)->rank;
    if (rank != RANK_FREE && !net->sides.items[side].crease)
        return false;
    if (rank == RANK_CORNER && !(corners_merge && side_head(net, side)->rank == RANK_CORNER))
        return false;
    if (pinches_creases(net, side) || pinches_creases(net, side_twin(net, side)))
        return false;
    // The link condition (Dey et al. 1999): the ends share only the two knots beside the edge, and are no
    // tetrahedron's.
    int shared = 0, valences = 0;
    net->stamp++;
    EACH_SIDE (s, net, side_from(net, side)) {
        side_head(net, s)->stamp = net->stamp;
        valences++;
    }
    EACH_SIDE (s, net, side_to(net, side)) {
        shared += side_head(net, s)->stamp == net->stamp;
        valences++;
    }
    return shared == 2 && valences > 6;
}

static void close_triangle(net_t *net, int side)
{
    const int a = side_twin(net, next_corner(side)), b = side_twin(net, side_before(side));
    join(net, a, b, net->sides.items[a].crease | net->sides.items[b].crease);
    side_tail(net, a)->side = a;
    side_tail(net, b)->side = b;
    for (int k = 0; k < 3; k++)
        net->sides.items[side - side % 3 + k].from = -1;
}

void net_collapse(net_t *net, int side)
{
    const int gone = side_from(net, side), kept = side_to(net, side), twin = side_twin(net, side);
    EACH_SIDE (s, net, gone) {
        net->sides.items[s].from = kept;
    }
    net->knots.items[gone].side = -1;
    close_triangle(net, side);
    close_triangle(net, twin);
}

bool net_may_flip(const net_t *net, int side)
{
    const int left = side_from(net, side_before(side)), right = side_from(net, side_before(side_twin(net, side)));
    return !net->sides.items[side].crease && left != right && net_find_side(net, left, right) < 0;
}

void net_flip(net_t *net, int side)
{
    const int twin = side_twin(net, side);
    const int rim[4] = {next_corner(side), side_before(side), next_corner(twin), side_before(twin)};
    net_side_t old[4];
    for (int k = 0; k < 4; k++)
        old[k] = net->sides.items[rim[k]];
    for (int k = 0; k < 4; k++) {
        const net_side_t moved = old[(k + 1) % 4];
        net->sides.items[rim[k]].from = moved.from;
        join(net, rim[k], moved.twin, moved.crease);
        net->knots.items[moved.from].side = rim[k];
    }
    net->sides.items[side].from = old[3].from;
    net->sides.items[twin].from = old[1].from;
}

static rank_t rank_of(const net_t *net, int knot)
{
    int creases[2], count = 0;
    EACH_SIDE (s, net, knot) {
        if (net->sides.items[s].crease)
            creases[count++ % 2] = s;
    }
    if (count != 2)
        return count ? RANK_CORNER : RANK_FREE;
    const unsigned one = net->sides.items[creases[0]].crease, other = net->sides.items[creases[1]].crease;
    const vec3 at = net->knots.items[knot].at;
    const float onward =
        v3_dot(v3_toward(side_head(net, creases[0])->at, at), v3_toward(at, side_head(net, creases[1])->at));
    return (one & SMOOTH_CREASES) == (other & SMOOTH_CREASES) && ((one & SMOOTH_CREASES) || onward > STRAIGHT)
               ? RANK_CURVE
               : RANK_CORNER;
}

void net_rank_knots(net_t *net)
{
    for (int k = 0; k < net->knots.count; k++)
        if (net->knots.items[k].rank != RANK_GHOST)
            net->knots.items[k].rank = rank_of(net, k);
}

void net_measure(net_t *net)
{
    knot_t *knots = net->knots.items;
    for (int k = 0; k < net->knots.count; k++) {
        knots[k].normal = v3(0, 0, 0);
        knots[k].area = 0;
    }
    for (int s = 0; s < net->sides.count; s += 3) {
        if (!side_has_face(net, s))
            continue;
        const vec3 facing = side_facing(net, s);
        for (int k = 0; k < 3; k++) {
            knot_t *knot = side_tail(net, s + k);
            knot->normal = v3_add(knot->normal, facing);
            knot->area += v3_length(facing) / 6;
        }
    }
    for (int k = 0; k < net->knots.count; k++)
        knots[k].normal = v3_length(knots[k].normal) > 0 ? v3_unit(knots[k].normal) : v3(0, 1, 0);
}

net_t net_copy(arena_t *arena, const net_t *net)
{
    net_t copy = {.arena = arena, .stamp = net->stamp};
    arena_t *scratch = arena_open(arena);
    int *knots = NEW(scratch, int, net->knots.count), *sides = NEW(scratch, int, net->sides.count);
    for (int s = 0, count = 0; s < net->sides.count; s++)
        sides[s] = side_from(net, s) >= 0 ? count++ : -1;
    for (int k = 0; k < net->knots.count; k++) {
        knot_t knot = net->knots.items[k];
        if (knot.side < 0)
            continue;
        knots[k] = copy.knots.count;
        knot.side = sides[knot.side];
        PUSH(arena, copy.knots, knot);
    }
    for (int s = 0; s < net->sides.count; s++)
        if (sides[s] >= 0)
            PUSH(arena, copy.sides, {knots[side_from(net, s)], sides[side_twin(net, s)], net->sides.items[s].crease});
    arena_close(scratch);
    return copy;
}
