#include "surface/retopo/spans.h"

static const float WIDEST_ARC = 2.0f;  // radians of a thin part's girth that one edge of the cage tends to
static const float LEAST_SPAN = 0.35f; // that curvature alone asks for
static const float GRADE = 0.3f;       // how much longer an edge may be than one a unit of length away
enum { NORMAL_ROUNDS = 2, BEND_ROUNDS = 5, GRADE_ROUNDS = 6 };

void net_smooth_normals(net_t *net, int rounds)
{
    arena_t *scratch = arena_open(net->arena);
    vec3 *sums = NEW(scratch, vec3, net->knots.count);
    knot_t *knots = net->knots.items;
    for (int round = 0; round < rounds; round++) {
        for (int k = 0; k < net->knots.count; k++)
            sums[k] = v3_scale(knots[k].normal, knots[k].area);
        for (int s = 0; s < net->sides.count; s++) {
            const knot_t *other = side_head(net, s);
            if (!(side_tail(net, s)->rank != RANK_FREE && !net->sides.items[s].crease))
                sums[side_from(net, s)] = v3_step(sums[side_from(net, s)], other->normal, other->area);
        }
        for (int k = 0; k < net->knots.count; k++)
            knots[k].normal = v3_length(sums[k]) > 0 ? v3_unit(sums[k]) : knots[k].normal;
    }
    arena_close(scratch);
}

static bool is_on_sharp_edge(const net_t *net, int knot)
{
    EACH_SIDE (s, net, knot) {
        if (net->sides.items[s].crease & CREASE_SHARP)
            return true;
    }
    return false;
}

// About the greater curvature. A sharp edge has none, since edges of the cage lie along it.
static float bend_at(const net_t *net, int knot)
{
    const knot_t *own = &net->knots.items[knot];
    float turns = 0, lengths = 0;
    EACH_SIDE (s, net, knot) {
        const knot_t *other = side_head(net, s);
        if (other->rank == RANK_GHOST || (other->rank != RANK_FREE && is_on_sharp_edge(net, side_to(net, s))))
            continue;
        turns += v3_distance_squared(own->normal, other->normal);
        lengths += v3_distance_squared(own->at, other->at);
    }
    return lengths > 0 && !is_on_sharp_edge(net, knot) ? sqrtf(2 * turns / lengths) : 0;
}

static void blur(const net_t *net, float *values)
{
    for (int k = 0; k < net->knots.count; k++) {
        float area = net->knots.items[k].area, sum = values[k] * area;
        EACH_SIDE (s, net, k) {
            sum += values[side_to(net, s)] * side_head(net, s)->area;
            area += side_head(net, s)->area;
        }
        values[k] = area > 0 ? sum / area : 0;
    }
}

static float span_in_zones(const guides_t *guides, vec3 point)
{
    float span = 1;
    for (int z = 0; z < guides->zones.count; z++) {
        const zone_t *zone = &guides->zones.items[z];
        if (zone->span < span && v3_distance(point, segment_nearest(point, zone->from, zone->to)) < zone->radius)
            span = zone->span;
    }
    return span;
}

void net_grade_spans(net_t *net, float length)
{
    for (int round = 0; round < GRADE_ROUNDS; round++)
        for (int i = 0; i < net->sides.count; i++) {
            const int s = round % 2 ? i : net->sides.count - 1 - i;
            if (side_head(net, s)->span < side_tail(net, s)->span && side_is_real(net, s))
                side_tail(net, s)->span =
                    lesser(side_tail(net, s)->span, side_head(net, s)->span + GRADE * side_length(net, s) / length);
        }
}

void net_set_spans(net_t *net, const guides_t *guides, float length)
{
    arena_t *scratch = arena_open(net->arena);
    float *bends = NEW(scratch, float, net->knots.count);
    net_smooth_normals(net, NORMAL_ROUNDS);
    for (int k = 0; k < net->knots.count; k++)
        bends[k] = bend_at(net, k);
    for (int round = 0; round < BEND_ROUNDS; round++)
        blur(net, bends);
    for (int k = 0; k < net->knots.count; k++) {
        knot_t *knot = &net->knots.items[k];
        const float wanted = span_in_zones(guides, knot->at);
        const float span = 1 / hypotf(1 / wanted, bends[k] * length / WIDEST_ARC);
        knot->span = greater(span, LEAST_SPAN * wanted);
    }
    arena_close(scratch);
    net_grade_spans(net, length);
}
