#include "measure/loops.h"

#include "body/bearings.h"
#include "body/joints.h"
#include "math/basis.h"

#include <stdint.h>

enum { MOST_SITES = 32, STATIONS = 64 }; // joints, a bit each; places along one at which loops are told apart

// In lengths of the bone.
static const float HINGE_SPAN = 0.5f;                       // to either side of an elbow or a knee
static const float ROOT_BEHIND = 0.25f, ROOT_AHEAD = 0.55f; // of a shoulder or a hip
static const float GIRTH = 0.7f;                            // the farthest that the skin is from the bone
static const float LEAST_GIRTH = 0.12f;                     // the same for a stubby limb, in model sizes

// In radians, on the limb's skin unrolled.
static const float STEEPEST = 0.9f;      // an edge's slope
static const float SHARPEST_TURN = 0.8f; // from one edge to the next
static const float OFF_CENTRE = 0.7f;    // how far a loop's middle may lie from the bone, in its own radii

typedef struct {
    int from, to; // anticlockwise about the limb
    float slope;
    int sibling; // another that leaves the same point, or -1
    int walk;    // the first that came this way, from 1
} stride_t;

// The stretch of a limb round one joint. Its Y runs along the limb.
typedef struct {
    basis_t basis;
    float low, high, reach;
    LIST(stride_t) strides;
} site_t;

static bool find_site(const surface_t *surface, const skeleton_t *skeleton, const joint_t *joint, site_t *site)
{
    role_t role = joint->role;
    if ((role.part != PART_ARM && role.part != PART_LEG) || role.use != USE_BONE || role.digit || role.index > 1)
        return false;
    role.index = 0;
    const int upper = joint_with_role(skeleton, role);
    const vec3 at = surface_from_world(surface, joint->position);
    const vec3 out = v3_sub(surface_from_world(surface, joint->tip), at);
    if (upper < 0 || v3_length(out) == 0)
        return false;
    const vec3 in = v3_sub(at, surface_from_world(surface, skeleton->joints.items[upper].position));
    const vec3 axis = v3_unit(v3_add(v3_unit(in), v3_unit(out)));
    if (v3_length(axis) == 0)
        return false;
    const bool hinge = joint->role.index == 1;
    *site = (site_t){basis_facing(axis, v3_perpendicular(axis), at),
                     .low = hinge ? -HINGE_SPAN * v3_length(in) : -ROOT_BEHIND * v3_length(out),
                     .high = (hinge ? HINGE_SPAN : ROOT_AHEAD) * v3_length(out),
                     .reach = greater(GIRTH * v3_length(out), LEAST_GIRTH)};
    return true;
}

static bool site_holds(const site_t *site, vec3 point)
{
    const vec3 offset = v3_sub(point, site->basis.origin);
    const float along = v3_dot(offset, site->basis.axes[1]);
    return along > site->low && along < site->high && v3_dot(offset, offset) - square(along) < square(site->reach);
}

static void add_stride(arena_t *arena, site_t *site, const surface_t *surface, int from, int to)
{
    const vec3 a = point_into(&site->basis, surface->points[from]), b = point_into(&site->basis, surface->points[to]);
    const float swept = a.z * b.x - a.x * b.z, level = sqrtf(square(b.x - a.x) + square(b.z - a.z));
    const float radius = sqrtf(square(a.x + b.x) + square(a.z + b.z)) / 2;
    // An edge that runs nearly straight out from the bone goes round nothing.
    if (fabsf(swept) <= 0.1f * level * radius || fabsf(b.y - a.y) > tanf(STEEPEST) * level)
        return;
    const float slope = atanf((b.y - a.y) / level);
    PUSH(arena, site->strides,
         swept > 0 ? (stride_t){from, to, .slope = slope} : (stride_t){to, from, .slope = -slope});
}

