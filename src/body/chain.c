// One line of bones through a thing that only bends, from its anchored end.
#include "body/draft.h"
#include "geom/scatter.h"

enum { SAMPLES = 4096, SLICES = 12, MOST_BONES = 24 };
#define SPACING 0.1f
#define WINDING 1.45f // a thing this much longer than it is across is followed through the limb graph
#define AT_ORIGIN 0.15f

// By power iteration; a direction near one of the file's axes is taken to be that axis.
static vec3 long_axis(const scatter_t *samples)
{
    vec3 mean = v3(0, 0, 0);
    for (int s = 0; s < samples->count; s++)
        mean = v3_step(mean, samples->points[s], 1 / (float)samples->count);
    vec3 axis = v3(0.48f, 0.64f, 0.6f);
    for (int round = 0; round < 24; round++) {
        vec3 next = v3_scale(axis, 1e-6f);
        for (int s = 0; s < samples->count; s++)
            next = v3_step(next, v3_sub(samples->points[s], mean), v3_dot(v3_sub(samples->points[s], mean), axis));
        axis = v3_unit(next);
    }
    for (int a = 0; a < 3; a++)
        if (fabsf(axis.at[a]) > 0.9f)
            return v3(a == 0, a == 1, a == 2);
    return axis;
}

// The middles of slices across the long axis, which runs down a flag where a route would cut its corners.
static curve_t sliced_line(const scatter_t *samples)
{
    const vec3 axis = long_axis(samples);
    float low = INFINITY, high = -INFINITY;
    for (int s = 0; s < samples->count; s++) {
        low = lesser(low, v3_dot(samples->points[s], axis));
        high = greater(high, v3_dot(samples->points[s], axis));
    }
    vec3 middles[SLICES] = {{{0, 0, 0}}};
    int counts[SLICES] = {0};
    for (int s = 0; s < samples->count; s++) {
        const int slice = (int)((v3_dot(samples->points[s], axis) - low) / (high - low + 1e-6f) * (SLICES - 0.01f));
        middles[slice] = v3_lerp(middles[slice], samples->points[s], 1 / (float)++counts[slice]);
    }
    curve_t line = {{v3_step(v3_reject(middles[0], axis), axis, low)}, 1};
    for (int slice = 0; slice < SLICES; slice++)
        if (counts[slice])
            curve_add(&line, middles[slice]);
    curve_add(&line, v3_step(v3_reject(line.points[line.count - 1], axis), axis, high));
    curve_smooth(&line);
    curve_smooth(&line);
    return line;
}

static curve_t longest_route(const draft_t *draft)
{
    const limb_graph_t *graph = &draft->shape->graph;
    int longest = 0;
    for (int pair = 0; pair < graph->count * graph->count; pair++)
        longest = graph->distance[pair] > graph->distance[longest] ? pair : longest;
    return trace_route(graph, &draft->shape->solid, graph->nodes[longest / graph->count].far_end,
                       graph->nodes[longest % graph->count].far_end);
}

// Artists put the origin at the anchor. Failing that, it is the lower and stouter end, or the one nearer the origin.
static float anchor_score(const draft_t *draft, const curve_t *line, float end)
{
    const vec3 place = curve_at(line, end);
    const float from_origin = v3_distance(place, surface_from_world(draft->shape->surface, v3(0, 0, 0)));
    const limb_graph_t *graph = &draft->shape->graph;
    float stoutest = draft->shape->solid.cell;
    for (int n = 0; n < graph->count; n++)
        if (fabsf(curve_fraction_near(line, graph->nodes[n].centre) - end) < 0.2f)
            stoutest = greater(stoutest, graph->nodes[n].radius);
    return (from_origin < AT_ORIGIN ? 4.0f : 0) - 0.3f * from_origin - v3_dot(place, draft->skeleton.up) +
           logf(stoutest);
}

void fit_chain(draft_t *draft)
{
    const scatter_t samples = scatter_over(draft->arena, draft->shape->surface, SAMPLES);
    const curve_t sliced = sliced_line(&samples);
    const curve_t route = longest_route(draft);
    const float across = v3_distance(curve_at(&sliced, 0), curve_at(&sliced, 1));
    const curve_t *line = curve_length(&route) > WINDING * across ? &route : &sliced;
    const float anchor = anchor_score(draft, line, 1) > anchor_score(draft, line, 0) ? 1.0f : 0;
    const curve_t outward = curve_between(line, anchor, 1 - anchor);
    const curve_t ends = curve_divided(&outward, clamp_int(bones_for(draft, line, SPACING, MOST_BONES), 2, MOST_BONES));
    draft_chain(draft, -1, (role_t){.part = PART_SPINE}, &ends);
}
