// Tests the changes from clip to clip: those that terms promise, and the cross-fades by which a game cuts a clip short.
#include "base/text.h"
#include "pose/limits.h"
#include "report/review/clips.h"

enum { MOST_GOALS = 8 }; // clips that are faded into
static const float DEGREE = PI / 180;
static const grades_t MISMATCH = {0.03f, 0.12f, 0}, SINKING = {0.05f, 0, 0}; // in sizes
static const grades_t WRENCH = {20, 0, 0};                                   // degrees past a limit

typedef struct {
    examiner_t *examiner;
    const joint_limit_t *limits;
    motion_t blend; // of one frame
} fading_t;

// How far the worst bone's tip lies from its place in the other posture.
static flaw_t postures_apart(const puppet_t *puppet, const posture_t *one, const posture_t *other)
{
    flaw_t apart = {.bone = -1};
    for (int b = 0; b < puppet->bone_count; b++) {
        const vec3 tip = puppet->bones[b].tip;
        const float gap = v3_distance(bone_point(puppet, one, b, tip), bone_point(puppet, other, b, tip));
        if (puppet->bones[b].deforms && puppet->bones[b].role.part > PART_ROOT && gap > apart.worst)
            apart = (flaw_t){gap, .bone = b};
    }
    return apart;
}

// A loop holds any of its poses, and another clip the one that it ends in, or begins in.
static void check_meeting(examiner_t *examiner, const clip_sketch_t *sketch, const clip_sketch_t *holder, bool at_end)
{
    const puppet_t *puppet = &examiner->puppet;
    const posture_t *own = motion_frame(&sketch->postures, at_end ? KEPT_POSTURES - 1 : 0);
    flaw_t nearest = {INFINITY, .bone = -1};
    for (int k = 0; k < KEPT_POSTURES; k++) {
        const flaw_t apart = postures_apart(puppet, own, motion_frame(&holder->postures, k));
        if ((holder->terms.loop || k == (at_end ? 0 : KEPT_POSTURES - 1)) && apart.worst < nearest.worst)
            nearest = apart;
    }
    concern_t concern = {.code = "transition_jumps"};
    if (nearest.bone < 0 || !concern_grade(&concern, nearest.worst / puppet->size, MISMATCH))
        return;
    concern.message = arena_format(examiner->arena, "'%s' %s with the %s %s from its place in '%s'", sketch->label,
                                   at_end ? "ends" : "starts", examiner_bone(examiner, nearest.bone),
                                   length_words(examiner->scratch, nearest.worst), holder->label);
    concern.fix = examiner_command(examiner, "polish", "--transition FROM,TO");
    raise_in_clip(examiner, sketch, concern, nearest.bone, at_end ? sketch->duration : 0);
}

static bool may_cut_in(const clip_sketch_t *from, const clip_sketch_t *to, float time)
{
    bool may = to->terms.priority > from->terms.priority || (from->terms.loop && to->terms.loop);
    for (int w = 0; w < from->terms.cancel.count; w++)
        may |= time >= from->terms.cancel.items[w].start && time <= from->terms.cancel.items[w].end;
    return may && from != to;
}

static flaw_t breach_of(const fading_t *fading, const posture_t *posture)
{
    const puppet_t *puppet = &fading->examiner->puppet;
    flaw_t breach = {.bone = -1};
    for (int b = 0; b < puppet->bone_count; b++) {
        const quat bend = posture_bend(puppet, posture, b);
        const float angle = quat_angle(bend, limit_bend(&fading->limits[b], bend));
        if (angle > breach.worst)
            breach = (flaw_t){angle, .bone = b};
    }
    return breach;
}

// Halfway through the fade. Only what neither clip does by itself is laid to it.
static void try_fade(const fading_t *fading, const posture_t *from, const posture_t *to, flaw_t *sinking,
                     flaw_t *wrench)
{
    const puppet_t *puppet = &fading->examiner->puppet;
    posture_blend(puppet, from, to, 0.5f, fading->blend.postures);
    *sinking = motion_penetration(puppet, &fading->blend);
    if (sinking->worst > 0)
        sinking->worst += lesser(lesser(posture_lowest(puppet, from), posture_lowest(puppet, to)), 0);
    *wrench = breach_of(fading, fading->blend.postures);
    wrench->worst -= greater(breach_of(fading, from).worst, breach_of(fading, to).worst);
}

