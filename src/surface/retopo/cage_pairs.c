// Joins the cage's triangles into polygons. A knot without four edges and a polygon without four sides each leave one
// irregular vertex in the result, so both are kept few.
#include "surface/retopo/cage.h"

#include <stdlib.h>

static const float WIDEST_CORNER = 2.85f; // radians, in a quad
static const float ASKEW_COST = 1.5f;     // of an edge that runs diagonally to the lattice, in irregular vertices
static const float FLAT_COST = 3;         // of a corner wider than the widest
static const float SHRINKING_COST = 1;    // of collapsing an edge of the usual length
enum { LARGEST_POLYGON = 6, IMPROVING_ROUNDS = 8 };

typedef struct {
    cage_t *cage;
    const lattice_site_t *sites;
    float length;
    int *valences; // of edges that show, the ghost's among them
} pairing_t;

typedef struct {
    float askew;
    int side;
} diagonal_t;

// 0 along the lattice, 1 across its squares.
static float askew(const pairing_t *pairing, int side)
{
    const net_t *net = &pairing->cage->net;
    const vec3 along = v3_sub(side_head(net, side)->at, side_tail(net, side)->at);
    float sum = 0;
    for (int end = 0; end < 2; end++) {
        const int knot = end ? side_to(net, side) : side_from(net, side);
        const vec3 way = pairing->sites[knot].way;
        const float u = v3_dot(along, way), v = v3_dot(along, v3_cross(net->knots.items[knot].normal, way));
        sum += fabsf(u * v) / (square(u) + square(v) + 1e-20f);
    }
    return sum;
}

static void set_hidden(const pairing_t *pairing, int side, bool hidden)
{
    const net_t *net = &pairing->cage->net;
    pairing->cage->hidden[side] = pairing->cage->hidden[side_twin(net, side)] = hidden;
    pairing->valences[side_from(net, side)] += hidden ? -1 : 1;
    pairing->valences[side_to(net, side)] += hidden ? -1 : 1;
}

// Lists the sides of the polygon that has this side's triangle.
static int outline_of(const cage_t *cage, int side, int *outline)
{
    while (cage->hidden[side])
        side = next_corner(side_twin(&cage->net, side));
    int count = 0, s = side;
    do {
        outline[count++] = s;
        s = cage_next(cage, s);
    } while (s != side);
    return count;
}

static bool is_wide(const net_t *net, int in, int out)
{
    const knot_t *knot = side_tail(net, out);
    const vec3 back = v3_toward(knot->at, side_tail(net, in)->at), on = v3_toward(knot->at, side_head(net, out)->at);
    const float cosine = v3_dot(back, on);
    if (knot->rank == RANK_CURVE && net->sides.items[in].crease && net->sides.items[out].crease)
        return true;
    return cosine < cosf(WIDEST_CORNER) || (cosine < 0 && v3_dot(v3_cross(on, back), knot->normal) < 0);
}

static float polygon_cost(const cage_t *cage, int side)
{
    int outline[LARGEST_POLYGON];
    const int count = outline_of(cage, side, outline);
    float cost = square((float)count - 4);
    for (int i = 0; i < count; i++)
        cost += FLAT_COST * (float)is_wide(&cage->net, outline[i], outline[(i + 1) % count]);
    return cost;
}

static float knots_cost(const pairing_t *pairing, int side)
{
    const net_t *net = &pairing->cage->net;
    float cost = 0;
    for (int end = 0; end < 2; end++) {
        const int knot = end ? side_to(net, side) : side_from(net, side);
        cost += net->knots.items[knot].rank == RANK_CORNER ? 0 : square((float)pairing->valences[knot] - 4);
    }
    return cost;
}

// Whether hiding the side leaves a small polygon with no knot twice, and its ends three edges each.
static bool may_hide(const pairing_t *pairing, int side, int largest)
{
    const net_t *net = &pairing->cage->net;
    if (pairing->cage->hidden[side] || net->sides.items[side].crease || pairing->valences[side_from(net, side)] <= 3 ||
        pairing->valences[side_to(net, side)] <= 3)
        return false;
    int left[LARGEST_POLYGON], right[LARGEST_POLYGON], shared = 0;
    const int a = outline_of(pairing->cage, side, left), b = outline_of(pairing->cage, side_twin(net, side), right);
    for (int i = 0; i < a * b; i++)
        shared += side_from(net, left[i / b]) == side_from(net, right[i % b]);
    return a + b - 2 <= largest && shared == 2;
}

