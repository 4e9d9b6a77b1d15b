#include "motion/animate/carriage.h"
#include "motion/animate/follow_through.h"
#include "motion/polish/curves.h"
#include "motion/polish/keys.h"
#include "motion/polish/loop.h"
#include "motion/polish/plant.h"
#include "motion/polish/travel.h"
#include "pose/limits.h"

#include "measure/motion.h"

static const float LONGEST_CLIP = 300;   // seconds
static const float CALM_SEAM = 0.85f;    // of a loop's sharpest moment
static const float NOTABLE_FLAW = 0.01f; // in sizes

performance_t performance_begin(arena_t *arena, const performer_t *performer, const script_t *script,
                                const intent_t *intent, float seconds)
{
    if (!(seconds <= LONGEST_CLIP))
        fail(arena_context(arena), FAILURE_INPUT, "'%s' would last over %d seconds; give it a greater speed or tempo",
             intent->name, (int)LONGEST_CLIP);
    const int steps = (int)greater(roundf(seconds * intent->rate), 1);
    performance_t performance = {.motion = motion_at_rest(arena, &performer->puppet, steps + 1, intent->rate),
                                 .contacts = {.loop = script->terms.loop},
                                 .terms = script->terms,
                                 .looseness = 1};
    for (int f = 0; f <= steps; f++)
        memcpy(motion_frame(&performance.motion, f), performer->stand,
               sizeof(posture_t) * (size_t)performer->puppet.bone_count);
    return performance;
}

static void start_a_frame_on(performance_t *performance)
{
    const motion_t *motion = &performance->motion;
    const int lap = motion->frame_count - 1;
    const size_t frame_size = sizeof(posture_t) * (size_t)motion->bone_count;
    memmove(motion_frame(motion, 0), motion_frame(motion, 1), frame_size * (size_t)lap);
    memcpy(motion_frame(motion, lap), motion_frame(motion, 0), frame_size);
    for (int c = 0; c < performance->contacts.spans.count; c++) {
        contact_t *span = &performance->contacts.spans.items[c];
        const int shift = span->first > 0 ? -1 : lap - 1;
        *span = (contact_t){span->limb, span->first + shift, span->last + shift};
    }
}

// Moves a loop's start off its sharpest moment, which is often a footfall: to the first calm frame, else the calmest.
static void start_calmly(arena_t *arena, const puppet_t *puppet, performance_t *performance)
{
    const int lap = performance->motion.frame_count - 1;
    float least = INFINITY;
    int calmest = 0;
    for (int f = 0; f < lap; f++) {
        checkpoint(arena_context(arena), "closing the loop", (double)f / lap);
        const float ratio = seam_ratio(motion_seam(puppet, &performance->motion));
        if (ratio <= CALM_SEAM)
            return;
        calmest = ratio < least ? f : calmest;
        least = lesser(least, ratio);
        start_a_frame_on(performance);
    }
    for (int f = 0; f < calmest; f++)
        start_a_frame_on(performance);
}

static void report_flaws(const performer_t *performer, const intent_t *intent, const performance_t *performance)
{
    const puppet_t *puppet = &performer->puppet;
    const float slide = motion_slide(puppet, &performance->motion, &performance->contacts).worst / puppet->size;
    const float depth = motion_penetration(puppet, &performance->motion).worst / puppet->size;
    if (slide > NOTABLE_FLAW)
        findings_add(performer->findings, SEVERITY_WARNING, "foot_slides", "check the legs' joints, or lower the speed",
                     "in '%s' a planted foot slides by %d%% of the model's size", intent->name,
                     (int)ceilf(100 * slide));
    if (depth > NOTABLE_FLAW)
        findings_add(performer->findings, SEVERITY_WARNING, "below_ground", "check the weights of the part that sinks",
                     "in '%s' the body sinks into the ground by %d%% of its size", intent->name,
                     (int)ceilf(100 * depth));
}

const clip_terms_t *kept_terms(arena_t *arena, arena_t *scratch, const clip_terms_t *terms)
{
    json_t *printed = json_new_object(scratch);
    terms_print(scratch, terms, printed);
    const clip_terms_t kept = terms_parse(arena, (form_t){scratch, "the clip's terms", printed}, (clip_terms_t){0});
    return COPY(arena, clip_terms_t, &kept, 1);
}

clip_t performance_finish(arena_t *arena, const performer_t *performer, const intent_t *intent,
                          performance_t *performance)
{
    const puppet_t *puppet = &performer->puppet;
    motion_t *motion = &performance->motion;
    clip_terms_t *terms = &performance->terms;
    const pace_t pace = performance->contacts.pace;
    arena_t *scratch = arena_open(arena);

    follow_through(scratch, puppet, performance);
    (void)motion_mend_pops(scratch, puppet, motion, terms->loop); // a leg snaps straight as it reaches for the ground
    (void)motion_clamp(scratch, puppet, motion);
    if (terms->loop && !performance->cyclic && seam_ratio(motion_seam(puppet, motion)) > 1)
        motion_close_loop(scratch, puppet, motion);
    if (!terms->airborne && puppet->plan != PLAN_CHAIN) {
        motion_lift_off_ground(scratch, puppet, motion, terms->loop);
        plant(scratch, puppet, motion, &performance->contacts);
        report_flaws(performer, intent, performance);
    }
    if (terms->loop && performance->cyclic)
        start_calmly(scratch, puppet, performance);
    terms_set_footsteps(scratch, terms, puppet, motion, &performance->contacts);
    terms_set_pace(terms, pace, (float)(motion->frame_count - 1) / motion->rate);
    const bool travels = intent->root_motion && (v3_length(pace.velocity) > 0 || pace.turning != 0);
    terms->travel = travels ? TRAVEL_ROOT : TRAVEL_IN_PLACE;
    if (travels) {
        const course_t course = course_of_pace(scratch, motion, pace);
        motion_add_course(puppet, motion, &course);
    }

    take_t take = take_at_rest(scratch, performer->document, motion->frame_count, motion->rate);
    take_set_motion(scratch, performer->document, puppet, motion, &take);
    clip_t clip = clip_of_take_reduced(arena, performer->document, puppet, &take,
                                       arena_format(arena, "%s", intent->name), USUAL_KEY_ERROR * puppet->size, NULL);
    clip.terms = kept_terms(arena, scratch, terms);
    arena_close(scratch);
    return clip;
}
