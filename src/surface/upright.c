#include "surface/upright.h"

#include "body/bearings.h"
#include "body/joints.h"
#include "body/symmetry.h"
#include "geom/scatter.h"
#include "math/basis.h"

enum { SAMPLES = 1500, COMPASS_POINTS = 16 };

// Cosines within which a facing is taken for the axis that is nearest. A mirror plane gives a facing to a degree or
// two, but hips and shoulders may be twisted by a pose.
static const float SYMMETRIC_SLACK = 0.996f, POSED_SLACK = 0.87f;
static const float CLEAR_MIRROR = 0.8f; // a plane's match
static const float SAME_PLANE = 0.9f;   // the cosine between a mirror plane's normal and the creature's left
static const float TIGHTER = 0.9f;      // of a prop's footprint
static const float SURE_BEARING = 0.7f;

// In model sizes.
static const float CONTACT = 0.01f;                  // what is this near the ground touches it
static const float BALANCED = 0.004f, FIRM = 0.04f;  // how far inside its footing the weight falls
static const float MIRROR_GAP = 0.04f, SLAB = 0.25f; // to a mirror image; the height of a thing that may hang on a wall
static const float ORIGIN_ASIDE = 0.01f, ORIGIN_AHEAD = 0.15f, ORIGIN_EXACT = 1e-5f; // an origin that is left alone

static const vec3 WORLD_UP = {{0, 1, 0}}, WORLD_FORWARD = {{0, 0, 1}}, Z_UP = {{0, 0, 1}};

static vec3 snapped(vec3 direction, float cosine)
{
    for (int axis = 0; axis < 3; axis++)
        if (fabsf(direction.at[axis]) > cosine) {
            vec3 exact = v3(0, 0, 0);
            exact.at[axis] = copysignf(1, direction.at[axis]);
            return exact;
        }
    return direction;
}

static float lowest_along(const surface_t *surface, vec3 direction)
{
    float low = INFINITY;
    for (int p = 0; p < surface->used_count; p++)
        low = lesser(low, v3_dot(surface->points[p], direction));
    return low;
}

// How far inside the outline of what touches the ground the centre lies. Negative if it would topple.
static float footing(const surface_t *surface, vec3 centre, vec3 up)
{
    const float ground = lowest_along(surface, up) + CONTACT;
    const vec3 first = v3_perpendicular(up), second = v3_cross(up, first);
    vec3 ways[COMPASS_POINTS];
    float reaches[COMPASS_POINTS], least = INFINITY;
    for (int w = 0; w < COMPASS_POINTS; w++) {
        const float angle = 2 * PI * (float)w / COMPASS_POINTS;
        ways[w] = v3_step(v3_scale(first, cosf(angle)), second, sinf(angle));
        reaches[w] = -INFINITY;
    }
    for (int p = 0; p < surface->used_count; p++)
        for (int w = 0; w < COMPASS_POINTS && v3_dot(surface->points[p], up) <= ground; w++)
            reaches[w] = greater(reaches[w], v3_dot(v3_sub(surface->points[p], centre), ways[w]));
    for (int w = 0; w < COMPASS_POINTS; w++)
        least = lesser(least, reaches[w]);
    return least;
}

// Across the middle of its box, which is the surface's origin.
static bool is_mirrored(const scatter_t *samples, vec3 normal)
{
    int matched = 0, tried = 0;
    for (int s = 0; s < samples->count; s += 5, tried++) {
        const vec3 image = v3_step(samples->points[s], normal, -2 * v3_dot(samples->points[s], normal));
        int other = 0;
        while (other < samples->count && v3_distance_squared(image, samples->points[other]) > square(MIRROR_GAP))
            other++;
        matched += other < samples->count;
    }
    return (float)matched > CLEAR_MIRROR * (float)tried;
}

static bool origin_is_under(const surface_t *surface, vec3 up)
{
    return fabsf(lowest_along(surface, up) + v3_dot(surface->centre, up) / surface->size) < CONTACT;
}

