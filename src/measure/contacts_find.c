// Tells when feet and hands are planted, from the height and the speed of their soles.
#include "measure/contacts.h"
#include "measure/motion_tracks.h"

// Heights are in legs' lengths, and speeds in those a second.
static const float AIRBORNE = 0.15f;   // the floor of a skinned body that stands on nothing
static const float LOW = 0.07f;        // above the floor, for a sole that may be planted
static const float LIFTED = 0.02f;     // above the lowest of a contact, for a sole that has left it
static const float SLOW = 0.35f;       // of a sole that may be planted, under a body that stands
static const float STILL = 0.12f;      // of one that surely is
static const float SKID = 0.6f;        // the share of the body's speed that a planted sole may have besides
static const float FLOOR_SHARE = 0.2f; // of the frames, in which the lowest sole is under the floor
static const float FEWEST_LOW = 0.25f; // low soles a frame, to tell a pace from
static const float FLICKER = 0.04f;    // seconds: a shorter contact, or break in one, is noise

// One limb from each frame to the next.
typedef struct {
    float *heights; // the higher of the two
    vec3 *velocities;
} sole_path_t;

typedef struct {
    const puppet_t *puppet;
    const motion_t *motion;
    sole_path_t *paths; // one a limb, empty for one that does not bear weight
    int steps;
    float leg; // the mean length of one
} survey_t;

static float leg_length(const puppet_t *puppet)
{
    float sum = 0, count = 0;
    for (int l = 0; l < puppet->limbs.count; l++)
        if (puppet->bones[puppet->limbs.items[l].first].role.part == PART_LEG) {
            sum += puppet->limbs.items[l].length;
            count++;
        }
    return greater(count > 0 ? sum / count : 0, 0.25f * puppet->size); // stubby legs take strides all the same
}

static survey_t survey_of(arena_t *arena, const puppet_t *puppet, const motion_t *motion, const contacts_t *contacts)
{
    const survey_t survey = {puppet, motion, NEW(arena, sole_path_t, puppet->limbs.count), motion->frame_count - 1,
                             leg_length(puppet)};
    for (int l = 0; l < puppet->limbs.count; l++) {
        const puppet_limb_t *limb = &puppet->limbs.items[l];
        if (puppet->bones[limb->first].role.part > PART_LEG || !limb->sole_count)
            continue;
        const sole_path_t path = {NEW(arena, float, survey.steps), NEW(arena, vec3, survey.steps)};
        float before = sole_height(puppet, motion->postures, limb);
        for (int f = 0; f < survey.steps; f++) {
            const float after = sole_height(puppet, motion_frame(motion, f + 1), limb);
            path.heights[f] = greater(before, after);
            path.velocities[f] = v3_scale(sole_slip(puppet, motion, contacts, l, f).shift, motion->rate);
            before = after;
        }
        survey.paths[l] = path;
    }
    return survey;
}

// Of the legs, or -1 if there are none.
static int lowest_leg(const survey_t *survey, int step)
{
    int lowest = -1;
    for (int l = 0; l < survey->puppet->limbs.count; l++)
        if (survey->paths[l].heights &&
            survey->puppet->bones[survey->puppet->limbs.items[l].first].role.part == PART_LEG &&
            (lowest < 0 || survey->paths[l].heights[step] < survey->paths[lowest].heights[step]))
            lowest = l;
    return lowest;
}

// A quick run is on the ground for few frames, so those well above the lowest are left out.
static float find_floor(arena_t *arena, const survey_t *survey)
{
    float *heights = NEW(arena, float, survey->steps);
    for (int f = 0; f < survey->steps; f++)
        heights[f] = survey->paths[lowest_leg(survey, f)].heights[f];
    const float low = quantile_of(heights, survey->steps, FLOOR_SHARE);
    if (!survey->puppet->has_skin || low > -LOW * survey->leg)
        return lesser(low, heights[0] + LOW * survey->leg);
    return lesser(quantile_of(heights, survey->steps, 0.5f), 0); // feet that dip for a while do not move the floor
}

// A walk that was keyed by hand often eases its feet in and out, so only their way tells that they push.
static bool goes_with(vec3 velocity, vec3 drift)
{
    return v3_dot(velocity, drift) > (1 - SKID) * v3_length(drift) * greater(v3_length(drift), v3_length(velocity));
}

// The velocity that feet mostly have in the lower half of their paths, or zero if they go no one way.
static vec3 find_drift(arena_t *arena, const survey_t *survey, float floor)
{
    const size_t most = (size_t)survey->steps * (size_t)survey->puppet->limbs.count;
    float *across = NEW(arena, float, most), *along = NEW(arena, float, most);
    vec3 *velocities = NEW(arena, vec3, most);
    int count = 0, agreeing = 0;
    for (int l = 0; l < survey->puppet->limbs.count; l++) {
        const sole_path_t *path = &survey->paths[l];
        if (!path->heights)
            continue;
        const float middle = quantile_of(COPY(arena, float, path->heights, survey->steps), survey->steps, 0.5f);
        for (int f = 0; f < survey->steps; f++)
            if (path->heights[f] <= lesser(middle, floor + LOW * survey->leg)) {
                across[count] = path->velocities[f].x;
                along[count] = path->velocities[f].z;
                velocities[count++] = path->velocities[f];
            }
    }
    if ((float)count < FEWEST_LOW * (float)survey->steps)
        return v3(0, 0, 0);
    const vec3 drift = v3(quantile_of(across, count, 0.5f), 0, quantile_of(along, count, 0.5f));
    for (int i = 0; i < count; i++)
        agreeing += goes_with(velocities[i], drift);
    return 5 * agreeing >= 3 * count && v3_length(drift) > STILL * survey->leg ? drift : v3(0, 0, 0);
}

