// Brings any rest pose to a stand at ease.
#include "motion/animate/carriage.h"
#include "motion/animate/serpent.h"

static const float LEAST_HANG = 9 * DEGREES, HANG_STEP = 2 * DEGREES; // of an arm, out from straight down
static const float EASY_ELBOW = 14 * DEGREES, EASY_SHOULDER = -3 * DEGREES, EASY_FINGER = 22 * DEGREES;
static const float UPRIGHT = 0.5f;      // a trunk that is less so keeps its arms as they were modelled
static const float RAISED_FOOT = 0.35f; // in lengths of its leg above the lowest foot: a higher one bears no weight
static const float SHORT_LEG_REACH =
    0.7f; // an insect crouches until even such a leg reaches, with this share of itself
static const float PERCHING = 24 * DEGREES; // the least that a standing bird's trunk rises
static const float PLANTED = 0.02f;         // in sizes
static const float LEGLESS = 0.25f;         // in sizes: stands for the length of a leg where there is none
static const float OPEN_WING = 0.6f;        // the sideways share of a wing's span above which it is folded to stand
static const float FLAT_WING = 0.93f;       // and above which it lies flat
static const float GUARD_ELBOW = 80 * DEGREES, GUARD_SWING = 12 * DEGREES;
static const float TAIL_STEP = 6 * DEGREES;
enum { TAIL_STEPS = 24 };

// Whether an arm that hangs at this angle lies outside the trunk and the legs, from the elbow down.
static bool hangs_clear(const puppet_t *puppet, const stance_t *stance, const puppet_limb_t *arm, float angle)
{
    const stance_bone_t *shoulder = &stance->bones[puppet->bones[arm->first].joint];
    const float side = side_sign(puppet, arm->first), hand = arm->length / 4;
    const float radius = puppet->bones[puppet->bones[arm->end].parent].radius;
    for (int v = 0; v < stance->flesh_count; v++) {
        const stance_bone_t *owner = stance->owners[v] >= 0 ? &stance->bones[stance->owners[v]] : NULL;
        if (!owner || (owner->role.part != PART_SPINE && owner->role.part != PART_LEG))
            continue;
        const vec3 at = v3_sub(v3_add(owner->placed, quat_rotate(owner->turn, v3_sub(stance->flesh[v], owner->head))),
                               shoulder->placed);
        const float along = -at.y / cosf(angle);
        if (along > arm->length * 0.6f && along < arm->length + hand && fabsf(at.z) < 2 * radius + hand / 2 &&
            side * at.x > along * sinf(angle) - radius / 2)
            return false;
    }
    return true;
}

static void hang_arm(const puppet_t *puppet, const stance_t *stance, posture_t *posture, const puppet_limb_t *arm)
{
    const float side = side_sign(puppet, arm->first);
    float angle = LEAST_HANG;
    while (angle < PI / 2 - A_POSE_DROP && !hangs_clear(puppet, stance, arm, angle))
        angle += HANG_STEP;
    for (int b = arm->first; b < puppet->bones[arm->first].end; b++)
        if (puppet->bones[b].role.digit > 1 && role_is_posed(puppet->bones[b].role))
            posture_turn(puppet, posture, b, quat_from_angle(BODY_FORWARD, -side * EASY_FINGER));
    const vec3 now = v3_toward(posture[arm->first].place, bone_tip(puppet, posture, arm->first));
    posture_turn(puppet, posture, arm->first, quat_between(now, v3(side * sinf(angle), -cosf(angle), 0)));
    carry_arm(puppet, posture, arm, QUAT_IDENTITY, (arm_pose_t){.swing = EASY_SHOULDER, .elbow = EASY_ELBOW});
}

static void return_to_rest(const puppet_t *puppet, posture_t *posture, const puppet_limb_t *limb)
{
    for (int b = limb->first; b < puppet->bones[limb->first].end; b++)
        posture_set_bend(puppet, posture, b, QUAT_IDENTITY);
}

