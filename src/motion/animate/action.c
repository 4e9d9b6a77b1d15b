// Performs the key poses of a clip file: an idle, an attack, a fall.
#include "motion/animate/action_actor.h"
#include "motion/animate/action_slump.h"
#include "motion/polish/easing.h"

enum { REACH_ROUNDS = 4, MOST_SKIN_POINTS = 20000 };
static const float STILL = 1e-4f;        // in sizes: a foot that is told to move less in a frame is planted
static const float LONGEST_LUNGE = 1.5f; // in sizes, forward
static const float LONGEST_RETREAT = 0.5f;
static const float REACH_TOLERANCE = 0.02f; // in sizes
static const float STILLING = 0.4f;         // seconds at the end of a held pose over which all comes to a stop
static const float CALMING = 0.1f;          // seconds
static const float RISING = 0.15f;          // seconds at the end over which joints that gave way return to their keys

static float frame_time(const score_t *score, const motion_t *motion, int frame)
{
    return score_written_time(score, (float)frame / motion->rate);
}

// The joint that the terms name; or the nearest before it that this body has; or else the front of its trunk.
static int striking_bone(const puppet_t *puppet, const script_t *script)
{
    role_t role = {.part = PART_HEAD};
    const char *text = script->terms.striking_joint;
    if (text && !role_parse(text, &role))
        form_fail(script->form, "\"striking_joint\" must be a role, such as head or arm[0].right[2], not '%s'", text);
    while (role.index > 0 && puppet_bone(puppet, role) < 0)
        role.index--;
    return puppet_bone(puppet, role) >= 0 ? puppet_bone(puppet, role) : puppet->chest;
}

// The furthest that the bone, or the skin that it carries, gets from the body's origin while the strike is active.
static float reach_of(const actor_t *actor, const score_t *score, int bone, float rate, posture_t *posture)
{
    const puppet_t *puppet = actor->puppet;
    float reach = 0;
    const long last = lroundf(score->performed[PHASE_ACTIVE] * rate);
    for (long f = lroundf(score->performed[PHASE_ANTICIPATION] * rate); f <= last; f++) {
        actor_pose(actor, score_written_time(score, (float)f / rate), posture);
        reach = greater(reach, hypotf(posture[bone].place.x, posture[bone].place.z));
        for (int p = 0; p < puppet->outline.count; p++)
            if (bone_carries(puppet, bone, puppet->outline.items[p].bones[0])) {
                const vec3 point = outline_point(puppet, posture, p);
                reach = greater(reach, hypotf(point.x, point.z));
            }
    }
    return reach;
}

// Sets the actor's lunge, and returns the reach that it gives.
static float fit_reach(arena_t *arena, actor_t *actor, const score_t *score, int bone, const intent_t *intent)
{
    const float size = actor->puppet->size;
    posture_t *posture = posture_at_rest(arena, actor->puppet);
    float reach = reach_of(actor, score, bone, intent->rate, posture);
    for (int round = 0; round < REACH_ROUNDS && intent->reach > 0; round++) {
        actor->lunge = clamp(actor->lunge + intent->reach - reach, -LONGEST_RETREAT * size, LONGEST_LUNGE * size);
        reach = reach_of(actor, score, bone, intent->rate, posture);
    }
    return reach;
}

static void prepare_strike(arena_t *arena, const performer_t *performer, const script_t *script, const intent_t *intent,
                           const score_t *score, actor_t *actor, clip_terms_t *terms)
{
    const puppet_t *puppet = &performer->puppet;
    const int bone = striking_bone(puppet, script);
    terms->striking_joint = arena_format(arena, "%s", role_text(puppet->bones[bone].role).text);
    terms->reach = fit_reach(arena, actor, score, bone, intent);
    if (intent->reach > 0 && fabsf(terms->reach - intent->reach) > REACH_TOLERANCE * puppet->size)
        findings_add(performer->findings, SEVERITY_WARNING, "reach_missed",
                     "ask for a reach nearer to that, or let the game move the body", "'%s' reaches %.2f m, not %.2f m",
                     intent->name, terms->reach, intent->reach);
}

// Whether the foot is on the ground in this frame, and stays there in the next.
static bool stays(const actor_t *actor, const score_t *score, const motion_t *motion, int limb, int frame)
{
    const footing_t now = actor_footing(actor, &actor->limbs.items[limb], frame_time(score, motion, frame));
    const footing_t next = actor_footing(actor, &actor->limbs.items[limb], frame_time(score, motion, frame + 1));
    return now.grounded && next.grounded && v3_distance(now.shift, next.shift) < STILL * actor->puppet->size;
}