static float edge_cost(const pairing_t *pairing, int side)
{
    const cage_t *cage = pairing->cage;
    const float cost = knots_cost(pairing, side) + polygon_cost(cage, side);
    return cage->hidden[side]
               ? cost
               : cost + polygon_cost(cage, side_twin(&cage->net, side)) + ASKEW_COST * askew(pairing, side);
}

// Returns what it adds to the cost.
static float toggle(const pairing_t *pairing, int side)
{
    const float before = edge_cost(pairing, side);
    set_hidden(pairing, side, !pairing->cage->hidden[side]);
    return edge_cost(pairing, side) - before;
}

// Shows a hidden edge of the polygon in place of the one that was just hidden, if that more than pays the `debt`.
static bool part_again(const pairing_t *pairing, int hidden, float debt)
{
    cage_t *cage = pairing->cage;
    int outline[LARGEST_POLYGON];
    const int count = outline_of(cage, hidden, outline);
    for (int i = 0; i < count; i++)
        for (int s = next_corner(outline[i]); cage->hidden[s]; s = next_corner(side_twin(&cage->net, s))) {
            if (s == hidden || side_twin(&cage->net, s) == hidden)
                continue;
            if (debt + toggle(pairing, s) < -1e-3f)
                return true;
            set_hidden(pairing, s, true);
        }
    return false;
}

static void improve(const pairing_t *pairing, int side)
{
    if (pairing->cage->hidden[side]) {
        if (toggle(pairing, side) > -1e-3f)
            set_hidden(pairing, side, true);
    } else if (may_hide(pairing, side, LARGEST_POLYGON)) {
        const float debt = toggle(pairing, side);
        if (debt > -1e-3f && !part_again(pairing, side, debt))
            set_hidden(pairing, side, false);
    }
}

// Turns the diagonal inside a quad, so that `improve` can part the polygons round it in other ways.
static void turn_diagonal(const pairing_t *pairing, int side)
{
    cage_t *cage = pairing->cage;
    const int twin = side_twin(&cage->net, side);
    const int rim[4] = {next_corner(side), side_before(side), next_corner(twin), side_before(twin)};
    bool is_quad = cage->hidden[side];
    for (int k = 0; k < 4; k++)
        is_quad = is_quad && !cage->hidden[rim[k]];
    if (is_quad && net_may_flip(&cage->net, side))
        net_flip(&cage->net, side);
}

static float valence_cost(const knot_t *knot, int valence)
{
    if (valence < 3)
        return INFINITY;
    return knot->rank == RANK_CORNER ? 0 : square((float)valence - 4);
}

// What collapsing an edge would add to the cost on one side of it. `merged` is the valence that its ends would have.
static float shrinking_cost(const pairing_t *pairing, int side, int *merged)
{
    const cage_t *cage = pairing->cage;
    if (!side_has_face(&cage->net, side))
        return 0;
    int outline[LARGEST_POLYGON];
    const int count = outline_of(cage, side, outline),
              valence = pairing->valences[side_from(&cage->net, side_before(side))];
    const knot_t *apex = side_apex(&cage->net, side);
    if (cage->hidden[side] && count != 4)
        return INFINITY;
    if (!cage->hidden[side] && count > 3)
        return square((float)count - 5) - square((float)count - 4);
    --*merged;
    return valence_cost(apex, valence - 1) - valence_cost(apex, valence) - square((float)count - 4);
}

