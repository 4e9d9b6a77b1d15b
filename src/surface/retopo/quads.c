#include "surface/retopo/quads.h"

static unsigned creases_at(const net_t *net, int knot)
{
    unsigned creases = 0;
    EACH_SIDE (s, net, knot) {
        creases |= net->sides.items[s].crease;
    }
    return creases;
}

// Gives each edge that shows its middle, and each polygon its own. `points` has an entry for each side.
static void add_edge_points(arena_t *arena, quads_t *quads, const cage_t *cage, int *points)
{
    const net_t *net = &cage->net;
    for (int s = 0; s < net->sides.count; s++) {
        if (!side_is_edge(net, s) || cage->hidden[s])
            continue;
        const knot_t *a = side_tail(net, s), *b = side_head(net, s);
        const unsigned crease = net->sides.items[s].crease;
        const vec3 at = v3_lerp(a->at, b->at, 0.5f);
        points[s] = points[side_twin(net, s)] = quads->points.count;
        PUSH(arena, quads->points,
             {at, at, a->rank <= b->rank ? side_from(net, s) : side_to(net, s), a->object,
              crease ? RANK_CURVE : RANK_FREE, crease});
    }
}

static void divide_polygon(arena_t *arena, quads_t *quads, const cage_t *cage, int first, const int *edge_points,
                           bool *done)
{
    const net_t *net = &cage->net;
    const int middle = quads->points.count;
    vec3 sum = v3(0, 0, 0);
    float count = 0;
    for (int in = first; !done[in]; in = cage_next(cage, in)) {
        const int out = cage_next(cage, in);
        PUSH(arena, quads->quads,
             {{quads->owners[side_from(net, out)], edge_points[out], middle, edge_points[in]},
              {net->sides.items[out].crease, 0, 0, net->sides.items[in].crease}});
        sum = v3_add(sum, side_tail(net, in)->at);
        count++;
        done[in] = true;
    }
    const vec3 at = v3_scale(sum, 1 / count);
    PUSH(arena, quads->points, {at, at, side_from(net, first), .object = side_tail(net, first)->object});
}

quads_t quads_of(arena_t *arena, const cage_t *cage, const net_t *working)
{
    const net_t *net = &cage->net;
    quads_t quads = {.owners = NEW(arena, int, net->knots.count)};
    for (int k = 0; k < net->knots.count; k++) {
        const knot_t *knot = &net->knots.items[k];
        if (knot->side < 0 || knot->rank == RANK_GHOST)
            continue;
        quads.owners[k] = quads.points.count;
        const vec3 at = knot->rank == RANK_CORNER ? working->knots.items[k].at : knot->at;
        PUSH(arena, quads.points, {at, at, k, knot->object, knot->rank, creases_at(net, k)});
    }
    for (int k = 0; k < net->knots.count; k++)
        quads.owners[k] = quads.owners[cage->owners[k]];
    arena_t *scratch = arena_open(arena);
    int *edge_points = NEW(scratch, int, net->sides.count);
    bool *done = NEW(scratch, bool, net->sides.count);
    add_edge_points(arena, &quads, cage, edge_points);
    for (int s = 0; s < net->sides.count; s++)
        if (!done[s] && cage_shows(cage, s))
            divide_polygon(arena, &quads, cage, s, edge_points, done);
    arena_close(scratch);
    return quads;
}

void quads_mirror(arena_t *arena, quads_t *quads, const mirror_t *mirror)
{
    int *images = NEW(arena, int, quads->points.count);
    for (int p = 0, count = quads->points.count; p < count; p++) {
        quad_point_t point = quads->points.items[p];
        images[p] = p;
        if (!mirror->halved[point.object] || (point.creases & CREASE_MIRROR))
            continue;
        point.at = mirror_image(mirror, point.at);
        point.foot = mirror_image(mirror, point.foot);
        images[p] = quads->points.count;
        PUSH(arena, quads->points, point);
    }
    for (int q = 0, count = quads->quads.count; q < count; q++) {
        const quad_face_t quad = quads->quads.items[q];
        quad_face_t image;
        for (int k = 0; k < 4; k++) {
            image.points[k] = images[quad.points[(4 - k) % 4]];
            image.creases[k] = quad.creases[3 - k];
        }
        if (mirror->halved[quads->points.items[quad.points[0]].object])
            PUSH(arena, quads->quads, image);
    }
}
