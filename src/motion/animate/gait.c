// Walks, runs, turns and paddles on any number of legs. Stride follows speed by dynamic similarity (Alexander and
// Jayes, 1983), as far as the legs can reach.
#include "motion/animate/gait.h"

#include "measure/motion.h"
#include "motion/polish/easing.h"
#include "motion/polish/plant.h"

enum { FEWEST_FRAMES = 6, FITTING_ROUNDS = 12, CALMING_ROUNDS = 3 };
static const float STRIDE_POWER = 0.3f;    // of the Froude number, that the stride grows by
static const float DUTY_POWER = -0.1f;     // and the duty
static const float SIDESTEP = 0.55f;       // the share of a stride that is left of it across the hips
static const float BACKSTEP = 0.8f;        // and backwards
static const float SIDEWAYS_SWING = 0.35f; // likewise of the arms' swing and the feet's roll
static const float MOST_SINK = 0.07f;      // in legs: beyond the gait's own crouch, to lengthen the stride
static const float VAULT_EASING = 0.06f;   // cycles over which that comes and goes
static const float LONGEST_CONTACT = 1.5f; // in legs: the furthest that a body can pass over a planted foot
static const float CALMING = 0.7f;         // of the vigour, in a round
static const float SLIGHT_FLAW = 0.003f;   // in sizes
static const float SHORTENING = 0.9f;      // of the stride, in a round of fitting
static const float WIDEST_PIVOT = 45 * DEGREES,
                   LONGEST_PIVOT = 0.7f; // of a turn in one cycle; and in legs, at the feet
static const float LONGEST_CYCLE = 20;   // seconds

// Travel backwards is travel forwards, played in reverse.
typedef struct {
    bool reversed;
    float heading, turn; // as it is made, before any reversing
    float sideways;      // the share of the travel that is across the hips
    float speed, stride, duty;
    int cycles;
} course_plan_t;

static float widest_foot(const performer_t *performer)
{
    float widest = 0;
    for (int i = 0; i < performer->puppet.limbs.count; i++) {
        const puppet_limb_t *limb = &performer->puppet.limbs.items[i];
        const vec3 grip = limb_grip(&performer->puppet, performer->stand, limb);
        widest = greater(widest, performer_stands_on(performer, limb) ? hypotf(grip.x, grip.z) : 0);
    }
    return widest;
}

static course_plan_t plan_course(const performer_t *performer, const gait_t *gait, const intent_t *intent)
{
    const float leg = performer->leg_length, usual = sqrtf(gait->froude * GRAVITY * leg);
    const bool reversed = fabsf(intent->heading) > PI / 2 + DEGREES && gait->froude > 0;
    const float turn = intent->turn != 0 ? intent->turn : intent->heading < 0 ? -gait->turn : gait->turn;
    course_plan_t plan = {reversed, reversed ? remainderf(intent->heading + PI, 2 * PI) : intent->heading,
                          reversed ? -turn : turn, .duty = gait->duty};
    plan.sideways = gait->froude > 0 ? fabsf(sinf(plan.heading * (1 - gait->facing))) : 0;
    const float pivot = lesser(WIDEST_PIVOT, LONGEST_PIVOT * leg / greater(widest_foot(performer), 1e-9f));
    plan.cycles = (int)greater((float)gait->cycles, ceilf(fabsf(turn) / pivot - 1e-3f));
    if (gait->froude == 0)
        return plan;
    const float share = intent->mood.stride * lerp(1, SIDESTEP, plan.sideways) * (reversed ? BACKSTEP : 1);
    const float own = lesser(usual, gait->stride * leg / gait->period) * share * intent->mood.tempo;
    plan.speed = intent->speed > 0 ? intent->speed : own;
    const float haste = square(plan.speed / own);
    plan.stride = gait->stride * leg * share * powf(haste, STRIDE_POWER);
    plan.duty = gait->duty > 0.5f ? clamp(gait->duty * powf(haste, DUTY_POWER / 2), 0.55f, 0.85f)
                                  : clamp(gait->duty * powf(haste, 2 * DUTY_POWER), 0.1f, 0.48f);
    return plan;
}

