// Poses a body's trunk, neck and tail from a score.
#include "motion/animate/action_actor.h"

#include "motion/animate/carriage.h"

enum { RISING_ROUNDS = 6 };
static const float HIP_OVER_KNEE = 1.5f; // how much further a hip rises than its knee, about
static const float SPRAWL = 0.6f;        // a sprawling leg counts as this share of its length high
static const float LEGLESS = 0.25f;      // the unit of a body with no legs, in sizes
static const float LEAST_LEAP = 0.35f;   // the unit of a leap is no less, in sizes: short legs jump too
static const float LEVEL_STOOP = 0.4f;   // of a trunk that already lies level on two legs
static const float LEAN = 0.12f;         // of a lunge, in units, that the body makes without its feet
static const float HOP = 0.2f;           // the height of the hop that makes the rest, as a share of its length
static const float HIGHEST_HOP = 0.2f;   // in units

static bool is_member(role_t role, part_t part)
{
    return role.part == part && role.use == USE_BONE;
}

static void add_chain(arena_t *arena, actor_t *actor, const score_t *score, subject_t subject, int first)
{
    LIST(int) bones = {0};
    for (int b = first; b >= 0; b = actor->puppet->bones[b].next)
        PUSH(arena, bones, b);
    const chain_name_t name = {.subject = subject};
    const actor_chain_t chain = {score_track(arena, score, name, CONTROL_BEND, v3(0, 0, 0)),
                                 score_track(arena, score, name, CONTROL_COIL, v3(0, 0, 0)), bones.items, bones.count};
    if (bones.count && (track_moves(&chain.bend) || track_moves(&chain.coil)))
        PUSH(arena, actor->chains, chain);
}

// A head with no neck bends for both. A chain's first bone is its anchor, unless it has no other.
static void add_chains(arena_t *arena, actor_t *actor, const score_t *score)
{
    const puppet_t *puppet = actor->puppet;
    const int neck = puppet_bone(puppet, (role_t){.part = PART_NECK}), waist = puppet->bones[puppet->pelvis].next;
    add_chain(arena, actor, score, SUBJECT_SPINE, waist < 0 && puppet->plan == PLAN_CHAIN ? puppet->pelvis : waist);
    add_chain(arena, actor, score, SUBJECT_NECK, neck >= 0 ? neck : puppet->head);
    add_chain(arena, actor, score, SUBJECT_HEAD, puppet->head);
    add_chain(arena, actor, score, SUBJECT_JAW, puppet_bone(puppet, (role_t){.part = PART_JAW}));
    add_chain(arena, actor, score, SUBJECT_TAIL, puppet_bone(puppet, (role_t){.part = PART_TAIL}));
    for (int b = 0; b < puppet->bone_count; b++)
        if (is_member(puppet->bones[b].role, PART_EXTRA) && puppet->bones[b].role.index == 0)
            add_chain(arena, actor, score, SUBJECT_EXTRA, b);
}

actor_t actor_of(arena_t *arena, const performer_t *performer, const score_t *score, const intent_t *intent)
{
    const puppet_t *puppet = &performer->puppet;
    actor_t actor = {puppet, performer_in_mood(arena, performer, &intent->mood), performer->spread,
                     .heading = quat_from_angle(v3(0, 1, 0), score->directed ? intent->heading : 0)};
    for (control_t c = 0; c < CONTROL_COUNT; c++)
        actor.body[c] = score_track(arena, score, (chain_name_t){.subject = SUBJECT_BODY}, c, v3(0, 0, 0));
    actor.trunk = posture_at_rest(arena, puppet);
    add_chains(arena, &actor, score);
    float heights = 0, legs = 0;
    for (int l = 0; l < puppet->limbs.count; l++) {
        const puppet_limb_t *limb = &puppet->limbs.items[l];
        const bool stands = performer_stands_on(performer, limb) && puppet->plan != PLAN_AQUATIC;
        PUSH(arena, actor.limbs, actor_limb_of(arena, &actor, score, limb, stands));
        heights +=
            stands ? clamp(performer->stand[limb->first].place.y, SPRAWL * limb->length, 1.5f * limb->length) : 0;
        legs += (float)stands;
    }
    actor.unit = heights > 0 ? heights / legs : LEGLESS * puppet->size;
    actor.stoop = puppet->plan == PLAN_BIPED ? lerp(LEVEL_STOOP, 1, trunk_uprightness(puppet, performer->stand)) : 1;
    actor.pivot = legs > 0 || puppet->plan != PLAN_AQUATIC ? actor.stand[puppet->pelvis].place
                                                           : posture_balance(puppet, actor.stand);
    return actor;
}

quat actor_carried(const actor_t *actor, const posture_t *posture, int bone, quat turn)
{
    const quat since = quat_multiply(posture[bone].turn, quat_inverse(actor->stand[bone].turn));
    return quat_multiply(since, quat_multiply(turn, quat_inverse(since)));
}

void actor_bend(const actor_t *actor, posture_t *posture, int bone, quat turn)
{
    posture_turn(actor->puppet, posture, bone, actor_carried(actor, posture, bone, turn));
}