static void collect_strides(arena_t *arena, const surface_t *surface, site_t *sites, int count)
{
    uint32_t *within = NEW(arena, uint32_t, surface->used_count);
    for (int s = 0; s < count; s++)
        for (int p = 0; p < surface->used_count; p++)
            within[p] |= (uint32_t)site_holds(&sites[s], surface->points[p]) << (unsigned)s;
    for (int c = 0; c < 3 * surface->triangle_count; c++) {
        const int from = surface->corners[c], to = surface->corners[next_corner(c)];
        for (uint32_t both = within[from] & within[to]; both; both &= both - 1)
            add_stride(arena, &sites[__builtin_ctz(both)], surface, from, to);
    }
}

static int straight_on(const site_t *site, const int *leaving, int stride)
{
    const stride_t *strides = site->strides.items;
    int best = -1;
    float least = SHARPEST_TURN;
    for (int next = leaving[strides[stride].to] - 1; next >= 0; next = strides[next].sibling) {
        const float turn = fabsf(strides[next].slope - strides[stride].slope);
        best = turn < least ? next : best;
        least = lesser(least, turn);
    }
    return best;
}

// Where along the site the loop through this stride lies; or -1 if it goes round more than the limb, or more than once.
static int loop_station(const site_t *site, const surface_t *surface, const int *leaving, int first)
{
    vec3 sum = v3(0, 0, 0);
    float length = 0, angle = 0;
    int stride = first;
    do {
        const vec3 a = point_into(&site->basis, surface->points[site->strides.items[stride].from]);
        const vec3 b = point_into(&site->basis, surface->points[site->strides.items[stride].to]);
        sum = v3_step(sum, v3_lerp(a, b, 0.5f), v3_distance(a, b));
        length += v3_distance(a, b);
        angle += atan2f(a.z * b.x - a.x * b.z, a.x * b.x + a.z * b.z);
        stride = straight_on(site, leaving, stride);
    } while (stride != first);
    const vec3 middle = v3_scale(sum, 1 / length);
    if (angle > 3 * PI || hypotf(middle.x, middle.z) > OFF_CENTRE * length / (2 * PI))
        return -1;
    return clamp_int((int)(STATIONS * (middle.y - site->low) / (site->high - site->low)), 0, STATIONS - 1);
}

// `leaving` has, for each point, one more than a stride that leaves it. It is all zero before and after.
static int count_loops(site_t *site, const surface_t *surface, int *leaving)
{
    stride_t *strides = site->strides.items;
    for (int s = 0; s < site->strides.count; s++) {
        strides[s].sibling = leaving[strides[s].from] - 1;
        leaving[strides[s].from] = s + 1;
    }
    uint64_t stations = 0;
    for (int first = 0; first < site->strides.count; first++) {
        int stride = first;
        for (; stride >= 0 && !strides[stride].walk; stride = straight_on(site, leaving, stride))
            strides[stride].walk = first + 1;
        const bool closed = stride >= 0 && strides[stride].walk == first + 1;
        const int station = closed ? loop_station(site, surface, leaving, stride) : -1;
        stations |= station < 0 ? 0 : (uint64_t)1 << (unsigned)station;
    }
    for (int s = 0; s < site->strides.count; s++)
        leaving[strides[s].from] = 0;
    return __builtin_popcountll(stations);
}

loop_counts_t count_joint_loops(arena_t *arena, const surface_t *surface, const skeleton_t *skeleton)
{
    loop_counts_t counts = {0};
    site_t sites[MOST_SITES];
    for (int j = 0; j < skeleton->joints.count && counts.count < MOST_SITES; j++)
        if (find_site(surface, skeleton, &skeleton->joints.items[j], &sites[counts.count]))
            PUSH(arena, counts, (joint_loops_t){.joint = j});
    arena_t *scratch = arena_open(arena);
    collect_strides(scratch, surface, sites, counts.count);
    int *leaving = NEW(scratch, int, surface->used_count);
    for (int s = 0; s < counts.count; s++)
        counts.items[s].loops = count_loops(&sites[s], surface, leaving);
    arena_close(scratch);
    return counts;
}
