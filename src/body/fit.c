#include "body/fit.h"

#include "body/budget.h"
#include "body/confidence.h"
#include "body/pins.h"
#include "math/layer.h"

enum { DEFAULT_MOST_JOINTS = 120 };
#define SURE_PLAN 0.28f     // a plan with less chance is not acted on
#define NO_FIT 0.1f         // a biped with less confidence is one only for want of anything better
#define RIVAL_BEARING 4.0f  // a bearing whose log odds are within this of the best is read too
#define DOUBT_ODDS 25.0f    // what a bearing loses for each spread that its landmarks' votes are scattered
#define LEG_COUNT_ODDS 2.5f // what six against eight legs gains for each pair that is counted
#define TURNED 0.9f // a body whose hips and shoulders lie across the bearing by more than this cosine is read again

// The likeliest plan of a creature, other than `except`.
static plan_t likeliest_plan(const reading_t *reading, plan_t except)
{
    plan_t best = except == PLAN_BIPED ? PLAN_QUADRUPED : PLAN_BIPED;
    for (plan_t plan = 0; plan < PLAN_CHAIN; plan++)
        best = plan != except && reading->plans[plan] > reading->plans[best] ? plan : best;
    return best;
}

static plan_t plan_for(const reading_t *reading, const fit_options_t *options)
{
    return options->plan_given ? options->plan : likeliest_plan(reading, PLAN_COUNT);
}

// A figure caught turning has no plane of symmetry to face along, but its hips and shoulders show the way.
static reading_t *face_squarely(arena_t *arena, const outline_t *outline, reading_t *reading, plan_t plan)
{
    vec3 left = v3(0, 0, 0);
    for (pair_t pair = 0; pair < PAIR_COUNT; pair++)
        if (plan_layout(plan)->pairs[pair].part != PART_NONE && !plan_layout(plan)->pairs[pair].optional)
            left = v3_add(left, v3_toward(reading->marks[limb_mark(pair, SIDE_RIGHT, 0)],
                                          reading->marks[limb_mark(pair, SIDE_LEFT, 0)]));
    const vec3 up = reading->basis.axes[1];
    left = v3_reject(left, up);
    if (v3_length(left) < 1 || v3_dot(v3_unit(left), reading->basis.axes[0]) > TURNED)
        return reading;
    reading_t *again = read_body(arena, outline, up, v3_cross(v3_unit(left), up));
    return reading_doubt(again, plan) < reading_doubt(reading, plan) ? again : reading;
}

// Reads the body along each likely bearing, and keeps the reading that is clearest.
static reading_t *read_best(arena_t *arena, const shape_t *shape, const fit_options_t *options, float *chance)
{
    const outline_t outline = outline_shape(arena, shape);
    bearing_t bearings[MOST_BEARINGS];
    const int count = find_bearings(arena, &outline, options->up, options->forward, bearings);
    reading_t *readings[MOST_BEARINGS];
    float chances[MOST_BEARINGS];
    int read = 0, best = 0;
    do {
        reading_t *reading = readings[read] = read_body(arena, &outline, bearings[read].up, bearings[read].forward);
        const plan_t plan = plan_for(reading, options);
        chances[read] =
            bearings[read].odds + logf(reading->plans[plan] + 1e-3f) - DOUBT_ODDS * reading_doubt(reading, plan);
        best = chances[read] > chances[best] ? read : best;
    } while (++read < count && bearings[read].odds > bearings[0].odds - RIVAL_BEARING);
    softmax(chances, read);
    *chance = chances[best];
    if (v3_length(options->forward) > 0)
        return readings[best];
    return face_squarely(arena, &outline, readings[best], plan_for(readings[best], options));
}

// The network is poor at counting, and the limb graph good at it.
static void weigh_leg_count(const draft_t *draft)
{
    float *plans = draft->reading->plans;
    const float both = plans[PLAN_HEXAPOD] + plans[PLAN_OCTOPOD];
    if (both < 0.2f)
        return;
    float odds[2] = {logf(plans[PLAN_HEXAPOD] + 0.03f), logf(plans[PLAN_OCTOPOD] + 0.03f)};
    odds[1] += 2 * LEG_COUNT_ODDS * (clamp(count_leg_pairs(draft), 3, 4) - 3.5f);
    softmax(odds, 2);
    plans[PLAN_HEXAPOD] = both * odds[0];
    plans[PLAN_OCTOPOD] = both * odds[1];
}

