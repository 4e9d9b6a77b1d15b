#include "surface/retopo/walk.h"

ground_t ground_of(arena_t *arena, soup_t soup)
{
    return (ground_t){soup, point_fans(arena, soup.corners, 3 * soup.triangle_count, soup.point_count)};
}

ground_t ground_of_net(arena_t *arena, const net_t *net)
{
    vec3 *points = NEW(arena, vec3, net->knots.count);
    int *corners = NEW(arena, int, net->sides.count), count = 0;
    for (int k = 0; k < net->knots.count; k++)
        points[k] = net->knots.items[k].at;
    for (int s = 0; s < net->sides.count; s++)
        if (side_has_face(net, s))
            corners[count++] = side_from(net, s);
    return ground_of(arena, (soup_t){points, corners, net->knots.count, count / 3});
}

int ground_triangle_at(const ground_t *ground, int point)
{
    return ground->fans.corners[ground->fans.starts[point]] / 3;
}

static bool has_point(const ground_t *ground, int triangle, int point)
{
    const int *corners = ground->soup.corners + 3 * triangle;
    return corners[0] == point || corners[1] == point || corners[2] == point;
}

// Only a triangle that shares the place reached can lead further down.
nearest_t ground_walk(const ground_t *ground, int triangle, vec3 goal)
{
    nearest_t best = nearest_on_triangle(&ground->soup, triangle, goal);
    for (int from = -1; best.triangle != from;) {
        from = best.triangle;
        int ends[3] = {0}, count = 0;
        for (int k = 0; k < 3; k++)
            if (best.shares[k] > 0)
                ends[count++] = ground->soup.corners[3 * from + k];
        for (int i = ground->fans.starts[ends[0]]; count < 3 && i < ground->fans.starts[ends[0] + 1]; i++) {
            const int other = ground->fans.corners[i] / 3;
            if (other == from || (count == 2 && !has_point(ground, other, ends[1])))
                continue;
            const nearest_t found = nearest_on_triangle(&ground->soup, other, goal);
            best = found.distance < best.distance ? found : best;
        }
    }
    return best;
}

vec3 ground_place(const ground_t *ground, nearest_t place)
{
    vec3 sum = v3(0, 0, 0);
    for (int k = 0; k < 3; k++)
        sum = v3_step(sum, ground->soup.points[ground->soup.corners[3 * place.triangle + k]], place.shares[k]);
    return sum;
}

vec3 crease_walk(const net_t *net, int *knot, unsigned creases, vec3 goal)
{
    vec3 best = net->knots.items[*knot].at;
    for (int from = -1; from != *knot;) {
        from = *knot;
        EACH_SIDE (s, net, from) {
            if (!(net->sides.items[s].crease & creases))
                continue;
            const vec3 found = segment_nearest(goal, side_tail(net, s)->at, side_head(net, s)->at);
            if (v3_distance_squared(found, goal) < v3_distance_squared(best, goal)) {
                best = found;
                *knot = side_to(net, s);
            }
        }
    }
    return best;
}
