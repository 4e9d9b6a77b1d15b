#include "motion/polish/polish.h"

#include "base/text.h"
#include "motion/polish/curves.h"
#include "motion/polish/loop.h"
#include "motion/polish/plant.h"
#include "motion/polish/travel.h"
#include "pose/limits.h"

enum { ROUNDS = 3, FEWEST_FRAMES = 3 }; // of closing a loop and planting, each of which disturbs the other
static const float UNSEEN = 0.002f;     // in sizes: a slide or a depth that is left alone
static const float BURIED = 0.3f;       // in sizes: a body that goes deeper under the floor means to
static const float PLAIN_POP = 0.35f;   // radians: a pop that anyone sees
static const float HELD = 0.02f;        // of the next step: a step that is none
static const float SLOWEST = 0.02f;     // in sizes a second: a body that goes slower stands

typedef struct {
    draft_t *draft;
    const puppet_t *puppet;
    const char *name;
    const polish_wishes_t *wishes;
    findings_t *findings;
} polisher_t;

static const char *const AIRBORNE[] = {"fly", "flight", "glide", "hover", "swim", "flap", NULL};
static const char *const LOOPS[] = {"idle",   "loop", "cycle", "walk",  "run",  "sprint", "trot",
                                    "gallop", "fly",  "flap",  "glide", "swim", "dance",  NULL};
static const char *const ONCE[] = {"hit", "jump", "attack", "death", "start", "stop", "_to", NULL};

static bool name_has(arena_t *arena, const char *name, const char *const *words)
{
    name = text_lower(arena, name);
    while (*words && !strstr(name, *words))
        words++;
    return *words != NULL;
}

bool name_says_loop(arena_t *arena, const char *name)
{
    return name_has(arena, name, LOOPS) && !name_has(arena, name, ONCE);
}

static bool has_footsteps(const clip_terms_t *terms)
{
    for (int e = 0; e < terms->events.count; e++)
        if (strcmp(terms->events.items[e].name, "footstep") == 0)
            return true;
    return false;
}

// Footsteps that last say when feet are planted. Without them, the motion does.
static contacts_t contacts_of(const draft_t *draft)
{
    const clip_terms_t *terms = &draft->terms;
    const contacts_t stated = contacts_of_terms(draft->arena, draft->document, draft->puppet, &draft->motion, terms);
    bool lasts = false;
    for (int c = 0; c < stated.spans.count; c++)
        lasts |= stated.spans.items[c].last > stated.spans.items[c].first;
    if (terms->airborne || (lasts && draft->puppet->has_skin))
        return stated;
    const bool has_pace = terms->travel > TRAVEL_IN_PLACE || terms->speed > 0 || terms->turn != 0;
    return contacts_find(draft->arena, draft->puppet, &draft->motion, terms->loop, has_pace ? &stated.pace : NULL);
}

// A strike also ends as it began, so a clip loops only if it goes somewhere or its name says so too.
static void guess_terms(draft_t *draft, const char *name)
{
    if (draft->terms.travel != TRAVEL_UNKNOWN)
        return;
    draft->terms.airborne |= name_has(draft->arena, name, AIRBORNE);
    if (!draft->terms.loop && !draft->states_loop && !name_has(draft->arena, name, ONCE) &&
        motion_seems_loop(draft->puppet, &draft->motion))
        draft->terms.loop = name_says_loop(draft->arena, name) || v3_length(contacts_of(draft).pace.velocity) > 0;
}

contacts_t draft_read(draft_t *draft, const char *name)
{
    guess_terms(draft, name);
    return contacts_of(draft);
}