static void raise_fade(examiner_t *examiner, const clip_sketch_t *from, const clip_sketch_t *to, concern_t concern,
                       flaw_t flaw, const char *words)
{
    concern.message =
        arena_format(examiner->arena, "when '%s' cuts into '%s' at %s, a cross-fade takes the %s %s", to->label,
                     from->label, time_words(examiner->scratch, flaw.time), examiner_bone(examiner, flaw.bone), words);
    concern.fix = "keep the fade short, or do not let the game interrupt the clip there";
    raise_in_clip(examiner, from, concern, flaw.bone, flaw.time);
}

static void check_interruption(const fading_t *fading, const clip_sketch_t *from, const clip_sketch_t *to)
{
    examiner_t *examiner = fading->examiner;
    arena_t *arena = examiner->arena;
    flaw_t worst[2] = {{.bone = -1}, {.bone = -1}};
    int tried = 0;
    for (int k = 0; k < KEPT_POSTURES; k++) {
        const float time = from->duration * (float)k / (KEPT_POSTURES - 1);
        if (!may_cut_in(from, to, time))
            continue;
        flaw_t flaws[2];
        try_fade(fading, motion_frame(&from->postures, k), to->postures.postures, &flaws[0], &flaws[1]);
        for (int i = from->terms.airborne || to->terms.airborne || !examiner->puppet.has_skin; i < 2; i++)
            if (flaws[i].worst > worst[i].worst)
                worst[i] = (flaw_t){flaws[i].worst, 0, flaws[i].bone, time};
        tried++;
    }
    if (!tried)
        return;
    json_t *entry = json_put_object(arena, json_open_array(arena, examiner->review.figures, "transitions"), NULL);
    json_put_string(arena, entry, "from", from->label);
    json_put_string(arena, entry, "to", to->label);
    json_put_float(arena, entry, "penetration", worst[0].worst);
    json_put_float(arena, entry, "past_limits", worst[1].worst / DEGREE);
    concern_t concern = {.code = "interruption_breaks"};
    if (concern_grade(&concern, worst[1].worst / DEGREE, WRENCH))
        raise_fade(examiner, from, to, concern, worst[1],
                   arena_format(arena, "%.0f degrees past its limit", concern.amount));
    else if (concern_grade(&concern, worst[0].worst / examiner->puppet.size, SINKING))
        raise_fade(examiner, from, to, concern, worst[0],
                   arena_format(arena, "%s under the ground", length_words(arena, worst[0].worst)));
}

// The first clip of each state stands for the rest, so that the work does not grow with the square of a library.
static bool stands_for_state(const clip_sketch_t *sketches, int index)
{
    const char *state = sketches[index].terms.state;
    for (int c = 0; c < index; c++)
        if (state ? text_equal(state, sketches[c].terms.state) : sketches[c].terms.loop)
            return false;
    return state || sketches[index].terms.loop || sketches[index].terms.priority;
}

void check_transitions(examiner_t *examiner, const clip_sketch_t *sketches, int count)
{
    const fading_t fading = {examiner, limits_of(examiner->scratch, &examiner->puppet),
                             motion_at_rest(examiner->scratch, &examiner->puppet, 1, 1)};
    for (int other = 0, goals = 0; other < count; other++) {
        checkpoint(arena_context(examiner->arena), "checking transitions", 0.7);
        const bool is_goal = goals < MOST_GOALS && stands_for_state(sketches, other);
        goals += is_goal;
        for (const clip_sketch_t *sketch = sketches; sketch < sketches + count; sketch++) {
            for (int at_end = 0; at_end < 2 && sketch != &sketches[other]; at_end++)
                if (text_equal(at_end ? sketch->terms.exit : sketch->terms.entry, sketches[other].label))
                    check_meeting(examiner, sketch, &sketches[other], at_end);
            if (is_goal)
                check_interruption(&fading, sketch, &sketches[other]);
        }
    }
}