// A bird lays its wings back along its flanks, with their leading edges down. A dragon half furls wings that lie
// flat, and others keep theirs as modelled.
static void rest_wing(const puppet_t *puppet, posture_t *posture, const puppet_limb_t *wing)
{
    static const float SHOULDER_SWEEP = 66 * DEGREES, SWEEP = 88 * DEGREES, TILT = 58 * DEGREES;
    const vec3 span = v3_toward(puppet->bones[wing->first].head, puppet->bones[wing->last].tip);
    const float side = side_sign(puppet, wing->first);
    if (puppet->plan != PLAN_AVIAN || fabsf(span.x) < OPEN_WING) {
        return_to_rest(puppet, posture, wing);
        if (fabsf(span.x) > FLAT_WING && puppet->plan == PLAN_QUADRUPED) {
            curl_chain(puppet, posture, puppet->bones[wing->first].next, v3(0, side * SHOULDER_SWEEP, 0));
            posture_turn(puppet, posture, wing->first, attitude(0, side * TILT / 2, side * TILT / 2));
        }
        return;
    }
    lay_wing_level(puppet, posture, wing, 0);
    const int second = puppet->bones[wing->first].next;
    if (second >= 0)
        posture_turn(puppet, posture, second, quat_from_angle(BODY_UP, side * (SWEEP - SHOULDER_SWEEP)));
    posture_turn(puppet, posture, wing->first, attitude(0, side * (second >= 0 ? SHOULDER_SWEEP : SWEEP), 0));
    posture_turn(puppet, posture, wing->first, quat_from_angle(BODY_FORWARD, -side * TILT));
}

// A bird that was modelled in flight raises its breast and its neck.
static void perch(const puppet_t *puppet, const posture_t *spread, posture_t *posture)
{
    const float rise = asinf(sqrtf(trunk_uprightness(puppet, spread))), pitch = lesser(rise - PERCHING, 0);
    carry_trunk(puppet, spread, posture,
                (carriage_t){attitude(pitch, 0, 0), attitude(pitch, 0, 0), QUAT_IDENTITY, 1.5f * pitch});
    for (int i = 0; i < puppet->limbs.count; i++) {
        const int first = puppet->limbs.items[i].first;
        if (puppet->bones[first].role.part == PART_LEG)
            posture_set_turn(puppet, posture, first, spread[first].turn);
    }
}

static posture_t *neutral_posture(arena_t *arena, const performer_t *performer, const known_rig_t *rig)
{
    const puppet_t *puppet = &performer->puppet;
    posture_t *posture = posture_at_rest(arena, puppet);
    if (puppet->plan == PLAN_CHAIN || puppet->bones[puppet->pelvis].role.part != PART_SPINE)
        return posture;
    if (puppet->plan == PLAN_SERPENTINE) {
        uncoil_serpent(arena, puppet, posture);
        return posture;
    }
    arena_t *scratch = arena_open(arena);
    const gathered_t gathered = document_gather(scratch, performer->document, NULL);
    const rig_weights_t weights = document_weights(scratch, performer->document, &gathered, &rig->found);
    stance_t stance = stance_read(scratch, rig, gathered.soup.points, gathered.soup.point_count, weights);
    stance_take(&stance, REST_NEUTRAL);
    for (int b = 0; b < puppet->bone_count; b++)
        if (role_is_posed(puppet->bones[b].role))
            posture_set_turn(puppet, posture, b, stance.bones[puppet->bones[b].joint].turn);
    for (int i = 0; i < puppet->limbs.count && puppet->plan == PLAN_BIPED; i++) {
        const puppet_limb_t *limb = &puppet->limbs.items[i];
        if (limb_part(puppet, limb) == PART_ARM && trunk_uprightness(puppet, posture) > UPRIGHT)
            hang_arm(puppet, &stance, posture, limb);
        else if (limb_part(puppet, limb) == PART_ARM)
            return_to_rest(puppet, posture, limb);
    }
    arena_close(scratch);
    return posture;
}

static bool is_leg(const puppet_t *puppet, const puppet_limb_t *limb)
{
    return limb_part(puppet, limb) == PART_LEG && limb->sole_count > 0 && limb->length > 0 &&
           puppet->plan != PLAN_AQUATIC && puppet->plan != PLAN_SERPENTINE;
}