// Only the lean follows the heading.
static quat headed_turn(const actor_t *actor, vec3 angles, float stoop)
{
    const vec3 lean = quat_rotate(actor->heading, v3(angles.z, 0, angles.x));
    return turn_of_angles(v3(lean.z > 0 ? stoop * lean.z : lean.z, angles.y, lean.x));
}

// A coil swings the chain by its angle, then as far the other way, and leaves the tip facing as it did.
static void bend_chain(const actor_t *actor, const actor_chain_t *chain, float time, posture_t *posture)
{
    const float share = 1 / (float)chain->count;
    for (int i = 0; i < chain->count; i++) {
        const float along = (float)(i + 1) * share;
        const float coiling = sinf(2 * PI * along) - sinf(2 * PI * (along - share));
        const vec3 angles =
            v3_step(v3_scale(track_at(&chain->bend, time, along), share), track_at(&chain->coil, time, 0), coiling);
        const part_t part = actor->puppet->bones[chain->bones[i]].role.part;
        const quat turn = headed_turn(actor, angles, part == PART_SPINE ? actor->stoop : 1);
        actor_bend(actor, posture, chain->bones[i], part == PART_JAW ? turn_of_angles(angles) : turn);
    }
}

static float lean_of_lunge(const actor_t *actor)
{
    return fabsf(actor->lunge) < LEAN * actor->unit ? actor->lunge : 0;
}

vec3 actor_flight(const actor_t *actor, float time)
{
    const float share = track_at(&actor->body[CONTROL_LUNGE], time, 0).x, length = actor->lunge - lean_of_lunge(actor);
    const float hop = 4 * share * (1 - share) * lesser(HOP * fabsf(length), HIGHEST_HOP * actor->unit);
    const float leap = track_at(&actor->body[CONTROL_LEAP], time, 0).x;
    return v3(0, hop + leap * greater(actor->unit, LEAST_LEAP * actor->puppet->size), share * length);
}

static void move_body(const actor_t *actor, float time, posture_t *posture)
{
    const puppet_t *puppet = actor->puppet;
    const quat turn = headed_turn(actor, track_at(&actor->body[CONTROL_TURN], time, 0), actor->stoop);
    const vec3 arm = v3_sub(actor->stand[puppet->pelvis].place, actor->pivot);
    vec3 shift = quat_rotate(actor->heading, v3_scale(track_at(&actor->body[CONTROL_SHIFT], time, 0), actor->unit));
    shift.z += lean_of_lunge(actor) * track_at(&actor->body[CONTROL_LUNGE], time, 0).x;
    posture_turn(puppet, posture, puppet->pelvis, turn);
    posture_move(puppet, posture, puppet->pelvis, v3_add(shift, v3_sub(quat_rotate(turn, arm), arm)));
}

// The body sinks until its feet reach the ground, and with `ground` until its trunk does, but no further.
static void find_height(const actor_t *actor, float time, posture_t *posture)
{
    const puppet_t *puppet = actor->puppet;
    const vec3 flight = actor_flight(actor, time);
    posture_move(puppet, posture, puppet->pelvis, flight);
    if (puppet->plan == PLAN_CHAIN)
        return;
    float drop = 0;
    for (int l = 0; l < actor->limbs.count; l++)
        drop = greater(drop, actor_shortfall(actor, &actor->limbs.items[l], time, posture));
    const float room = lesser(trunk_lowest(puppet, posture), posture[puppet->pelvis].place.y) - flight.y;
    drop = lesser(lerp(drop, room, clamp(track_at(&actor->body[CONTROL_GROUND], time, 0).x, 0, 1)), room);
    posture_move(puppet, posture, puppet->pelvis, v3(0, -drop, 0));
}

// Returns the deepest kneeling.
static float pose_limbs(const actor_t *actor, float time, posture_t *posture)
{
    float kneeling = 0;
    for (int l = 0; l < actor->limbs.count; l++) {
        actor_pose_limb(actor, &actor->limbs.items[l], time, posture);
        kneeling = greater(kneeling, actor_kneeling(actor, &actor->limbs.items[l], time, posture));
    }
    return kneeling;
}

// Short or thick legs crouch less than the keys say.
void actor_pose(const actor_t *actor, float time, posture_t *posture)
{
    const puppet_t *puppet = actor->puppet;
    const size_t bytes = (size_t)puppet->bone_count * sizeof *posture;
    memcpy(posture, actor->stand, bytes);
    move_body(actor, time, posture);
    for (int c = 0; c < actor->chains.count; c++)
        bend_chain(actor, &actor->chains.items[c], time, posture);
    find_height(actor, time, posture);
    memcpy(actor->trunk, posture, bytes);
    const float headroom = actor->stand[puppet->pelvis].place.y - posture[puppet->pelvis].place.y;
    float rise = 0;
    for (int round = 0;; round++) {
        const float kneeling = pose_limbs(actor, time, posture);
        if (kneeling <= 0 || rise >= headroom || round == RISING_ROUNDS)
            return;
        rise = lesser(rise + HIP_OVER_KNEE * kneeling, headroom);
        memcpy(posture, actor->trunk, bytes);
        posture_move(puppet, posture, puppet->pelvis, v3(0, rise, 0));
    }
}