static void time_walker(arena_t *arena, walker_t *walker, const course_plan_t *plan)
{
    const gait_t *gait = walker->gait;
    const float period = plan->speed > 0 ? plan->stride / plan->speed : gait->period / walker->manner.mood.tempo;
    walker->frames = (int)greater(2 * roundf(lesser(period, LONGEST_CYCLE) * walker->rate / 2), FEWEST_FRAMES);
    const float seconds = (float)walker->frames / walker->rate, stride = plan->speed * seconds;
    walker->pace = (pace_t){v3(plan->speed * sinf(plan->heading), 0, plan->speed * cosf(plan->heading)),
                            plan->turn / (seconds * (float)plan->cycles)};
    manner_steer(&walker->manner, walker->pace);
    if (plan->reversed)
        walker->manner.steering *= -1;
    // Where frames are too few for so short a cycle, each foot is down for less of it.
    const float duty = stride > plan->stride * 1.2f ? plan->duty * plan->stride / stride : plan->duty;
    walker_find_legs(arena, walker, duty, stride * plan->sideways);
}

static void sway_frame(const walker_t *walker, const posture_t *base, posture_t *posture, int frame)
{
    const puppet_t *puppet = &walker->performer->puppet;
    memcpy(posture, base, sizeof *base * (size_t)puppet->bone_count);
    sway_body(puppet, &walker->gait->sway, &walker->manner, (float)frame / (float)walker->frames, base, posture);
}

typedef struct {
    float needed;  // for the feet to reach
    float allowed; // by the belly
} sink_t;

static sink_t sink_of(const walker_t *walker, const posture_t *base, posture_t *posture)
{
    sink_t sink = {-INFINITY, INFINITY};
    for (int f = 0; f < walker->frames; f++) {
        sway_frame(walker, base, posture, f);
        sink.needed = greater(sink.needed, walker_shortfall(walker, posture, f));
        sink.allowed = lesser(sink.allowed, trunk_lowest(&walker->performer->puppet, posture));
    }
    return sink;
}

// Shortens the stride until the legs can take it, and returns how far the body sinks for them.
static float fit_stride(arena_t *arena, walker_t *walker, course_plan_t plan, const posture_t *base, bool speed_is_free)
{
    const float leg = walker->performer->leg_length, crouch = walker->gait->crouch * leg;
    posture_t *posture = posture_at_rest(arena, &walker->performer->puppet);
    for (int round = 0;; round++) {
        time_walker(arena, walker, &plan);
        const sink_t sink = sink_of(walker, base, posture);
        const float most = lesser(crouch + MOST_SINK * leg, greater(sink.allowed, MOST_SINK * leg / 4));
        if (sink.needed <= most || round == FITTING_ROUNDS || plan.speed == 0)
            return greater(lesser(sink.needed, 2 * most), lesser(crouch, sink.allowed));
        plan.stride *= SHORTENING;
        plan.speed *= speed_is_free ? powf(SHORTENING, 0.75f) : 1;
        walker->height *= sqrtf(SHORTENING);
    }
}

// A walker vaults over each leg, so it sinks only as far as each moment of the cycle needs. A runner stays down.
static const float *sinks_of(arena_t *arena, const walker_t *walker, const posture_t *base, float deepest)
{
    const motion_t cycle = {.frame_count = walker->frames + 1, .rate = (float)walker->frames};
    const float least = lesser(deepest, walker->gait->crouch * walker->performer->leg_length);
    posture_t *posture = posture_at_rest(arena, &walker->performer->puppet);
    float *sinks = NEW(arena, float, cycle.frame_count);
    for (int f = 0; f < cycle.frame_count; f++) {
        sway_frame(walker, base, posture, f);
        sinks[f] = walker->gait->duty < 0.5f ? deepest : clamp(walker_shortfall(walker, posture, f), least, deepest);
    }
    values_envelop(arena, &cycle, true, VAULT_EASING, sinks);
    return sinks;
}

static void add_contacts(arena_t *arena, const walker_t *walker, const course_plan_t *plan, performance_t *performance)
{
    const int lap = performance->motion.frame_count - 1;
    const bool loop = performance->terms.loop;
    for (int i = 0; i < walker->legs.count; i++) {
        const walking_leg_t *leg = &walker->legs.items[i];
        const int landing =
            plan->reversed ? (2 * walker->frames - leg->landing - leg->down) % walker->frames : leg->landing;
        for (int first = loop ? landing : landing - walker->frames; first < lap; first += walker->frames) {
            const contact_t contact = {(int)(leg->limb - walker->performer->puppet.limbs.items),
                                       clamp_int(first, 0, lap),
                                       loop ? first + leg->down : clamp_int(first + leg->down, 0, lap)};
            if (contact.last > contact.first)
                PUSH(arena, performance->contacts.spans, contact);
        }
    }
}

// An upright swimmer lies forward about its hips.
static void lie_prone(const puppet_t *puppet, posture_t *posture, float angle)
{
    posture_turn(puppet, posture, puppet->pelvis, attitude(angle * trunk_uprightness(puppet, posture), 0, 0));
}