// A slender tail that was modelled straight out is let down. A thick one balances the body, and stays.
static void relax_tail(const puppet_t *puppet, posture_t *posture)
{
    static const float SLENDER = 0.45f, LEVEL = 0.95f, SAG = 24 * DEGREES;
    const int tail = puppet_bone(puppet, (role_t){.part = PART_TAIL});
    if (chain_count(puppet, tail) < 2)
        return;
    float length = 0, girth = 0;
    int last = tail;
    for (int b = puppet->pelvis; b >= 0; b = puppet->bones[b].next)
        girth = greater(girth, puppet->bones[b].radius);
    for (int b = tail; b >= 0; last = b, b = puppet->bones[b].next)
        length += v3_distance(puppet->bones[b].head, puppet->bones[b].tip);
    const float behind = posture[tail].place.z - bone_tip(puppet, posture, last).z;
    if (behind > LEVEL * length && puppet->bones[puppet->bones[tail].next].radius < SLENDER * girth) {
        posture_turn(puppet, posture, tail, attitude(-2 * SAG, 0, 0));
        curl_chain(puppet, posture, puppet->bones[tail].next, v3(SAG, 0, 0));
    }
}

// A tail that hung far below the feet is carried behind.
static void raise_tail(const puppet_t *puppet, posture_t *posture)
{
    const int tail = puppet_bone(puppet, (role_t){.part = PART_TAIL});
    for (int step = 0; tail >= 0 && step < TAIL_STEPS; step++) {
        float lowest = 0;
        for (int b = tail; b >= 0; b = puppet->bones[b].next)
            lowest = lesser(lowest, bone_tip(puppet, posture, b).y - puppet->bones[b].radius);
        if (lowest > -PLANTED * puppet->size)
            return;
        curl_chain(puppet, posture, tail, v3(TAIL_STEP, 0, 0));
        posture_turn(puppet, posture, tail, attitude(TAIL_STEP / 2, 0, 0));
    }
}

// Sinks until the highest foot that bears weight is down, unless the belly is first.
static void stand_on_ground(const puppet_t *puppet, posture_t *posture)
{
    float lowest = INFINITY, floor = -INFINITY;
    for (int i = 0; i < puppet->limbs.count; i++)
        if (is_leg(puppet, &puppet->limbs.items[i]))
            lowest = lesser(lowest, sole_height(puppet, posture, &puppet->limbs.items[i]));
    for (int i = 0; i < puppet->limbs.count; i++) {
        const puppet_limb_t *leg = &puppet->limbs.items[i];
        if (is_leg(puppet, leg) && sole_height(puppet, posture, leg) < lowest + RAISED_FOOT * leg->length)
            floor = greater(floor, sole_height(puppet, posture, leg));
        else if (is_leg(puppet, leg) && (puppet->plan == PLAN_HEXAPOD || puppet->plan == PLAN_OCTOPOD))
            floor = greater(floor, lesser(posture[leg->first].place.y - SHORT_LEG_REACH * leg->length,
                                          trunk_lowest(puppet, posture) - PLANTED * puppet->size));
    }
    floor = isfinite(floor) ? lesser(floor, trunk_lowest(puppet, posture)) : posture_lowest(puppet, posture);
    posture_move(puppet, posture, puppet->pelvis, v3(0, isfinite(floor) ? -floor : 0, 0));
    for (int i = 0; i < puppet->limbs.count; i++) {
        const puppet_limb_t *leg = &puppet->limbs.items[i];
        if (!is_leg(puppet, leg) || posture[leg->first].place.y > leg->length + puppet->size / 4)
            continue;
        const vec3 grip = limb_grip(puppet, posture, leg);
        set_foot(puppet, posture, leg, v3(grip.x, grip.y - sole_height(puppet, posture, leg), grip.z), 0);
    }
    raise_tail(puppet, posture);
    lift_off_ground(puppet, posture);
}

bool performer_stands_on(const performer_t *performer, const puppet_limb_t *limb)
{
    const puppet_t *puppet = &performer->puppet;
    return is_leg(puppet, limb) && sole_height(puppet, performer->stand, limb) < PLANTED * puppet->size;
}

