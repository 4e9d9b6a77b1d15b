// Whether a clip's events and windows can be believed.
#include "base/text.h"
#include "report/review/clips.h"

static const grades_t STEP_HEIGHT = {0.02f, 0.04f, 0}; // in sizes, of a sole when its footstep sounds
static const char *const FIX = "write the contract with --save-contract, correct it, and give it to 'sinew polish'";

static int bone_called(const examiner_t *examiner, const char *joint)
{
    for (int b = 0; b < examiner->puppet.bone_count; b++) {
        const puppet_bone_t *bone = &examiner->puppet.bones[b];
        if (text_equal(joint, role_text(bone->role).text) ||
            text_equal(joint, examiner->document->nodes.items[bone->node].name))
            return b;
    }
    return -1;
}

static void raise_event(examiner_t *examiner, const clip_sketch_t *sketch, const char *code, status_t status,
                        const char *words)
{
    const char *message = arena_format(examiner->arena, "in '%s', %s", sketch->label, words);
    raise_in_clip(examiner, sketch, (concern_t){code, NULL, message, FIX, .status = status}, -1, 0);
}

static void check_footstep(examiner_t *examiner, const clip_sketch_t *sketch, const draft_t *draft, int bone,
                           float time)
{
    const puppet_t *puppet = &examiner->puppet;
    const int frame = contact_frame(&draft->motion, false, (int)roundf(time * draft->motion.rate));
    for (const puppet_limb_t *limb = puppet->limbs.items; limb < puppet->limbs.items + puppet->limbs.count; limb++) {
        if (!bone_carries(puppet, limb->first, bone) || !limb->sole_count)
            continue;
        const float height = sole_height(puppet, motion_frame(&draft->motion, frame), limb);
        concern_t concern = {"event_mistimed", .fix = FIX};
        if (!concern_grade(&concern, height / puppet->size, STEP_HEIGHT))
            continue;
        concern.message =
            arena_format(examiner->arena, "in '%s' at %s, a footstep sounds while the %s is %s off the ground",
                         sketch->label, time_words(examiner->scratch, time), examiner_bone(examiner, limb->end),
                         length_words(examiner->scratch, height));
        raise_in_clip(examiner, sketch, concern, limb->end, time);
    }
}

static bool has_event(const clip_terms_t *terms, const char *name)
{
    for (int e = 0; e < terms->events.count; e++)
        if (text_equal(terms->events.items[e].name, name))
            return true;
    return false;
}

static bool starts_after(const clip_windows_t *windows, float end)
{
    for (int w = 0; w < windows->count; w++)
        if (windows->items[w].start > end)
            return true;
    return false;
}

void check_events(examiner_t *examiner, const clip_sketch_t *sketch, const draft_t *draft)
{
    arena_t *scratch = examiner->scratch;
    const clip_terms_t *terms = &sketch->terms;
    const float end = sketch->duration + 1 / draft->motion.rate;
    for (const clip_event_t *event = terms->events.items; event < terms->events.items + terms->events.count; event++) {
        const int bone = event->joint ? bone_called(examiner, event->joint) : -1;
        if (event->time > end)
            raise_event(examiner, sketch, "event_never_fires", STATUS_REVISE,
                        arena_format(scratch, "the event '%s' lies past the end", event->name));
        else if (event->joint && bone < 0)
            raise_event(
                examiner, sketch, "event_joint_missing", STATUS_REVISE,
                arena_format(scratch, "the event '%s' is on '%s', which the rig lacks", event->name, event->joint));
        else if (bone >= 0 && examiner->puppet.has_skin && text_equal(event->name, "footstep"))
            check_footstep(examiner, sketch, draft, bone, event->time);
    }
    if (starts_after(&terms->cancel, end) || starts_after(&terms->invulnerable, end))
        raise_event(examiner, sketch, "event_never_fires", STATUS_REVISE, "a window opens after the end");
    if (text_equal(terms->state, "attack") && !has_event(terms, "attack_active"))
        raise_event(examiner, sketch, "event_missing", STATUS_CONDITIONAL,
                    "no 'attack_active' event says when it strikes");
}