// A prop stays as it is unless there is a clear sign: it cannot stand so, and stands firmly on another side that is
// not like its opposite; or its maker put the origin under its Z side.
static vec3 prop_up(arena_t *arena, const surface_t *surface, bool *unsure)
{
    if (origin_is_under(surface, WORLD_UP))
        return WORLD_UP;
    const scatter_t samples = scatter_over(arena, surface, SAMPLES);
    vec3 centre = v3(0, 0, 0);
    for (int s = 0; s < samples.count; s++)
        centre = v3_step(centre, samples.points[s], 1 / (float)samples.count);
    const bool stands = footing(surface, centre, WORLD_UP) > BALANCED;
    const float on_z = footing(surface, centre, Z_UP);
    if (origin_is_under(surface, Z_UP) && on_z > BALANCED && -2 * lowest_along(surface, Z_UP) > SLAB)
        return Z_UP;
    if (stands)
        return WORLD_UP;
    *unsure = true;
    if (on_z > FIRM && !is_mirrored(&samples, Z_UP))
        return Z_UP;
    static const vec3 sides[] = {{{0, 0, -1}}, {{1, 0, 0}}, {{-1, 0, 0}}};
    int found = 0, firm = 0;
    for (int i = 0; i < COUNT_OF(sides); i++)
        if (footing(surface, centre, sides[i]) > FIRM && !is_mirrored(&samples, sides[i])) {
            found = i;
            firm++;
        }
    return firm == 1 && is_mirrored(&samples, WORLD_UP) ? sides[found] : WORLD_UP;
}

// The way that a model faces once the least turn has stood it up.
static vec3 usual_forward(vec3 up)
{
    const vec3 forward =
        up.y < -SYMMETRIC_SLACK ? WORLD_FORWARD : quat_rotate(quat_between(WORLD_UP, up), WORLD_FORWARD);
    return snapped(v3_unit(v3_reject(forward, up)), SYMMETRIC_SLACK);
}

// The ground that the box of a model facing this way covers.
static float footprint(const surface_t *surface, vec3 up, vec3 forward)
{
    const vec3 left = v3_cross(up, forward);
    return (lowest_along(surface, left) + lowest_along(surface, v3_scale(left, -1))) *
           (lowest_along(surface, forward) + lowest_along(surface, v3_scale(forward, -1)));
}

// Nothing says which side of a prop is its front, but a mirror plane that stands askew can be squared. A round thing
// has many, and none gives it a smaller box.
static vec3 prop_forward(arena_t *arena, const surface_t *surface, vec3 up)
{
    symmetry_t plane;
    find_symmetries(arena, surface, &up, 1, &plane);
    const vec3 usual = usual_forward(up), along = v3_cross(plane.normal, up);
    const float cosine = v3_dot(along, usual);
    if (plane.match < CLEAR_MIRROR || greater(fabsf(cosine), fabsf(v3_dot(plane.normal, usual))) > SYMMETRIC_SLACK)
        return usual;
    const bool tighter = footprint(surface, up, along) < TIGHTER * footprint(surface, up, usual);
    return tighter ? v3_scale(along, copysignf(1, cosine)) : usual;
}

static vec3 creature_forward(arena_t *arena, const model_survey_t *survey, vec3 up)
{
    vec3 forward = v3_reject(survey->skeleton.forward, up);
    if (v3_length(forward) < 0.5f)
        return usual_forward(up);
    forward = v3_unit(forward);
    // The rigger faces a body along its mirror plane already; a rig's facing is rounded to an axis.
    if (!survey->rigged && v3_largest(v3_max(forward, v3_scale(forward, -1))) > SYMMETRIC_SLACK)
        return snapped(forward, SYMMETRIC_SLACK);
    symmetry_t plane;
    find_symmetries(arena, &survey->surface, &up, 1, &plane);
    const vec3 along = v3_cross(plane.normal, up);
    if (plane.match < SYMMETRIC_MATCH || fabsf(v3_dot(along, forward)) < SAME_PLANE)
        return snapped(forward, POSED_SLACK);
    return snapped(v3_scale(along, copysignf(1, v3_dot(along, forward))), SYMMETRIC_SLACK);
}

