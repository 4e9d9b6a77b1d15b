#include "surface/retopo/rings.h"

#include "math/basis.h"

static const float OFF_CENTRE = 0.68f;                // how far a loop's middle may lie from the axis, in its own radii
static const float LEAST_GIRTH = 2.5f;                // of a loop that is not vital, in edges
static const float LEAST_ROOM = 0.4f;                 // likewise, of the stretch in which it may lie
static const float END_MARGIN = 0.02f;                // of an edge, which no cut enters
enum { STATIONS = 8, MOST_LOOPS = 3, CROWDINGS = 3 }; // stations are the places tried to each side of the centre

typedef struct {
    int from, to; // knots below and above the level
    float share;
    vec3 at;
} crossing_t;

typedef struct {
    arena_t *arena;
    net_t *net;
    const ring_t *ring;
    float level; // along the axis
    float edge;  // the cage's, here
    LIST(int) near;
    LIST(crossing_t) path;
    bool closed; // else it runs from the mirror plane back to it
} cutting_t;

static bool is_oval(const ring_t *ring)
{
    return v3_length(ring->across) > 0;
}

static float height_of(const cutting_t *cutting, vec3 point)
{
    const ring_t *ring = cutting->ring;
    const vec3 offset = v3_sub(point, ring->centre);
    if (!is_oval(ring))
        return v3_dot(offset, ring->axis) - cutting->level;
    return hypotf(v3_dot(offset, ring->across) / v3_dot(ring->across, ring->across),
                  v3_dot(offset, ring->above) / v3_dot(ring->above, ring->above)) -
           1;
}

static bool rises(const cutting_t *cutting, int side)
{
    return height_of(cutting, side_tail(cutting->net, side)->at) < 0 &&
           height_of(cutting, side_head(cutting->net, side)->at) >= 0;
}

static bool is_within(const ring_t *ring, vec3 point, float margin)
{
    const vec3 offset = v3_sub(point, ring->centre);
    const float along = v3_dot(offset, ring->axis);
    return along > ring->low - margin && along < ring->high + margin &&
           v3_dot(offset, offset) - square(along) < square(ring->reach + margin);
}

// Follows the level from a rising side. False if it strays, or meets a border or another loop.
static bool trace(cutting_t *cutting, int first)
{
    const net_t *net = cutting->net;
    cutting->path.count = 0;
    for (int side = first;;) {
        knot_t *low = side_tail(net, side);
        const vec3 high = side_head(net, side)->at;
        const float below = height_of(cutting, low->at);
        const float share = clamp(below / (below - height_of(cutting, high)), END_MARGIN, 1 - END_MARGIN);
        const vec3 at = v3_lerp(low->at, high, share);
        PUSH(cutting->arena, cutting->path, {side_from(net, side), side_to(net, side), share, at});
        low->stamp = net->stamp;
        if ((net->sides.items[side].crease & CREASE_RING) || !is_within(cutting->ring, at, 0))
            return false;
        if (!side_has_face(net, side)) {
            cutting->closed = false;
            return net->sides.items[side].crease & net->sides.items[first].crease & CREASE_MIRROR;
        }
        side = side_twin(net, height_of(cutting, side_apex(net, side)->at) < 0 ? next_corner(side) : side_before(side));
        if (side == first)
            return cutting->closed = true;
    }
}

// Whether the path goes once round the axis, or half round it, and round little else.
static bool rings_axis(const cutting_t *cutting)
{
    const ring_t *ring = cutting->ring;
    const basis_t basis = basis_facing(ring->axis, v3_perpendicular(ring->axis), ring->centre);
    vec3 sum = v3(0, 0, 0);
    float length = 0, angle = 0;
    for (int i = 0; i < cutting->path.count - !cutting->closed; i++) {
        const vec3 a = point_into(&basis, cutting->path.items[i].at);
        const vec3 b = point_into(&basis, cutting->path.items[(i + 1) % cutting->path.count].at);
        sum = v3_step(sum, v3_lerp(a, b, 0.5f), v3_distance(a, b));
        length += v3_distance(a, b);
        angle += atan2f(a.z * b.x - a.x * b.z, a.x * b.x + a.z * b.z);
    }
    if (!cutting->closed)
        return fabsf(fabsf(angle) - PI) < PI / 4 && (ring->vital || 2 * length > LEAST_GIRTH * cutting->edge);
    const bool centred = hypotf(sum.x, sum.z) < OFF_CENTRE * square(length) / (2 * PI);
    return centred && (ring->vital || (fabsf(angle) > PI && length > LEAST_GIRTH * cutting->edge));
}