clip_flaws_t draft_flaws(const draft_t *draft, const contacts_t *contacts)
{
    const puppet_t *puppet = draft->puppet;
    motion_t motion = motion_copy(draft->arena, &draft->motion);
    if (!puppet->has_skin) // bare joints stand on whatever floor they were recorded on
        motion_raise(puppet, &motion, -contacts->floor);
    const vec3 end = motion_frame(&motion, motion.frame_count - 1)[puppet->pelvis].place;
    const bool stays = contacts->loop && !course_of_motion(draft->arena, puppet, &motion, false).moves;
    return (clip_flaws_t){motion_slide(puppet, &motion, contacts),
                          draft->terms.airborne ? (flaw_t){.bone = -1} : motion_penetration(puppet, &motion),
                          motion_imbalance(puppet, &motion, contacts),
                          motion_breach(draft->arena, puppet, &motion),
                          motion_pops(draft->arena, puppet, &motion, contacts->loop),
                          motion_noise(draft->arena, puppet, &motion, contacts->loop),
                          contacts->loop ? seam_ratio(motion_seam(puppet, &motion)) : 0,
                          stays ? v3_length(v3_level(v3_sub(end, motion.postures[puppet->pelvis].place))) : 0,
                          motion_duration(&motion)};
}

static float worst_pop(const draft_t *draft)
{
    return motion_pops(draft->arena, draft->puppet, &draft->motion, draft->terms.loop).worst;
}

// A joint that swings right through its limit would jump from one side to the other, which is worse.
static void keep_limits(draft_t *draft)
{
    const motion_t before = motion_copy(draft->arena, &draft->motion);
    const float pop = worst_pop(draft);
    if (motion_clamp(draft->arena, draft->puppet, &draft->motion) > 0 && worst_pop(draft) > pop)
        draft->motion = before;
}

static void mend_curves(const polisher_t *polisher)
{
    draft_t *draft = polisher->draft;
    const bool *skips = polisher->wishes->skips;
    if (!skips[MEND_POPS] && motion_starts_astray(polisher->puppet, &draft->motion)) {
        draft_trim(draft, 1, draft->motion.frame_count - 1);
        findings_add(polisher->findings, SEVERITY_INFO, "first_frame_dropped", "keep it with --skip pops",
                     "the first frame of '%s' is no part of its motion, so it was dropped", polisher->name);
    }
    if (!skips[MEND_POPS])
        motion_mend_pops(draft->arena, polisher->puppet, &draft->motion, draft->terms.loop);
    if (!skips[MEND_NOISE])
        motion_mend_noise(draft->arena, polisher->puppet, &draft->motion, draft->terms.loop);
}

// Exporters that count frames from 1 hold the first for two.
static bool starts_held(const draft_t *draft)
{
    return draft->motion.frame_count > FEWEST_FRAMES + 1 &&
           frames_apart(draft->puppet, &draft->motion, 0, 1) < HELD * frames_apart(draft->puppet, &draft->motion, 1, 2);
}

static void trim_loop(const polisher_t *polisher)
{
    draft_t *draft = polisher->draft;
    const bool may_trim = draft->terms.loop && !polisher->wishes->skips[MEND_SEAM] && !has_footsteps(&draft->terms);
    if (may_trim && starts_held(draft))
        draft_trim(draft, 1, draft->motion.frame_count - 1);
    int first = 0, last = draft->motion.frame_count - 1;
    if (polisher->wishes->cycle && motion_find_cycle(draft->arena, polisher->puppet, &draft->motion, &first, &last))
        draft->terms.loop = true;
    else if (may_trim)
        last -= loop_surplus(polisher->puppet, &draft->motion);
    if (last - first + 1 != draft->motion.frame_count)
        draft_trim(draft, first, last);
    if (polisher->wishes->cycle && !draft->terms.loop)
        findings_add(polisher->findings, SEVERITY_WARNING, "no_cycle",
                     "cut it by a range in --contract, and give --loop",
                     "'%s' never comes back to a pose that it had, so it was not trimmed to a cycle", polisher->name);
}

static void close_seam(const polisher_t *polisher)
{
    draft_t *draft = polisher->draft;
    if (!draft->terms.loop || polisher->wishes->skips[MEND_SEAM])
        return;
    motion_close_loop(draft->arena, polisher->puppet, &draft->motion);
}

// Over the ground, in metres a second, whether it travels or is in place.
static float speed_of(const draft_t *draft)
{
    const course_t course = course_of_motion(draft->arena, draft->puppet, &draft->motion, draft->terms.loop);
    return v3_length(course.moves ? course.pace.velocity : contacts_of(draft).pace.velocity);
}

