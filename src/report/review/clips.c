// Tests each clip by itself: feet, ground, balance, limits, pops and the loop's seam.
#include "report/review/clips.h"

#include "doc/clip_names.h"
#include "motion/polish/travel.h"

enum { MOST_CLIP_PICTURES = 12, SIDE_VIEW = 60 };
static const float DEGREE = PI / 180;
static const float LONGEST_CYCLE = 2.5f; // seconds: a longer walk that travels is a take, not a loop
static const float BURIED = 0.3f;        // in sizes: a body that goes deeper under the floor means to

// Lengths are in sizes, and angles in degrees.
static const grades_t SLIDE = {0.015f, 0.05f, 0}, PENETRATION = {0.015f, 0.08f, 0}, IMBALANCE = {0.06f, 0, 0},
                      BREACH = {10, 45, 0}, POP = {20, 60, 0}, GAP = {0.01f, 0.03f, 0}, KINK = {0.02f, 0, 0},
                      DRIFT = {0.01f, 0.05f, 0};

void raise_in_clip(examiner_t *examiner, const clip_sketch_t *sketch, concern_t concern, int bone, float time)
{
    arena_t *arena = examiner->arena, *scratch = arena_open(examiner->scratch);
    int pictures = 0;
    for (int t = 0; t < examiner->review.trials.count; t++)
        pictures += examiner->review.trials.items[t].kind == TRIAL_CLIP;
    pose_t pose = pose_at_rest(arena, examiner->document);
    pose_play(&pose, sketch->clip, time);
    const tree_t tree = tree_of(scratch, examiner->document);
    mat4 *worlds = NEW(scratch, mat4, examiner->document->nodes.count);
    pose_worlds(examiner->document, &tree, pose.locals, worlds);
    concern.place = concern.place ? concern.place : sketch->label;
    concern.located = bone >= 0;
    concern.point = bone >= 0 ? mat4_translation(&worlds[examiner->puppet.bones[bone].node]) : v3(0, 0, 0);
    concern.trial = -1;
    const char *title = arena_format(arena, "'%s' at %s", sketch->label, time_words(scratch, time));
    if (bone >= 0 && pictures < MOST_CLIP_PICTURES * (int)concern.status)
        concern.trial = examiner_add_trial(examiner, (trial_t){TRIAL_CLIP, title, title, pose, .yaw = SIDE_VIEW});
    examiner_raise(examiner, concern);
    arena_close(scratch);
}

typedef struct {
    const char *code, *key, *words;
    flaw_t flaw;
    bool is_angle;
    grades_t grades;
    const char *options; // of the polish that mends it
} finding_row_t;

static void judge_flaw(examiner_t *examiner, const clip_sketch_t *sketch, const finding_row_t *row)
{
    concern_t concern = {.code = row->code};
    const float amount = row->flaw.worst / (row->is_angle ? DEGREE : examiner->puppet.size);
    if (!concern_grade(&concern, amount, row->grades))
        return;
    const int bone = row->flaw.bone < 0 ? examiner->puppet.pelvis : row->flaw.bone;
    concern.message =
        arena_format(examiner->arena, "in '%s' at %s, the %s %s %s", sketch->label,
                     time_words(examiner->scratch, row->flaw.time), examiner_bone(examiner, bone), row->words,
                     row->is_angle ? arena_format(examiner->scratch, "%.0f degrees", amount)
                                   : length_words(examiner->scratch, row->flaw.worst));
    concern.fix = examiner_command(examiner, "polish", row->options);
    raise_in_clip(examiner, sketch, concern, bone, row->flaw.time);
}

// A clip whose name promises a loop is held to that, however badly it closes.
static contacts_t read_clip(draft_t *draft, const char *label)
{
    const contacts_t contacts = draft_read(draft, label);
    if (draft->terms.loop || draft->states_loop || !name_says_loop(draft->arena, label))
        return contacts;
    draft->terms.loop = motion_duration(&draft->motion) < LONGEST_CYCLE ||
                        !course_of_motion(draft->arena, draft->puppet, &draft->motion, false).moves;
    return draft_read(draft, label);
}