static float leg_length(const performer_t *performer)
{
    const puppet_t *puppet = &performer->puppet;
    float least = INFINITY, sum = 0, count = 0;
    for (int i = 0; i < puppet->limbs.count; i++) {
        const puppet_limb_t *leg = &puppet->limbs.items[i];
        if (!performer_stands_on(performer, leg))
            continue;
        const vec3 grip = limb_grip(puppet, performer->stand, leg);
        const float length = v3_distance(performer->stand[leg->first].place, v3(grip.x, 0, grip.z));
        least = lesser(least, length), sum += length, count++;
    }
    return greater(count > 0 ? (least + sum / count) / 2 : LEGLESS * puppet->size, PLANTED * puppet->size);
}

performer_t performer_of(arena_t *arena, const document_t *document, const known_rig_t *rig, findings_t *findings)
{
    performer_t performer = {.document = document, .puppet = puppet_of(arena, document, rig), .findings = findings};
    const puppet_t *puppet = &performer.puppet;
    if (!(puppet->size > 0))
        fail(arena_context(arena), FAILURE_INPUT,
             "the rig has no size, so it cannot move; 'sinew rig' makes a new one");
    posture_t *spread = neutral_posture(arena, &performer, rig);
    posture_t *stand = COPY(arena, posture_t, spread, puppet->bone_count);
    if (puppet->plan == PLAN_AVIAN)
        perch(puppet, spread, stand);
    if (puppet->plan == PLAN_QUADRUPED)
        relax_tail(puppet, stand);
    for (int i = 0; i < puppet->limbs.count; i++)
        if (limb_part(puppet, &puppet->limbs.items[i]) == PART_WING)
            rest_wing(puppet, stand, &puppet->limbs.items[i]);
    if (puppet->plan != PLAN_CHAIN)
        stand_on_ground(puppet, stand);
    posture_move(puppet, spread, puppet->pelvis, v3_sub(stand[puppet->pelvis].place, spread[puppet->pelvis].place));
    performer.stand = stand;
    performer.spread = spread;
    performer.hip_height = stand[puppet->pelvis].place.y;
    performer.leg_length = leg_length(&performer);
    return performer;
}

posture_t *performer_in_mood(arena_t *arena, const performer_t *performer, const mood_t *mood)
{
    const puppet_t *puppet = &performer->puppet;
    const posture_t *stand = performer->stand;
    posture_t *posture = COPY(arena, posture_t, stand, puppet->bone_count);
    if (!performer_has_feet(performer) && puppet->plan != PLAN_BIPED)
        return posture;
    const float upright = trunk_uprightness(puppet, stand), lean = mood->lean * upright;
    const quat chest = attitude(lean * 1.4f, 0, 0);
    carry_trunk(puppet, stand, posture,
                (carriage_t){attitude(lean / 2, 0, 0), chest, attitude(mood->droop, 0, 0),
                             mood->droop / 2 + (mood->lean - lean)});
    curl_chain(puppet, posture, puppet_bone(puppet, (role_t){.part = PART_TAIL}), v3(-1.5f * mood->droop, 0, 0));
    const float sink = lesser(mood->crouch * lesser(performer->hip_height, performer->leg_length),
                              greater(trunk_lowest(puppet, posture), 0) / 2);
    posture_move(puppet, posture, puppet->pelvis, v3(0, -sink, -sinf(lean) * performer->hip_height / 6));
    for (int i = 0; i < puppet->limbs.count; i++) {
        const puppet_limb_t *limb = &puppet->limbs.items[i];
        if (limb_part(puppet, limb) == PART_ARM)
            carry_arm(puppet, posture, limb, chest,
                      (arm_pose_t){.swing = lean * 1.2f + upright * mood->guard * GUARD_SWING,
                                   .elbow = upright * mood->guard * GUARD_ELBOW,
                                   .wrist = -upright * mood->guard * GUARD_SWING,
                                   .fist = upright * mood->guard * EASY_FINGER});
        if (performer_stands_on(performer, limb)) {
            posture_set_turn(puppet, posture, limb->first, stand[limb->first].turn);
            set_foot(puppet, posture, limb, limb_grip(puppet, stand, limb), 0);
        }
    }
    lift_off_ground(puppet, posture);
    return posture;
}

bool performer_has_feet(const performer_t *performer)
{
    for (int i = 0; i < performer->puppet.limbs.count; i++)
        if (performer_stands_on(performer, &performer->puppet.limbs.items[i]))
            return true;
    return false;
}