// Whole frames leave the speed a little out, and the strides make up for that.
static void lengthen_strides(draft_t *draft, float speed)
{
    const course_t course = course_of_motion(draft->arena, draft->puppet, &draft->motion, draft->terms.loop);
    if (!course.moves) {
        const contacts_t contacts = contacts_of(draft);
        terms_set_pace(&draft->terms, contacts.pace, motion_duration(&draft->motion));
        draft->terms.travel = TRAVEL_IN_PLACE;
        draft->terms.speed = speed;
        return;
    }
    const float more = speed / v3_length(course.pace.velocity) - 1;
    const bool on_root = motion_travel(draft->puppet, &draft->motion, &course) == TRAVEL_ROOT;
    for (int f = 0; f < draft->motion.frame_count && isfinite(more); f++)
        posture_move(draft->puppet, motion_frame(&draft->motion, f),
                     on_root ? draft->puppet->root : draft->puppet->pelvis,
                     v3_scale(v3_sub(course.steads[f].shift, course.steads[0].shift), more));
}

static void retime(const polisher_t *polisher)
{
    draft_t *draft = polisher->draft;
    const polish_wishes_t *wishes = polisher->wishes;
    const float speed = wishes->speed > 0 ? speed_of(draft) : 0,
                rate = wishes->rate > 0 ? wishes->rate : draft->motion.rate;
    const bool goes = speed > SLOWEST * polisher->puppet->size;
    if (goes || rate != draft->motion.rate)
        draft_retime(draft, motion_duration(&draft->motion) * (goes ? speed / wishes->speed : 1), rate);
    if (goes)
        lengthen_strides(draft, wishes->speed);
    else if (wishes->speed > 0)
        findings_add(polisher->findings, SEVERITY_INFO, "not_retimed", "if it does, state its speed in --contract",
                     "'%s' goes nowhere, so --speed left it as it was", polisher->name);
}

static float ground_flaw(const puppet_t *puppet, const motion_t *motion, const contacts_t *contacts)
{
    return greater(motion_slide(puppet, motion, contacts).worst, motion_penetration(puppet, motion).worst);
}

static bool goes_underground(const polisher_t *polisher, const contacts_t *contacts)
{
    const float depth = motion_penetration(polisher->puppet, &polisher->draft->motion).worst + contacts->floor;
    return depth > BURIED * polisher->puppet->size;
}

static void mend_contacts(const polisher_t *polisher, contacts_t contacts)
{
    draft_t *draft = polisher->draft;
    const puppet_t *puppet = polisher->puppet;
    if (draft->terms.airborne || goes_underground(polisher, &contacts))
        return;
    if (!polisher->wishes->skips[MEND_BALANCE])
        motion_balance(draft->arena, puppet, &draft->motion, &contacts);
    if (polisher->wishes->skips[MEND_CONTACTS])
        return;
    const float floor = contacts.floor;
    motion_raise(puppet, &draft->motion, -floor);
    contacts.floor = 0;
    float flaw = ground_flaw(puppet, &draft->motion, &contacts);
    const float pop = worst_pop(draft);
    for (int round = 0; round < ROUNDS && flaw > (round ? MOST_FLAW - UNSEEN / 2 : UNSEEN) * puppet->size; round++) {
        const motion_t before = motion_copy(draft->arena, &draft->motion);
        plant(draft->arena, puppet, &draft->motion, &contacts);
        for (int i = 0; i < ROUNDS && worst_pop(draft) > pop; i++) { // a knee has snapped
            motion_mend_pops(draft->arena, puppet, &draft->motion, contacts.loop);
            plant(draft->arena, puppet, &draft->motion, &contacts);
        }
        if (contacts.loop && seam_ratio(motion_seam(puppet, &draft->motion)) > 1)
            close_seam(polisher);
        const float left = ground_flaw(puppet, &draft->motion, &contacts);
        if (left >= flaw) {
            draft->motion = before;
            break;
        }
        flaw = left;
    }
    if (!puppet->has_skin)
        motion_raise(puppet, &draft->motion, floor);
}