// Collapses a short edge, or the diagonal of a quad, where that leaves less that is irregular.
static void try_shrinking(const pairing_t *pairing, int side)
{
    cage_t *cage = pairing->cage;
    net_t *net = &cage->net;
    side = side_tail(net, side)->rank > side_head(net, side)->rank ? side_twin(net, side) : side;
    const int twin = side_twin(net, side), gone = side_from(net, side), kept = side_to(net, side);
    const knot_t a = *side_tail(net, side), b = *side_head(net, side);
    int merged = pairing->valences[gone] + pairing->valences[kept] - (cage->hidden[side] ? 0 : 2);
    merged -= !side_has_face(net, side) || !side_has_face(net, twin);
    float cost = shrinking_cost(pairing, side, &merged) + shrinking_cost(pairing, twin, &merged);
    cost += valence_cost(&b, merged) - valence_cost(&a, pairing->valences[gone]) -
            valence_cost(&b, pairing->valences[kept]);
    const float length = side_length(net, side) / (pairing->length * (a.span + b.span) / 2);
    cost += SHRINKING_COST * square(length) * (3 - v3_dot(a.normal, b.normal)) / 2;
    if (!(cost < 0) || !net_may_collapse(net, side, false))
        return;
    const int sides[2] = {side, twin};
    for (int k = 0; k < 2; k++) {
        const int one = side_twin(net, next_corner(sides[k])), other = side_twin(net, side_before(sides[k]));
        pairing->valences[side_from(net, one)] -= !cage->hidden[one] && !cage->hidden[other];
        cage->hidden[one] = cage->hidden[other] = cage->hidden[one] && cage->hidden[other];
    }
    pairing->valences[kept] = merged;
    net->knots.items[kept].at = a.rank == b.rank ? v3_lerp(a.at, b.at, 0.5f) : b.at;
    cage->owners[gone] = kept;
    net_collapse(net, side);
}

static bool is_troubled(const pairing_t *pairing, int side)
{
    int outline[LARGEST_POLYGON];
    return pairing->valences[side_from(&pairing->cage->net, side)] != 4 ||
           outline_of(pairing->cage, side, outline) != 4;
}

static void improve_all(const pairing_t *pairing)
{
    const net_t *net = &pairing->cage->net;
    for (int s = 0; s < net->sides.count; s++) {
        if (!side_is_edge(net, s))
            continue;
        const int twin = side_twin(net, s);
        if (!side_has_face(net, s) || !side_has_face(net, twin) || is_troubled(pairing, s) ||
            is_troubled(pairing, twin)) {
            improve(pairing, s);
            try_shrinking(pairing, s);
        }
    }
}

static void turn_diagonals(const pairing_t *pairing, unsigned round)
{
    const net_t *net = &pairing->cage->net;
    for (int s = 0; s < net->sides.count; s++)
        if (side_is_edge(net, s) && ((unsigned)s + round) * 0x9E3779B1U * (2 * round + 1) >> 31U)
            turn_diagonal(pairing, s);
}

static int compare_diagonals(const void *first, const void *second)
{
    const diagonal_t *a = first, *b = second;
    if (a->askew != b->askew)
        return a->askew > b->askew ? -1 : 1;
    return a->side - b->side;
}

void cage_hide_diagonals(arena_t *arena, cage_t *cage, const lattice_site_t *sites, float length)
{
    const net_t *net = &cage->net;
    cage->hidden = NEW(arena, bool, net->sides.count);
    arena_t *scratch = arena_open(arena);
    const pairing_t pairing = {cage, sites, length, NEW(scratch, int, net->knots.count)};
    LIST(diagonal_t) diagonals = {0};
    for (int k = 0; k < net->knots.count; k++)
        pairing.valences[k] = net_valence(net, k);
    for (int s = 0; s < net->sides.count; s++)
        if (side_is_edge(net, s) && !net->sides.items[s].crease)
            PUSH(scratch, diagonals, {askew(&pairing, s), s});
    if (diagonals.count)
        qsort(diagonals.items, (size_t)diagonals.count, sizeof(diagonal_t), compare_diagonals);
    for (int i = 0; i < diagonals.count; i++) {
        const int side = diagonals.items[i].side;
        if (may_hide(&pairing, side, 4) && toggle(&pairing, side) > 0)
            set_hidden(&pairing, side, false);
    }
    for (unsigned round = 0; round < IMPROVING_ROUNDS; round++) {
        improve_all(&pairing);
        turn_diagonals(&pairing, round);
    }
    arena_close(scratch);
}