// In a loop, a foot that is down at both ends has one contact, which runs round.
static void add_contacts(arena_t *arena, const actor_t *actor, const score_t *score, int limb,
                         performance_t *performance)
{
    contacts_t *contacts = &performance->contacts;
    const int lap = performance->motion.frame_count - 1, start = contacts->spans.count;
    for (int f = 0; f < lap; f++) {
        if (!stays(actor, score, &performance->motion, limb, f))
            continue;
        if (contacts->spans.count > start && contacts->spans.items[contacts->spans.count - 1].last == f)
            contacts->spans.items[contacts->spans.count - 1].last++;
        else
            PUSH(arena, contacts->spans, {limb, f, f + 1});
    }
    if (!score->loop || contacts->spans.count < start + 2)
        return;
    contact_t *first = &contacts->spans.items[start];
    const contact_t last = contacts->spans.items[contacts->spans.count - 1];
    if (first->first == 0 && last.last == lap) {
        *first = (contact_t){limb, last.first, lap + first->last};
        contacts->spans.count--;
    }
}

// Returns whether any is planted.
static bool find_planted(const actor_t *actor, float time, bool *planted)
{
    bool any = false;
    for (int l = 0; l < actor->limbs.count; l++) {
        planted[l] = actor_footing(actor, &actor->limbs.items[l], time).grounded;
        any |= planted[l];
    }
    return any;
}

// Contacts come and go from frame to frame, and would make a lying body shiver.
static void calm_gives(arena_t *arena, const motion_t *motion, vec3 *gives, size_t width)
{
    float *values = NEW(arena, float, motion->frame_count);
    for (size_t i = 0; i < 3 * width; i++) {
        for (int f = 0; f < motion->frame_count; f++)
            values[f] = gives[(size_t)f * width + i / 3].at[i % 3];
        values_blur(arena, motion, false, CALMING, values);
        for (int f = 0; f < motion->frame_count; f++)
            gives[(size_t)f * width + i / 3].at[i % 3] = values[f];
    }
}

static void give_way(arena_t *arena, const document_t *document, const actor_t *actor, const score_t *score,
                     motion_t *motion)
{
    const puppet_t *puppet = actor->puppet;
    const track_t *limp = &actor->body[CONTROL_LIMP];
    const bool lies = track_moves(limp) || track_moves(&actor->body[CONTROL_GROUND]);
    const size_t width = (size_t)puppet->bone_count + 1;
    slump_t *slump =
        slump_create(arena, puppet, lies ? puppet_skin(arena, puppet, document, MOST_SKIN_POINTS) : (skin_points_t){0});
    bool *planted = NEW(arena, bool, puppet->limbs.count);
    vec3 *gives = NEW(arena, vec3, width * (size_t)motion->frame_count);
    for (int f = 1; f < motion->frame_count; f++) {
        checkpoint(arena_context(arena), "settling", (double)f / motion->frame_count);
        const float time = frame_time(score, motion, f), left = (float)(motion->frame_count - 1 - f) / motion->rate;
        (void)find_planted(actor, time, planted);
        const yield_t yield = {planted, clamp(track_at(limp, time, 0).x, 0, 1),
                               score->holds ? square(lesser(left / STILLING, 1)) : 1};
        slump_advance(slump, motion_frame(motion, f), yield, 1 / motion->rate, gives + (size_t)f * width);
    }
    calm_gives(arena, motion, gives, width);
    for (int f = 0; f < motion->frame_count; f++) {
        posture_t *posture = motion_frame(motion, f);
        const float left = (float)(motion->frame_count - 1 - f) / motion->rate;
        slump_impose(slump, gives + (size_t)f * width, score->holds ? 1 : 1 - fade_out(left / RISING), posture);
        if (!find_planted(actor, frame_time(score, motion, f), planted))
            posture_move(puppet, posture, puppet->pelvis, v3(0, greater(-slump_lowest(slump, posture), 0), 0));
    }
}

static void play(arena_t *arena, const document_t *document, const actor_t *actor, const score_t *score,
                 motion_t *motion)
{
    for (int f = 0; f < motion->frame_count; f++) {
        checkpoint(arena_context(arena), "posing", (double)f / motion->frame_count);
        actor_pose(actor, frame_time(score, motion, f), motion_frame(motion, f));
    }
    if (actor->puppet->plan == PLAN_CHAIN)
        return;
    arena_t *scratch = arena_open(arena);
    give_way(scratch, document, actor, score, motion);
    arena_close(scratch);
}

performance_t perform_action(arena_t *arena, const performer_t *performer, const script_t *script,
                             const intent_t *intent)
{
    const score_t score = score_read(arena, script, intent, performer->findings);
    actor_t actor = actor_of(arena, performer, &score, intent);
    performance_t performance = performance_begin(arena, performer, script, intent, score_seconds(&score));
    if (score.has_phases)
        prepare_strike(arena, performer, script, intent, &score, &actor, &performance.terms);
    score_time_terms(arena, &score, &performance.terms);
    play(arena, performer->document, &actor, &score, &performance.motion);
    for (int l = 0; l < actor.limbs.count; l++)
        add_contacts(arena, &actor, &score, l, &performance);
    performance.contacts.loop = score.loop;
    performance.looseness = score.looseness;
    performance.tail_driven = score.holds || performer->puppet.plan == PLAN_SERPENTINE;
    return performance;
}
