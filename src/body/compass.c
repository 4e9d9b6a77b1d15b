#include "body/compass.h"

#include "body/graph_net.h"

static const stored_layer_t stored_layers[] = {
#include "fitted/compass.inc"
};

enum { STANCES = 24, WAYS = 8 }; // to set a box down; and to set it down along one axis

// Log odds against a file's being +Y up and facing +Z.
#define Z_UP_ODDS (-2.5f)
#define OTHER_UP_ODDS (-6.0f)
#define SIDEWAYS_ODDS (-3.0f)
#define OBLIQUE_ODDS (-1.5f)
#define SYMMETRY_ODDS 2.0f // for a body that is wholly symmetric between left and right

// The network's classes: the true up and forward, in the basis that it was shown.
static bearing_t stance(int number)
{
    const int up = number / 4;
    const int forward = number % 4 + (number % 4 >= up / 2 * 2 ? 2 : 0);
    bearing_t local = {.odds = 0};
    local.up.at[up / 2] = up % 2 ? -1.0f : 1.0f;
    local.forward.at[forward / 2] = forward % 2 ? -1.0f : 1.0f;
    return local;
}

static float convention_odds(const bearing_t *bearing)
{
    const bool z_up = bearing->up.z > 0.9f;
    if (!z_up && bearing->up.y < 0.9f)
        return OTHER_UP_ODDS + OBLIQUE_ODDS;
    const float usual = z_up ? -bearing->forward.y : bearing->forward.z;
    const bool square_on = fabsf(usual) > 0.99f || fabsf(usual) < 0.1f;
    const float facing = square_on ? SIDEWAYS_ODDS : OBLIQUE_ODDS;
    return (z_up ? Z_UP_ODDS : 0) + (usual > 0.9f ? 0 : facing);
}

// The log probability that one glance gives a bearing.
static float glance_odds(const glance_t *glance, const bearing_t *bearing)
{
    const vec3 up = direction_into(&glance->description.basis, bearing->up);
    const vec3 forward = direction_into(&glance->description.basis, bearing->forward);
    int number = 0;
    while (number < STANCES - 1 && v3_dot(stance(number).up, up) + v3_dot(stance(number).forward, forward) < 1.5f)
        number++;
    return logf(glance->whole[number] + 1e-4f);
}

static void keep_best(bearing_t best[MOST_BEARINGS], int *count, bearing_t bearing)
{
    int at = *count < MOST_BEARINGS ? (*count)++ : MOST_BEARINGS;
    for (; at > 0 && best[at - 1].odds < bearing.odds; at--)
        if (at < MOST_BEARINGS)
            best[at] = best[at - 1];
    if (at < MOST_BEARINGS)
        best[at] = bearing;
}

int find_bearings(arena_t *arena, const outline_t *outline, vec3 up, vec3 forward, bearing_t bearings[MOST_BEARINGS])
{
    const shape_t *shape = outline->shape;
    const bool up_known = v3_length(up) > 0, forward_known = v3_length(forward) > 0;
    arena_t *scratch = arena_open(arena);
    const graph_net_t net = graph_net_unpack(scratch, stored_layers, COUNT_OF(stored_layers));
    glance_t *glances = glances_create(scratch, &net, outline, shape->up_count * WAYS);
    for (int g = 0; g < shape->up_count * WAYS; g++) {
        const vec3 axis = shape->ups[g / WAYS];
        const vec3 aside = v3_reject(forward, axis);
        const vec3 level = v3_length(aside) > 0.5f ? v3_unit(aside) : shape->symmetries[g / WAYS].normal;
        const vec3 front = v3_scale(g & 1 ? v3_cross(level, axis) : level, g & 2 ? -1.0f : 1.0f);
        const basis_t basis = basis_facing(v3_scale(axis, g & 4 ? -1.0f : 1.0f), front, v3(0, 0, 0));
        for (int a = 0; a < 3; a++)
            glances[g].axes[a] = basis.axes[a];
    }
    graph_net_run(scratch, &net, outline, glances, shape->up_count * WAYS);
    for (int g = 0; g < shape->up_count * WAYS; g++)
        softmax(glances[g].whole, STANCES);

    int count = 0;
    for (int g = 0; g < shape->up_count * WAYS; g++) {
        bearing_t bearing = {glances[g].axes[1], glances[g].axes[2], 0};
        if ((up_known && v3_dot(bearing.up, up) < 0) || (forward_known && v3_dot(bearing.forward, forward) < 0.5f))
            continue;
        const symmetry_t *plane = &shape->symmetries[g / WAYS];
        bearing.odds =
            convention_odds(&bearing) + SYMMETRY_ODDS * plane->match * fabsf(v3_dot(plane->normal, glances[g].axes[0]));
        for (int way = 0; way < WAYS; way++)
            bearing.odds += glance_odds(&glances[g / WAYS * WAYS + way], &bearing) / WAYS;
        keep_best(bearings, &count, bearing);
    }
    arena_close(scratch);
    if (!count)
        fail(arena_context(arena), FAILURE_USAGE, "up and forward lie along one line; give two different axes");
    return count;
}
