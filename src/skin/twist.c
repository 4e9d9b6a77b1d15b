#include "skin/twist.h"

#include "body/joints.h"
#include "skin/rows.h"

enum { MOST_STATIONS = 4 };

// Stations nearer to each other than this share of the bone are one.
static const float SAME_STATION = 0.05f;

// The joints that share a bone, in order along it. Each has all of the weight at its own place, from 0 to 1.
typedef struct {
    int joints[MOST_STATIONS];
    float places[MOST_STATIONS];
    int count;
} stations_t;

static void add_station(stations_t *stations, int joint, float place)
{
    for (int i = 0; i < stations->count; i++)
        if (fabsf(stations->places[i] - place) < SAME_STATION)
            return;
    int at = stations->count++;
    for (; at > 0 && stations->places[at - 1] > place; at--) {
        stations->joints[at] = stations->joints[at - 1];
        stations->places[at] = stations->places[at - 1];
    }
    stations->joints[at] = joint;
    stations->places[at] = place;
}

// An upper bone rolls against the trunk and a lower one against the hand or foot, so each keeps its other end.
static stations_t stations_of(const skeleton_t *skeleton, int joint)
{
    const joint_t *bone = &skeleton->joints.items[joint];
    stations_t stations = {.count = 0};
    if (bone->role.part == PART_NONE || bone->role.use != USE_BONE)
        return stations;
    role_t role = bone->role;
    role.use = USE_TWIST;
    for (int twist; role.twist < MOST_STATIONS - 1 && (twist = joint_with_role(skeleton, role)) >= 0; role.twist++)
        add_station(&stations, twist,
                    segment_fraction(skeleton->joints.items[twist].position, bone->position, bone->tip));
    if (stations.count)
        add_station(&stations, joint, bone->role.index == 0 ? 1 : 0);
    return stations;
}

// Shares the amount between the stations on either side of `place`; without `room` for two, the nearer takes it all.
static bool offer_to_stations(blend_t *blend, const stations_t *stations, float place, float amount, bool room)
{
    int after = 0;
    while (after < stations->count - 1 && stations->places[after] < place)
        after++;
    const int before = after ? after - 1 : 0;
    const float span = stations->places[after] - stations->places[before];
    const float share = span > 0 ? clamp((place - stations->places[before]) / span, 0, 1) : 1;
    if (!room || share < 0.01f || share > 0.99f) {
        blend_offer(blend, stations->joints[share < 0.5f ? before : after], amount, BLEND_WIDTH);
        return false;
    }
    blend_offer(blend, stations->joints[before], amount * (1 - share), BLEND_WIDTH);
    blend_offer(blend, stations->joints[after], amount * share, BLEND_WIDTH);
    return true;
}

static blend_t spread_row(const skeleton_t *skeleton, const stations_t *stations, const blend_t *row, vec3 point,
                          int width)
{
    blend_t spread = {.count = 0};
    for (int k = 0, spare = width - row->count; k < row->count; k++) {
        const int joint = row->bones[k];
        const joint_t *bone = &skeleton->joints.items[joint];
        if (stations[joint].count)
            spare -= offer_to_stations(&spread, &stations[joint], segment_fraction(point, bone->position, bone->tip),
                                       row->amounts[k], spare > 0);
        else
            blend_offer(&spread, joint, row->amounts[k], BLEND_WIDTH);
    }
    return spread;
}

void spread_over_twists(arena_t *arena, const skeleton_t *skeleton, const soup_t *soup, weights_t *weights)
{
    stations_t *stations = NEW(arena, stations_t, skeleton->joints.count);
    bool any = false;
    for (int j = 0; j < skeleton->joints.count; j++) {
        stations[j] = stations_of(skeleton, j);
        any |= stations[j].count > 0;
    }
    for (int v = 0; any && v < weights->vertex_count; v++) {
        const blend_t row = row_read(weights, v);
        const blend_t spread = spread_row(skeleton, stations, &row, soup->points[v], weights->width);
        row_write(weights, v, &spread, weights->width);
    }
}