// `vigour` scales the crouch, the bounce and the feet's roll.
static performance_t step_out(arena_t *arena, const performer_t *performer, const script_t *script,
                              const intent_t *intent, float vigour)
{
    const puppet_t *puppet = &performer->puppet;
    gait_t gait = gait_read(script->form);
    gait.crouch *= vigour;
    const course_plan_t plan = plan_course(performer, &gait, intent);
    const posture_t *base = performer_in_mood(arena, performer, &intent->mood);
    walker_t walker = {performer, &gait,
                       .manner = {intent->mood, performer->leg_length, lerp(1, SIDEWAYS_SWING, plan.sideways),
                                  .hips = plan.heading * gait.facing},
                       .rate = intent->rate, .height = performer->leg_length * intent->mood.lift};
    walker.vigour = vigour;
    walker.manner.mood.bounce = vigour * (gait.duty < 0.5f ? sqrtf(intent->mood.bounce) : intent->mood.bounce);
    walker.height /= gait.duty < 0.5f ? powf(greater(intent->mood.lift, 0.1f), 0.75f) : 1;
    const float deepest = fit_stride(arena, &walker, plan, base, intent->speed == 0);
    if (intent->speed / intent->rate > LONGEST_CONTACT * performer->leg_length && !script->terms.airborne)
        fail(arena_context(arena), FAILURE_INPUT,
             "these legs cannot keep a foot down for one frame of '%s'; give a lower speed or more frames a second",
             intent->name);
    const float *sinks = sinks_of(arena, &walker, base, deepest);

    const int lap = walker.frames * plan.cycles;
    performance_t performance = performance_begin(arena, performer, script, intent, (float)lap / intent->rate);
    for (int f = 0; f <= lap; f++) {
        posture_t *posture = motion_frame(&performance.motion, f);
        const int frame = (plan.reversed ? lap - f : f) % walker.frames;
        sway_frame(&walker, base, posture, frame);
        posture_move(puppet, posture, puppet->pelvis, v3(0, -sinks[frame], 0));
        walker_place_feet(&walker, posture, frame);
        if (gait.prone != 0)
            lie_prone(puppet, posture, gait.prone);
    }
    performance.cyclic = true;
    const float way = plan.reversed ? -1 : 1;
    performance.contacts.pace = (pace_t){v3_scale(walker.pace.velocity, way), way * walker.pace.turning};
    if (!performance.terms.airborne)
        add_contacts(arena, &walker, &plan, &performance);
    return performance;
}

// What planting cannot mend, in sizes: a sole that still slides, or one held up by an elbow that meets the ground.
static float flaw_of(arena_t *arena, const puppet_t *puppet, const performance_t *performance)
{
    arena_t *scratch = arena_open(arena);
    const contacts_t *contacts = &performance->contacts;
    motion_t motion = performance->motion;
    motion.postures = COPY(scratch, posture_t, motion.postures, (size_t)motion.frame_count * (size_t)motion.bone_count);
    motion_lift_off_ground(scratch, puppet, &motion, contacts->loop);
    plant(scratch, puppet, &motion, contacts);
    float flaw = motion_slide(puppet, &motion, contacts).worst;
    for (int c = 0; c < contacts->spans.count; c++) {
        const contact_t span = contacts->spans.items[c];
        for (int f = span.first; f <= span.last; f++)
            flaw = greater(flaw, sole_height(puppet, motion_frame(&motion, contact_frame(&motion, contacts->loop, f)),
                                             &puppet->limbs.items[span.limb]));
    }
    arena_close(scratch);
    return flaw / puppet->size;
}

// A body that cannot take the gait as it is written goes more gently.
performance_t perform_gait(arena_t *arena, const performer_t *performer, const script_t *script, const intent_t *intent)
{
    performance_t best = step_out(arena, performer, script, intent, 1);
    float least = script->terms.airborne ? 0 : flaw_of(arena, &performer->puppet, &best);
    for (int round = 1; round <= CALMING_ROUNDS && least > SLIGHT_FLAW; round++) {
        checkpoint(arena_context(arena), "fitting the gait", (double)round / CALMING_ROUNDS);
        const performance_t calmer = step_out(arena, performer, script, intent, powf(CALMING, (float)round));
        const float flaw = flaw_of(arena, &performer->puppet, &calmer);
        if (flaw < CALMING * least) {
            best = calmer;
            least = flaw;
        }
    }
    return best;
}