// Says in the terms how it travels, after moving that to where it is wanted.
static void set_travel(const polisher_t *polisher, contacts_t *contacts)
{
    draft_t *draft = polisher->draft;
    const polish_wishes_t *wishes = polisher->wishes;
    course_t course = course_of_motion(draft->arena, polisher->puppet, &draft->motion, draft->terms.loop);
    const bool treads = v3_length(contacts->pace.velocity) > 0 || contacts->pace.turning != 0;
    if (treads)
        course = course_of_pace(draft->arena, &draft->motion, contacts->pace);
    draft->terms.travel = treads ? TRAVEL_IN_PLACE : motion_travel(polisher->puppet, &draft->motion, &course);
    terms_set_pace(&draft->terms, course.pace, motion_duration(&draft->motion));
    if (draft->terms.travel != TRAVEL_IN_PLACE && (wishes->in_place || wishes->root_motion)) {
        motion_remove_course(polisher->puppet, &draft->motion, &course);
        draft->terms.travel = TRAVEL_IN_PLACE;
        contacts->pace = course.pace;
    }
    if (wishes->root_motion && course.moves) {
        const stead_t back = stead_inverse(course.steads[0]);
        for (int f = 0; f < draft->motion.frame_count; f++)
            course.steads[f] = stead_after(back, course.steads[f]);
        motion_add_course(polisher->puppet, &draft->motion, &course);
        draft->terms.travel = TRAVEL_ROOT;
        contacts->pace = (pace_t){.turning = 0};
    } else if (wishes->in_place && !course.steady)
        findings_add(polisher->findings, SEVERITY_WARNING, "pace_unsteady",
                     "use --root-motion, or trim it with --cycle",
                     "'%s' changes its speed or its way, so in place its feet slide at any one speed", polisher->name);
}

static void report_left(const polisher_t *polisher, flaw_t flaw, const char *code, const char *verb, const char *fix)
{
    const puppet_t *puppet = polisher->puppet;
    if (flaw.worst <= MOST_FLAW * puppet->size || polisher->wishes->skips[MEND_CONTACTS])
        return;
    const char *joint = polisher->draft->document->nodes.items[puppet->bones[flaw.bone].node].name;
    findings_add(polisher->findings, SEVERITY_WARNING, code, fix, "in '%s', %s still %s by %d mm at frame %d",
                 polisher->name, joint ? joint : "a joint", verb, (int)lesser(ceilf(1000 * flaw.worst), 1e9f),
                 (int)roundf(flaw.time * polisher->draft->motion.rate));
}

polish_report_t draft_polish(draft_t *draft, const char *name, const polish_wishes_t *wishes, findings_t *findings)
{
    const polisher_t polisher = {draft, draft->puppet, name, wishes, findings};
    const bool moves = draft->motion.frame_count >= FEWEST_FRAMES;
    guess_terms(draft, name);
    draft->terms.loop = (draft->terms.loop || (wishes->loop && !wishes->cycle)) && !wishes->no_loop;
    contacts_t contacts = contacts_of(draft);
    polish_report_t report = {.before = draft_flaws(draft, &contacts)};
    if (wishes->mirrored)
        draft_mirror(draft);
    if (moves) {
        mend_curves(&polisher);
        trim_loop(&polisher);
        close_seam(&polisher);
        retime(&polisher);
        if (!wishes->skips[MEND_LIMITS])
            keep_limits(draft);
        contacts = contacts_of(draft);
        mend_contacts(&polisher, contacts);
        set_travel(&polisher, &contacts);
        if (!has_footsteps(&draft->terms))
            terms_set_footsteps(draft->arena, &draft->terms, draft->puppet, &draft->motion, &contacts);
    }
    report.after = draft_flaws(draft, &contacts);
    report.contacts = contacts.spans.count;
    if (report.after.pops.worst > greater(report.before.pops.worst, PLAIN_POP))
        findings_add(
            findings, SEVERITY_WARNING, "joint_pops", "if it looks worse than the slide did, give --skip contacts",
            "in '%s', a joint now turns by %d degrees in frame %d", name, (int)(report.after.pops.worst * 180 / PI),
            (int)roundf(report.after.pops.time * draft->motion.rate));
    report_left(&polisher, report.after.slide, "foot_slides", "slides",
                "correct its footsteps or its speed in --contract");
    report_left(&polisher, report.after.penetration, "under_ground", "goes under the ground",
                "if it should, mark it airborne in --contract");
    return report;
}
