// A roundish hole gets rings of points on a dome that carries on the slope at its rim. Any other is spanned by the
// triangles that fold least against each other and the surface round them (after Liepa 2003).
#include "surface/repair/lid.h"

enum { LEAST_RINGED = 9, MOST_RINGS = 24, MOST_SPANNED = 48, CHORDS_TRIED = 48, NOTCH_PASSES = 3 };
static const float CREASE = 0.5f;    // the cosine of the steepest rim that a dome carries on
static const float NOTCH = -0.2f;    // the cosine of the widest corner that is a notch
static const float FORBIDDEN = 1e6f; // the cost of a triangle that would itself be a fault

typedef struct {
    arena_t *arena;
    const survey_t *survey;
    const loop_t *loop;
    const int *sides;
    const fans_t *fans;
    lid_t *lid;
} spanning_t;

// The points come in the order of the loop, against which the lid runs.
static void add_triangle(const spanning_t *spanning, int a, int b, int c)
{
    PUSH(spanning->arena, spanning->lid->corners, a);
    PUSH(spanning->arena, spanning->lid->corners, c);
    PUSH(spanning->arena, spanning->lid->corners, b);
}

static vec3 place_of(const spanning_t *spanning, int point)
{
    return spanning->lid->points.items[point].place;
}

static vec3 area_of(const spanning_t *spanning, int a, int b, int c)
{
    return v3_cross(v3_sub(place_of(spanning, c), place_of(spanning, a)),
                    v3_sub(place_of(spanning, b), place_of(spanning, a)));
}

static bool has_edge(const spanning_t *spanning, int a, int b)
{
    const int *corners = spanning->survey->surface.corners;
    const int from = corners[side_start(spanning->survey, spanning->sides[a])];
    const int to = corners[side_start(spanning->survey, spanning->sides[b])];
    for (int i = spanning->fans->starts[from]; i < spanning->fans->starts[from + 1]; i++)
        if (corners[next_corner(spanning->fans->corners[i])] == to ||
            corners[previous_corner(spanning->fans->corners[i])] == to)
            return true;
    return false;
}

// The best way found to span the points from one to another.
typedef struct {
    float cost;
    int apex;
    vec3 normal; // of the triangle on the chord; zero where that is not known
} span_choice_t;

static void add_spanned(const spanning_t *spanning, const span_choice_t *best, const int *points, int count, int i,
                        int j)
{
    if (j - i < 2)
        return;
    const int apex = best[i * count + j].apex;
    add_triangle(spanning, points[i], points[apex], points[j]);
    add_spanned(spanning, best, points, count, i, apex);
    add_spanned(spanning, best, points, count, apex, j);
}

static vec3 normal_beyond(const spanning_t *spanning, int from, int to)
{
    const bool on_rim = (from + 1) % spanning->loop->count == to;
    return on_rim ? survey_normal(spanning->survey, spanning->sides[from] / 3) : v3(0, 0, 0);
}

// Area, and more of it along each edge as the fold there nears a turn right back.
static float fold_cost(const spanning_t *spanning, int a, int b, vec3 normal, vec3 other)
{
    return square(greater(0.9f - v3_dot(normal, other), 0)) * v3_dot(other, other) *
           v3_distance_squared(place_of(spanning, a), place_of(spanning, b)) / 4;
}

static void span_best(const spanning_t *spanning, const int *points, int count)
{
    span_choice_t *best = NEW(spanning->arena, span_choice_t, count * count);
    for (int i = 0; i + 1 < count; i++)
        best[i * count + i + 1].normal = normal_beyond(spanning, points[i], points[i + 1]);
    for (int gap = 2; gap < count; gap++)
        for (int i = 0, j = gap; j < count; i++, j++) {
            span_choice_t *own = &best[i * count + j];
            const int a = points[i], c = points[j];
            const float chord = v3_distance(place_of(spanning, a), place_of(spanning, c));
            const vec3 beyond = gap == count - 1 ? normal_beyond(spanning, c, a) : v3(0, 0, 0);
            for (int k = i + 1; k < j; k++) {
                const span_choice_t *left = &best[i * count + k], *right = &best[k * count + j];
                const vec3 area = area_of(spanning, a, points[k], c), normal = v3_unit(area);
                const float cost = left->cost + right->cost + v3_length(area) / 2 + square(chord) / 16 +
                                   (v3_length(area) < 4e-6f * chord ? FORBIDDEN : 0) +
                                   fold_cost(spanning, a, points[k], normal, left->normal) +
                                   fold_cost(spanning, points[k], c, normal, right->normal) +
                                   fold_cost(spanning, c, a, normal, beyond);
                if (k == i + 1 || cost < own->cost)
                    *own = (span_choice_t){cost, k, normal};
            }
            own->cost += gap < count - 1 && has_edge(spanning, a, c) ? FORBIDDEN : 0;
        }
    add_spanned(spanning, best, points, count, 0, count - 1);
}

// A long loop is first parted at its narrowest waist.
static void span_points(const spanning_t *spanning, const int *points, int count)
{
    if (count <= MOST_SPANNED) {
        span_best(spanning, points, count);
        return;
    }
    int from = 0, to = count / 2;
    float least = INFINITY;
    for (int i = 0, step = count / CHORDS_TRIED; i < count; i += step)
        for (int j = i + count / 4; j < count && j - i <= count - count / 4; j += step) {
            const float waist = v3_distance(place_of(spanning, points[i]), place_of(spanning, points[j])) /
                                lesser((float)(j - i), (float)(count - j + i));
            if (waist < least && !has_edge(spanning, points[i], points[j])) {
                least = waist;
                from = i;
                to = j;
            }
        }
    span_points(spanning, points + from, to - from + 1);
    int *rest = NEW(spanning->arena, int, count - (to - from) + 1);
    for (int i = 0; i <= count - (to - from); i++)
        rest[i] = points[(to + i) % count];
    span_points(spanning, rest, count - (to - from) + 1);
}