static void check_flaws(examiner_t *examiner, const clip_sketch_t *sketch, const draft_t *draft,
                        const contacts_t *contacts)
{
    arena_t *arena = examiner->arena;
    const clip_flaws_t flaws = draft_flaws(draft, contacts);
    const seam_t seam = contacts->loop ? motion_seam(draft->puppet, &draft->motion) : (seam_t){.bone = -1};
    const bool buried = flaws.penetration.worst > BURIED * examiner->puppet.size;
    grades_t sinking = PENETRATION;
    sinking.revise = buried ? 0 : sinking.revise;
    const float gap = seam.gap > seam.step ? seam.gap : 0, kink = gap > 0 ? 0 : greater(seam.kink - seam.swerve, 0);
    const finding_row_t rows[] = {
        {"foot_slides", "slide", "slides by", flaws.slide, false, SLIDE, ""},
        {"under_ground", "penetration", "goes under the ground by", flaws.penetration, false, sinking, ""},
        {"off_balance", "imbalance", "is off balance by", flaws.imbalance, false, IMBALANCE, ""},
        {"past_joint_limit", "past_limits", "is past its limit by", flaws.breach, true, BREACH, ""},
        {"joint_pops", "pop", "jumps in one frame by", flaws.pops, true, POP, ""},
        {"loop_broken",
         "seam",
         "jumps back to the loop's start by",
         {gap, 0, seam.bone, sketch->duration},
         false,
         GAP,
         "--loop"},
        {"loop_broken",
         "kink",
         "jerks into the loop's start by",
         {kink, 0, seam.bone, sketch->duration},
         false,
         KINK,
         "--loop"},
        {"loop_broken",
         "drift",
         "has drifted from the loop's start by",
         {flaws.drift, 0, -1, sketch->duration},
         false,
         DRIFT,
         "--loop"},
    };
    json_t *entry = json_put_object(arena, json_open_array(arena, examiner->review.figures, "clips"), NULL);
    json_put_string(arena, entry, "name", sketch->label);
    json_put_bool(arena, entry, "loop", contacts->loop);
    for (const finding_row_t *row = rows; row < rows + COUNT_OF(rows); row++) {
        json_put_float(arena, entry, row->key, row->is_angle ? row->flaw.worst / DEGREE : row->flaw.worst);
        judge_flaw(examiner, sketch, row);
    }
}

static motion_t keep_postures(arena_t *arena, draft_t *draft)
{
    motion_t *motion = &draft->motion;
    const course_t course = course_of_motion(draft->arena, draft->puppet, motion, draft->terms.loop);
    if (course.moves)
        motion_remove_course(draft->puppet, motion, &course);
    const motion_t kept = motion_at_rest(arena, draft->puppet, KEPT_POSTURES, 1);
    for (int k = 0; k < KEPT_POSTURES; k++)
        memcpy(motion_frame(&kept, k), motion_frame(motion, k * (motion->frame_count - 1) / (KEPT_POSTURES - 1)),
               (size_t)motion->bone_count * sizeof(posture_t));
    return kept;
}

static clip_sketch_t check_clip(examiner_t *examiner, int index)
{
    arena_t *scratch = arena_open(examiner->scratch);
    const clip_t *clip = &examiner->document->clips.items[index];
    clip_sketch_t sketch = {clip, clip_label(examiner->arena, examiner->document, index),
                            .duration = clip_duration(clip)};
    draft_t draft = draft_of_clip(scratch, examiner->document, &examiner->puppet, clip);
    const contacts_t contacts = read_clip(&draft, sketch.label);
    sketch.terms =
        clip->terms ? *clip->terms : (clip_terms_t){.loop = draft.terms.loop, .airborne = draft.terms.airborne};
    check_flaws(examiner, &sketch, &draft, &contacts);
    check_events(examiner, &sketch, &draft);
    sketch.postures = keep_postures(examiner->scratch, &draft);
    arena_close(scratch);
    return sketch;
}

void examine_clips(examiner_t *examiner)
{
    const int count = examiner->document->clips.count;
    clip_sketch_t *sketches = NEW(examiner->scratch, clip_sketch_t, count);
    for (int c = 0; c < count; c++) {
        checkpoint(arena_context(examiner->arena), "checking clips", 0.5 + 0.2 * c / count);
        sketches[c] = check_clip(examiner, c);
    }
    check_transitions(examiner, sketches, count);
}
