#include "geom/curve.h"

#include <assert.h>

enum { STATIONS = 32 };    // where a joint may go
#define UNEVEN_COST 0.002f // of a piece's departure from the mean length, against its squared departure from the curve

void curve_add(curve_t *curve, vec3 point)
{
    curve->count += curve->count < CURVE_POINTS;
    curve->points[curve->count - 1] = point;
}

float curve_length(const curve_t *curve)
{
    float length = 0;
    for (int i = 1; i < curve->count; i++)
        length += v3_distance(curve->points[i - 1], curve->points[i]);
    return length;
}

vec3 curve_at(const curve_t *curve, float fraction)
{
    float left = greater(fraction, 0) * curve_length(curve);
    for (int i = 1; i < curve->count; i++) {
        const float step = v3_distance(curve->points[i - 1], curve->points[i]);
        if (left < step)
            return v3_lerp(curve->points[i - 1], curve->points[i], left / step);
        left -= step;
    }
    return curve->points[curve->count - 1];
}

float curve_fraction_near(const curve_t *curve, vec3 point)
{
    float passed = 0, best = 0, least = INFINITY;
    for (int i = 1; i < curve->count; i++) {
        const vec3 foot = segment_nearest(point, curve->points[i - 1], curve->points[i]);
        if (v3_distance(foot, point) < least) {
            least = v3_distance(foot, point);
            best = passed + v3_distance(curve->points[i - 1], foot);
        }
        passed += v3_distance(curve->points[i - 1], curve->points[i]);
    }
    return passed > 0 ? best / passed : 0;
}

curve_t curve_between(const curve_t *curve, float from, float to)
{
    enum { PIECES = 96 };
    curve_t part = {.count = 0};
    for (int i = 0; i <= PIECES; i++)
        curve_add(&part, curve_at(curve, lerp(from, to, (float)i / PIECES)));
    return part;
}

void curve_smooth(curve_t *curve)
{
    vec3 before = curve->points[0];
    for (int i = 1; i + 1 < curve->count; i++) {
        const vec3 here = curve->points[i];
        curve->points[i] = v3_lerp(here, segment_nearest(here, before, curve->points[i + 1]), 0.45f);
        before = here;
    }
}

curve_t curve_divided(const curve_t *curve, int pieces)
{
    curve_t ends = {.count = 0};
    for (int i = 0; i <= pieces; i++)
        curve_add(&ends, curve_at(curve, (float)i / (float)pieces));
    return ends;
}

// Dynamic programming over the stations.
curve_t curve_jointed(const curve_t *curve, int pieces)
{
    assert(pieces >= 1 && pieces <= MOST_PIECES);
    const curve_t stations = curve_divided(curve, STATIONS);
    const float scale = 1 / (square(curve_length(curve)) * STATIONS + 1e-12f);
    float costs[MOST_PIECES + 1][STATIONS + 1];
    int starts[MOST_PIECES + 1][STATIONS + 1] = {{0}};
    for (int to = 0; to <= STATIONS; to++) {
        for (int k = 0; k <= pieces; k++)
            costs[k][to] = k == 0 && to == 0 ? 0 : INFINITY;
        for (int from = 0; from < to - 2; from++) {
            float cost = UNEVEN_COST * square((float)(to - from) / STATIONS - 1 / (float)pieces);
            for (int i = from + 1; i < to; i++)
                cost += scale * v3_distance_squared(
                                    stations.points[i],
                                    segment_nearest(stations.points[i], stations.points[from], stations.points[to]));
            for (int k = 1; k <= pieces; k++) {
                if (costs[k - 1][from] + cost < costs[k][to]) {
                    costs[k][to] = costs[k - 1][from] + cost;
                    starts[k][to] = from;
                }
            }
        }
    }
    curve_t ends = {.count = pieces + 1};
    for (int k = pieces, at = STATIONS; k >= 0; at = starts[k--][at])
        ends.points[k] = stations.points[at];
    return ends;
}