// Whether the whole rim is in clear view from the middle, and none of it much nearer than the rest.
static bool is_roundish(const spanning_t *spanning, const int *rim, int count)
{
    const loop_t *loop = spanning->loop;
    for (int i = 0; i < count; i++) {
        const vec3 from = v3_sub(place_of(spanning, rim[i]), loop->centre);
        const vec3 to = v3_sub(place_of(spanning, rim[(i + 1) % count]), loop->centre);
        if (v3_dot(v3_cross(to, from), loop->normal) < 0.02f * loop->radius * v3_distance(from, to) ||
            v3_length(from) < loop->radius / 4)
            return false;
    }
    return true;
}

// Puts a triangle in each notch of a ragged rim, takes its point off the rim, and returns how many are left.
static int fill_notches(const spanning_t *spanning, int *rim, int count)
{
    int kept = 0;
    bool first_gone = false;
    for (int i = 0, before = rim[count - 1], previous = before; i < count; i++) {
        const int own = rim[i], after = i + 1 < count ? rim[i + 1] : rim[0];
        const vec3 place = place_of(spanning, own), area = area_of(spanning, before, own, after);
        const float opening =
            v3_dot(v3_toward(place, place_of(spanning, before)), v3_toward(place, place_of(spanning, after)));
        const bool pinned = before != previous || (i + 1 == count && first_gone);
        if (!pinned && opening > NOTCH && v3_dot(area, spanning->loop->normal) > 0 &&
            !has_edge(spanning, before, after))
            add_triangle(spanning, before, own, after);
        else
            before = rim[kept++] = own;
        first_gone = first_gone || !kept;
        previous = own;
    }
    return kept;
}

// How far the middle stands above the rim, were the surface a paraboloid with the rim's mean slope.
static float dome_height(const spanning_t *spanning)
{
    const loop_t *loop = spanning->loop;
    float height = 0;
    for (int i = 0; i < loop->count; i++) {
        const vec3 normal = survey_normal(spanning->survey, spanning->sides[i] / 3);
        const vec3 out = v3_reject(v3_sub(place_of(spanning, i), loop->centre), loop->normal);
        height += v3_dot(normal, out) / (1 + greater(v3_dot(normal, loop->normal), CREASE));
    }
    return spanning->lid->creased ? 0 : 0.85f * height / (float)loop->count; // the faces lie a little beyond the rim
}

// Joins two rings of points, keeping pace round both.
static void stitch_rings(const spanning_t *spanning, const int *outer, int outer_count, const int *inner,
                         int inner_count)
{
    const lid_point_t *points = spanning->lid->points.items;
    for (int o = 0, i = inner_count == 1; o < outer_count || i < inner_count;) {
        const int from = outer[o % outer_count], across = inner[i % inner_count];
        const int outer_ahead = o + 1 < outer_count ? points[outer[o + 1]].nearest : spanning->loop->count;
        const int inner_ahead = i + 1 < inner_count ? points[inner[i + 1]].nearest : spanning->loop->count;
        const bool along_outer = i == inner_count || (o < outer_count && outer_ahead <= inner_ahead);
        add_triangle(spanning, from, along_outer ? outer[++o % outer_count] : inner[++i % inner_count], across);
    }
}

static void add_rings(const spanning_t *spanning, const int *rim, int count)
{
    const loop_t *loop = spanning->loop;
    lid_t *lid = spanning->lid;
    const int rings = clamp_int((count + 3) / 6, 1, MOST_RINGS);
    const float height = dome_height(spanning);
    const int *outer = rim;
    for (int r = 1, outer_count = count; r <= rings; r++) {
        const int inner_count = r == rings ? 1 : count * (rings - r) / rings;
        int *inner = NEW(spanning->arena, int, inner_count);
        const float depth = (float)r / (float)rings;
        for (int i = 0; i < inner_count; i++) {
            const int nearest = rim[(int64_t)i * count / inner_count];
            inner[i] = lid->points.count;
            const vec3 offset = v3_scale(v3_sub(place_of(spanning, nearest), loop->centre), 1 - depth);
            const float rise = height * (1 - square(1 - depth)) - depth * v3_dot(offset, loop->normal);
            PUSH(spanning->arena, lid->points,
                 {v3_step(v3_add(loop->centre, offset), loop->normal, rise), nearest, depth});
        }
        stitch_rings(spanning, outer, outer_count, inner, inner_count);
        outer = inner;
        outer_count = inner_count;
    }
}

lid_t lid_over(arena_t *arena, const survey_t *survey, const loop_t *loop, const fans_t *fans)
{
    lid_t lid = {0};
    const spanning_t spanning = {arena, survey, loop, survey->loop_sides.items + loop->first, fans, &lid};
    int *rim = NEW(arena, int, loop->count);
    for (int i = 0; i < loop->count; i++) {
        rim[i] = i;
        PUSH(arena, lid.points, {survey_point(survey, side_start(survey, spanning.sides[i])), i, 0});
    }
    lid.creased = loop->lean < CREASE;
    int *smoothed = COPY(arena, int, rim, loop->count);
    for (int pass = 0, count = loop->count; pass <= NOTCH_PASSES && count >= LEAST_RINGED; pass++) {
        if (is_roundish(&spanning, smoothed, count)) {
            add_rings(&spanning, smoothed, count);
            return lid;
        }
        count = fill_notches(&spanning, smoothed, count);
    }
    lid.corners.count = 0;
    span_points(&spanning, rim, loop->count);
    return lid;
}