static void cut_path(const cutting_t *cutting)
{
    net_t *net = cutting->net;
    const int first = net->knots.count, count = cutting->path.count;
    for (const crossing_t *crossing = cutting->path.items; crossing < cutting->path.items + count; crossing++)
        net_split(net, net_find_side(net, crossing->from, crossing->to), crossing->share);
    for (int i = 0; i < count - !cutting->closed; i++)
        net_set_crease(net, net_find_side(net, first + i, first + (i + 1) % count), CREASE_RING);
}

// A side from which a path may be traced, or -1. A path that ends on the mirror plane must start on it.
static int start_at(const cutting_t *cutting, int knot, bool on_mirror)
{
    const net_t *net = cutting->net;
    if (net->knots.items[knot].stamp == net->stamp || height_of(cutting, net->knots.items[knot].at) >= 0)
        return -1;
    EACH_SIDE (s, net, knot) {
        if (on_mirror == !!(net->sides.items[s].crease & CREASE_MIRROR) && side_has_face(net, s) && rises(cutting, s))
            return s;
    }
    return -1;
}

// Cuts each layer of skin and clothing that rings the axis at the level.
static bool cut_level(cutting_t *cutting)
{
    bool any = false;
    cutting->net->stamp++;
    for (int on_mirror = 1; on_mirror >= 0; on_mirror--)
        for (int i = 0; i < cutting->near.count; i++) {
            const int side = start_at(cutting, cutting->near.items[i], on_mirror);
            if (side >= 0 && trace(cutting, side) && rings_axis(cutting)) {
                cut_path(cutting);
                any = true;
            }
        }
    return any;
}

static void find_near(cutting_t *cutting, float length)
{
    float nearest = INFINITY;
    for (int k = 0; k < cutting->net->knots.count; k++) {
        const knot_t *knot = &cutting->net->knots.items[k];
        if (knot->rank == RANK_GHOST || !is_within(cutting->ring, knot->at, length * knot->span / 2))
            continue;
        PUSH(cutting->arena, cutting->near, k);
        const float distance = v3_distance(knot->at, cutting->ring->centre);
        cutting->edge = distance < nearest ? length * knot->span : cutting->edge;
        nearest = lesser(nearest, distance);
    }
}

// Loops lie an edge apart where there is room, and are crowded together where there is not.
static int cut_levels(cutting_t *cutting)
{
    const ring_t *ring = cutting->ring;
    const float room = greater(-ring->low, ring->high);
    float levels[MOST_LOOPS], gap = lesser(cutting->edge, 0.7f * room);
    int count = 0;
    for (int crowding = 0; crowding < CROWDINGS; crowding++, gap /= 2)
        for (int i = 0; i <= 2 * STATIONS && count < ring->loops; i++) {
            const int station = i % 2 ? (i + 1) / 2 : -i / 2;
            const float step = ring->loops > 1 && !crowding ? gap : room / (STATIONS + 0.1f);
            cutting->level = (float)station * step;
            bool free = cutting->level > ring->low && cutting->level < ring->high;
            for (int other = 0; other < count; other++)
                free = free && fabsf(levels[other] - cutting->level) > 0.99f * gap;
            if (free && (ring->loops > 1 || !crowding) && cut_level(cutting))
                levels[count++] = cutting->level;
        }
    return count;
}

// Returns how many loops it cut.
static int cut_ring(net_t *net, const ring_t *ring, float length)
{
    cutting_t cutting = {arena_open(net->arena), net, ring, .edge = length};
    int count = 0;
    if (v3_length(ring->axis) > 0)
        find_near(&cutting, length);
    if (cutting.near.count && (ring->vital || ring->high - ring->low > LEAST_ROOM * cutting.edge))
        count = is_oval(ring) ? cut_level(&cutting) : cut_levels(&cutting);
    arena_close(cutting.arena);
    return count;
}

void net_cut_rings(net_t *net, const guides_t *guides, float length)
{
    for (int r = 0; r < guides->rings.count; r++) {
        ring_t ring = guides->rings.items[r];
        ring.loops -= cut_ring(net, &ring, length);
        for (int i = 0; i < COUNT_OF(ring.leanings) && ring.loops; i++) {
            ring.axis = ring.leanings[i];
            ring.loops -= cut_ring(net, &ring, length);
        }
    }
    net_rank_knots(net);
}