static bool is_symmetric(const shape_t *shape, const basis_t *basis)
{
    for (int u = 0; u < shape->up_count; u++)
        if (shape->symmetries[u].match >= SYMMETRIC_MATCH &&
            fabsf(v3_dot(shape->symmetries[u].normal, basis->axes[0])) > 0.9999f)
            return true;
    return false;
}

static void fit_creature(draft_t *draft, const fit_options_t *options, fit_t *fit)
{
    float bearing_chance = 1;
    const reading_t *reading = draft->reading = read_best(draft->arena, draft->shape, options, &bearing_chance);
    draft->symmetric = is_symmetric(draft->shape, &reading->basis);
    weigh_leg_count(draft);
    plan_t plan = plan_for(reading, options);
    fit->plan_unsure = !options->plan_given &&
                       (reading->plans[plan] < SURE_PLAN || reading->plans[NO_CREATURE] > reading->plans[plan]);
    plan = fit->plan_unsure ? PLAN_BIPED : plan;
    fit->runner_up = likeliest_plan(reading, plan);
    draft->layout = plan_layout(plan);
    draft->skeleton = (skeleton_t){.plan = plan, .up = reading->basis.axes[1], .forward = reading->basis.axes[2]};

    checkpoint(arena_context(draft->arena), "placing joints", 0.45);
    settle_marks(draft);
    pin_marks(draft, options->pins, options->pin_count);
    fit_trunk(draft);
    fit_limbs(draft);
    fit_traced_legs(draft);
    fit_spare_limbs(draft);
    if (!options->no_fingers)
        fit_digits(draft);
    fit_face(draft);
    fit_extras(draft);
    stake_claims(draft);
    const float plan_chance = options->plan_given ? 1 - reading->plans[NO_CREATURE] : reading->plans[plan];
    fit->creature_chance = 1 - reading->plans[NO_CREATURE];
    fit->bearing_chance = bearing_chance;
    fit->confidence = draft_confidence(draft, plan_chance, bearing_chance);
    fit->plan_unsure |= !options->plan_given && plan == PLAN_BIPED && fit->confidence < NO_FIT;
}

// A thing that only bends has no anatomy to say which way it stands.
static void fit_bending_thing(draft_t *draft, const fit_options_t *options, fit_t *fit)
{
    const vec3 up = v3_length(options->up) > 0 ? options->up : v3(0, 1, 0);
    const vec3 forward = v3_reject(v3_length(options->forward) > 0 ? options->forward : v3(0, 0, 1), up);
    draft->skeleton = (skeleton_t){
        .plan = PLAN_CHAIN, .up = up, .forward = v3_length(forward) > 0.1f ? v3_unit(forward) : v3_perpendicular(up)};
    fit_chain(draft);
    fit->confidence = 1;
    fit->runner_up = PLAN_SERPENTINE;
}

static skeleton_t into_world(arena_t *arena, const surface_t *surface, const skeleton_t *draft)
{
    skeleton_t skeleton = {.plan = draft->plan, .up = draft->up, .forward = draft->forward, .ground = INFINITY};
    for (int j = 0; j < draft->joints.count; j++) {
        joint_t joint = draft->joints.items[j];
        joint.position = surface_to_world(surface, joint.position);
        joint.tip = surface_to_world(surface, joint.tip);
        PUSH(arena, skeleton.joints, joint);
    }
    for (int c = 0; c < draft->claims.count; c++) {
        const claim_t *claim = &draft->claims.items[c];
        PUSH(arena, skeleton.claims,
             (claim_t){claim->bone, surface_to_world(surface, claim->from), surface_to_world(surface, claim->to)});
    }
    for (int p = 0; p < surface->used_count; p++)
        skeleton.ground = lesser(skeleton.ground, v3_dot(surface->points[p], skeleton.up));
    skeleton.ground = skeleton.ground * surface->size + v3_dot(surface->centre, skeleton.up);
    return skeleton;
}

fit_t fit_skeleton(arena_t *arena, const surface_t *surface, const fit_options_t *options)
{
    arena_t *scratch = arena_open(arena);
    const shape_t shape = shape_analyse(scratch, surface, options->up);
    draft_t draft = {.arena = scratch, .shape = &shape};
    fit_t fit = {.confidence = 0};
    if (options->plan_given && options->plan == PLAN_CHAIN)
        fit_bending_thing(&draft, options, &fit);
    else
        fit_creature(&draft, options, &fit);
    pin_joints(&draft, options->pins, options->pin_count);
    keep_to_budget(scratch, &draft.skeleton, options->max_joints ? options->max_joints : DEFAULT_MOST_JOINTS);
    fit.skeleton = into_world(arena, surface, &draft.skeleton);
    arena_close(scratch);
    return fit;
}