// Between the roots of the legs.
static vec3 weight_centre(const skeleton_t *skeleton, vec3 otherwise)
{
    vec3 sum = v3(0, 0, 0);
    int count = 0;
    for (int j = 0; j < skeleton->joints.count; j++) {
        role_t role = skeleton->joints.items[j].role;
        if (role.part != PART_LEG || role.use != USE_BONE || role.index || role.digit || role.side == SIDE_MIDDLE)
            continue;
        role.side = role.side == SIDE_LEFT ? SIDE_RIGHT : SIDE_LEFT;
        if (joint_with_role(skeleton, role) >= 0) {
            sum = v3_add(sum, skeleton->joints.items[j].position);
            count++;
        }
    }
    return count ? v3_scale(sum, 1 / (float)count) : otherwise;
}

static void measure_box(const model_survey_t *survey, upright_t *upright)
{
    const surface_t *surface = &survey->surface;
    const basis_t basis = basis_facing(upright->up, upright->forward, v3(0, 0, 0));
    vec3 low = v3(INFINITY, INFINITY, INFINITY), high = v3_scale(low, -1);
    for (int p = 0; p < surface->used_count; p++) {
        const vec3 point = direction_into(&basis, surface->points[p]);
        low = v3_min(low, point);
        high = v3_max(high, point);
    }
    upright->extent = v3_scale(v3_sub(high, low), surface->size);
    upright->centre = surface_to_world(surface, direction_out_of(&basis, v3_lerp(low, high, 0.5f)));
    vec3 foot = direction_into(&basis, weight_centre(&survey->skeleton, upright->centre));
    foot.y = v3_dot(upright->centre, upright->up) - upright->extent.y / 2;
    const vec3 slack = survey->skeleton.joints.count ? v3(ORIGIN_ASIDE, ORIGIN_EXACT, ORIGIN_AHEAD)
                                                     : v3(ORIGIN_EXACT, ORIGIN_EXACT, ORIGIN_EXACT);
    const bool beneath = fabsf(foot.x) < slack.x * surface->size && fabsf(foot.z) < slack.z * surface->size;
    foot = v3(beneath ? 0 : foot.x, fabsf(foot.y) < slack.y * surface->size ? 0 : foot.y, beneath ? 0 : foot.z);
    upright->foot = direction_out_of(&basis, foot);
}

upright_t find_upright(arena_t *arena, const model_survey_t *survey, vec3 up, vec3 forward)
{
    arena_t *scratch = arena_open(arena);
    const bool creature = survey->skeleton.joints.count > 0;
    const bool up_given = v3_length(up) > 0, forward_given = v3_length(forward) > 0;
    upright_t upright = {up, .unsure = creature && !forward_given && survey->bearing_chance < SURE_BEARING};
    if (!up_given)
        upright.up = creature ? survey->skeleton.up : prop_up(scratch, &survey->surface, &upright.unsure);
    if (forward_given && fabsf(v3_dot(upright.up, forward)) > POSED_SLACK) {
        if (up_given)
            fail(arena_context(arena), FAILURE_USAGE, "up and forward lie along one line; give two different axes");
        upright.up = fabsf(forward.y) > POSED_SLACK ? Z_UP : WORLD_UP;
    }
    if (!forward_given)
        forward = creature ? creature_forward(scratch, survey, upright.up)
                           : prop_forward(scratch, &survey->surface, upright.up);
    upright.forward = v3_unit(v3_reject(forward, upright.up));
    measure_box(survey, &upright);
    arena_close(scratch);
    return upright;
}

bool size_is_unlikely(plan_t plan, vec3 extent)
{
    // In metres: from a doll to a giant; from an ant to a dragon; from a bead to a castle.
    static const struct {
        float least, most;
    } biped = {0.1f, 15}, beast = {0.005f, 45}, thing = {0.003f, 90};
    const float size = v3_largest(extent);
    if (plan == PLAN_BIPED)
        return size < biped.least || size > biped.most;
    return plan == PLAN_CHAIN ? size < thing.least || size > thing.most : size < beast.least || size > beast.most;
}