// One limb's steps, which in a loop are counted round.
typedef struct {
    const float *heights;
    float *speeds; // against the ground
    bool *planted;
    int count;
} treads_t;

static treads_t treads_of(arena_t *arena, const survey_t *survey, int limb, const contacts_t *contacts, vec3 drift)
{
    const motion_t *motion = survey->motion;
    const int count = survey->steps, flicker = (int)(FLICKER * motion->rate), pelvis = survey->puppet->pelvis;
    const sole_path_t *path = &survey->paths[limb];
    const treads_t treads = {path->heights, NEW(arena, float, count), NEW(arena, bool, count), count};
    for (int f = 0, last = -1; f < count; f++) {
        const vec3 step = v3_sub(motion_frame(motion, f + 1)[pelvis].place, motion_frame(motion, f)[pelvis].place);
        const vec3 body = v3_step(v3_sub(contacts->pace.velocity, drift), v3_level(step), motion->rate);
        treads.speeds[f] = v3_distance(path->velocities[f], drift);
        treads.planted[f] = path->heights[f] < contacts->floor + LOW * survey->leg &&
                            treads.speeds[f] < greater(SLOW * survey->leg, SKID * v3_length(body));
        treads.planted[f] |= v3_length(drift) > 0 && path->heights[f] < contacts->floor + LIFTED * survey->leg &&
                             goes_with(path->velocities[f], drift);
        if (!treads.planted[f])
            continue;
        for (int between = last + 1; last >= 0 && f - last - 1 <= flicker && between < f; between++)
            treads.planted[between] = true;
        last = f;
    }
    return treads;
}

// Takes off the ends of a run of steps those in which the sole is still landing, or already leaving.
static contact_t trimmed(const survey_t *survey, const treads_t *treads, contact_t span, float *scratch)
{
    float lowest = INFINITY;
    for (int f = span.first; f < span.last; f++) {
        lowest = lesser(lowest, treads->heights[f % treads->count]);
        scratch[f - span.first] = treads->speeds[f % treads->count];
    }
    const float fastest = 2 * quantile_of(scratch, span.last - span.first, 0.5f) + STILL * survey->leg;
    for (int f = span.first; f < span.last; f++)
        scratch[f - span.first] = treads->heights[f % treads->count];
    const float highest = greater(lowest, quantile_of(scratch, span.last - span.first, 0.5f)) + LIFTED * survey->leg;
    for (int end = 0; end < 2; end++)
        while (span.first < span.last) {
            const int f = (end ? span.last - 1 : span.first) % treads->count;
            if (treads->heights[f] <= highest && treads->speeds[f] <= fastest)
                break;
            span.first += !end;
            span.last -= end;
        }
    return span;
}

static void add_spans(arena_t *arena, const survey_t *survey, const treads_t *treads, int limb, contacts_t *contacts,
                      float *scratch)
{
    const int count = treads->count;
    int start = 0;
    while (contacts->loop && start < count && treads->planted[start])
        start++;
    if (start == count) {
        PUSH(arena, contacts->spans, {limb, 0, count});
        return;
    }
    for (int f = start, end; f < start + count; f = end + 1) {
        for (end = f; end < start + count && treads->planted[end % count];)
            end++;
        if (end == f)
            continue;
        const contact_t span = trimmed(survey, treads, (contact_t){limb, f, end}, scratch);
        const int back = span.first >= count ? count : 0;
        if (span.last - span.first >= clamp_int((int)(FLICKER * survey->motion->rate), 1, count))
            PUSH(arena, contacts->spans, {limb, span.first - back, span.last - back});
    }
}

// The pace that leaves the planted feet the least slide.
static vec3 mean_pace(const survey_t *survey, const contacts_t *contacts)
{
    vec3 sum = {{0}};
    float count = 0;
    for (int c = 0; c < contacts->spans.count; c++)
        for (int f = contacts->spans.items[c].first; f < contacts->spans.items[c].last; f++) {
            sum = v3_sub(sum, survey->paths[contacts->spans.items[c].limb].velocities[f % survey->steps]);
            count++;
        }
    return v3_scale(sum, 1 / greater(count, 1));
}

contacts_t contacts_find(arena_t *arena, const puppet_t *puppet, const motion_t *motion, bool loop, const pace_t *pace)
{
    contacts_t contacts = {.loop = loop && motion->frame_count > 1, .pace = pace ? *pace : (pace_t){.turning = 0}};
    arena_t *scratch = arena_open(arena);
    const survey_t survey = survey_of(scratch, puppet, motion, &contacts);
    const float floor = survey.steps > 0 && lowest_leg(&survey, 0) >= 0 ? find_floor(scratch, &survey) : INFINITY;
    if (floor < (puppet->has_skin ? AIRBORNE * survey.leg : INFINITY)) {
        contacts.floor = floor;
        const vec3 drift = pace && pace->turning != 0 ? v3(0, 0, 0) : find_drift(scratch, &survey, floor);
        float *values = NEW(scratch, float, survey.steps);
        for (int l = 0; l < puppet->limbs.count; l++)
            if (survey.paths[l].heights) {
                const treads_t treads = treads_of(scratch, &survey, l, &contacts, drift);
                add_spans(arena, &survey, &treads, l, &contacts, values);
            }
        const vec3 travel =
            v3_sub(motion_frame(motion, survey.steps)[puppet->pelvis].place, motion->postures[puppet->pelvis].place);
        if (!pace && v3_length(v3_level(travel)) < v3_length(drift) * motion_duration(motion) / 2)
            contacts.pace.velocity = mean_pace(&survey, &contacts);
    }
    arena_close(scratch);
    return contacts;
}
