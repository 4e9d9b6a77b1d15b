// Legs: straight under a person, standing under a beast or a bird, and spread round an insect or a spider.
#include "motion/stance.h"

static const float MOST_ROLL = 70 * DEGREES;
static const float OWN_SPREAD = 20 * DEGREES, ACTION_SPREAD = 4.5f * DEGREES, MOST_KNOCK = 3 * DEGREES;
static const float OWN_TOE_OUT = 30 * DEGREES; // that a settled foot keeps
// An ankle is about this far above its ball, seen from there; the sole is sought within the range of that.
static const float FOOT_SLOPE = 28 * DEGREES, SOLE_RANGE = 36 * DEGREES;
static const float SOLE_PLAY = 25 * DEGREES; // a settled foot that is this near to flat is flat already
static const float TOE_PLAY = 15 * DEGREES;
static const float HOCK_HEIGHT = 0.25f, HOCK_SLOPE = 45 * DEGREES; // in legs: an ankle this high and steep is a hock
static const float ACTION_STRIDE = 8 * DEGREES;                    // of a standing leg from upright, that is left alone
static const float FORELEG_ZIGZAG = 15 * DEGREES, HIND_LEG_ZIGZAG = 32 * DEGREES; // of a standing leg's bones
static const float PAW_LEAN = 20 * DEGREES;                                       // the least, forward
static const float SPRAWL = 0.45f; // a leg that reaches out by this share of its span is a lizard's or a frog's
static const float UNEVEN_FAN = 15 * DEGREES; // of an insect's leg from its even place, that is left alone
enum { SOLE_STEPS = 37, MOST_LEG_PAIRS = 16, PERSON_LEG_BONES = 4 };

static int bone_along(const stance_t *stance, int bone, int steps)
{
    for (; bone >= 0 && steps > 0; steps--)
        bone = stance->bones[bone].next;
    return bone;
}

static float chain_length(const stance_t *stance, int bone)
{
    float length = 0;
    for (; bone >= 0; bone = stance->bones[bone].next)
        length += v3_distance(stance->bones[bone].head, stance->bones[bone].tip);
    return length;
}

static void turn_chain(stance_t *stance, int first, quat turn)
{
    for (int b = stance_chain_end(stance, first); b != first; b = stance->bones[b].carrier)
        if (stance->bones[b].turned)
            stance_add_turn(stance, b, turn);
    stance_add_turn(stance, first, turn);
}

// Opens a folded leg to the zigzag that a standing one has. Its last bone may lie forward along the ground.
static void unfold_legs(stance_t *stance, int left_leg)
{
    const vec3 span = stance_span(stance, left_leg);
    const float most = stance->bones[left_leg].role.pair == 0 ? FORELEG_ZIGZAG : HIND_LEG_ZIGZAG;
    if (fabsf(span.x) > SPRAWL * v3_length(span))
        return;
    for (int b = left_leg; b >= 0 && stance->bones[b].twin >= 0; b = stance->bones[b].next) {
        const vec3 along = stance_direction(stance, b);
        const float lean = atan2f(along.z, -along.y);
        const bool is_paw =
            stance->bones[b].role.index >= 2 && (stance->bones[b].next < 0 || stance->bones[b].role.index > 2);
        const float wanted = is_paw ? clamp(lean, PAW_LEAN, PI / 2) : clamp(lean, -most, most);
        turn_chain(stance, b, quat_from_angle(BODY_LEFT, lean - wanted));
        turn_chain(stance, stance->bones[b].twin, quat_from_angle(BODY_LEFT, lean - wanted));
    }
}

static void swing_under(stance_t *stance, int left_leg)
{
    const vec3 span = stance_span(stance, left_leg);
    const float stride = atan2f(span.z, -span.y);
    const quat swing = quat_from_angle(BODY_LEFT, stride - angle_tolerated(stride, ACTION_STRIDE));
    turn_chain(stance, left_leg, swing);
    turn_chain(stance, stance->bones[left_leg].twin, swing);
}

// A leg that was raised in a step is more folded than the one that bore the weight.
void stance_stand_legs(stance_t *stance, int left_leg)
{
    const int right_leg = stance->bones[left_leg].twin;
    if (right_leg < 0)
        return;
    const bool left_bears = v3_length(stance_span(stance, left_leg)) > v3_length(stance_span(stance, right_leg));
    stance_mirror_limbs(stance, left_leg, stance->settled ? 0.5f : (float)left_bears);
    if (stance->settled)
        return;
    swing_under(stance, left_leg);
    if (stance->plan == PLAN_QUADRUPED) {
        unfold_legs(stance, left_leg);
        swing_under(stance, left_leg);
    }
}

static bool is_digitigrade(const stance_t *stance, int thigh)
{
    const int foot = bone_along(stance, thigh, 2);
    if (foot < 0 || stance->bones[foot].next < 0)
        return false;
    const bool high = -stance_span(stance, foot).y > HOCK_HEIGHT * -stance_span(stance, thigh).y;
    const bool steep = -stance_direction(stance, foot).y > sinf(HOCK_SLOPE);
    const bool is_long = chain_length(stance, foot) > HOCK_HEIGHT * chain_length(stance, thigh);
    return is_long && (stance->settled ? high && steep : bone_along(stance, thigh, PERSON_LEG_BONES) >= 0);
}

// The forward pitch at which the foot's flesh would come to rest on a floor: where its middle lies lowest.
static float resting_pitch(const stance_t *stance, int foot)
{
    const quat turn = stance_turn(stance, foot);
    const vec3 along = stance_direction(stance, foot);
    const float usual = FOOT_SLOPE - atan2f(-along.y, along.z);
    float lowest[SOLE_STEPS];
    vec3 ups[SOLE_STEPS], middle = {{0}};
    for (int i = 0; i < SOLE_STEPS; i++) {
        const quat pitch = quat_from_angle(BODY_LEFT, usual + SOLE_RANGE * (2.0f * (float)i / (SOLE_STEPS - 1) - 1));
        ups[i] = quat_rotate(quat_inverse(quat_multiply(pitch, turn)), BODY_UP);
        lowest[i] = INFINITY;
    }
    int count = 0, best = SOLE_STEPS / 2;
    for (int v = 0; v < stance->flesh_count; v++) {
        if (stance->owners[v] != foot)
            continue;
        const vec3 offset = v3_sub(stance->flesh[v], stance->bones[foot].head);
        middle = v3_lerp(middle, offset, 1 / (float)++count);
        for (int i = 0; i < SOLE_STEPS; i++)
            lowest[i] = lesser(lowest[i], v3_dot(offset, ups[i]));
    }
    for (int i = 0; i < SOLE_STEPS && count > 0; i++)
        if (v3_dot(middle, ups[i]) - lowest[i] < v3_dot(middle, ups[best]) - lowest[best])
            best = i;
    return usual + SOLE_RANGE * (2.0f * (float)best / (SOLE_STEPS - 1) - 1);
}

// `standing` is the turn that leaves the foot on the ground as it was.
static void plant_foot(stance_t *stance, int foot, quat standing)
{
    stance_bone_t *bone = &stance->bones[foot];
    const quat carried = stance_turn(stance, foot);
    if (stance->settled) {
        stance_add_turn(stance, foot, quat_multiply(standing, quat_inverse(carried)));
        const vec3 along = stance_direction(stance, foot);
        if (fabsf(resting_pitch(stance, foot)) < SOLE_PLAY || v3_length(along) == 0 || -along.y < sinf(HOCK_SLOPE)) {
            const float heading = along.z > 0 ? atan2f(along.x, along.z) : 0;
            stance_roll(stance, foot, BODY_UP, clamp(heading, -OWN_TOE_OUT, OWN_TOE_OUT) - heading);
            return;
        }
        bone->turn = carried;
    }
    if (v3_length(stance_direction(stance, foot)) == 0)
        return;
    stance_aim(stance, foot, v3_reject(stance_direction(stance, foot), BODY_LEFT));
    stance_roll(stance, foot, BODY_LEFT, resting_pitch(stance, foot));
    for (int b = bone->next; b >= 0; b = stance->bones[b].next) {
        const vec3 along = stance_direction(stance, b);
        const float slope = angle_tolerated(atan2f(along.y, along.z), TOE_PLAY);
        stance_aim(stance, b, v3(0, sinf(slope), cosf(slope)));
    }
}

// The knee's bend says how the thigh is rolled; where the leg is straight, the foot does.
static void straighten_leg(stance_t *stance, int thigh, vec3 down)
{
    const int shin = stance->bones[thigh].next, foot = bone_along(stance, thigh, 2);
    stance_aim(stance, thigh, down);
    if (shin < 0)
        return;
    const vec3 lower = stance_direction(stance, shin), bend = v3_reject(lower, down);
    const float roll = angle_about(down, bend, v3(0, 0, -1));
    const float trust = fabsf(roll) < MOST_ROLL ? hinge_clarity(down, lower) : 0;
    stance_roll(stance, thigh, down, trust * roll);
    stance_aim(stance, shin, down);
    const vec3 toes = foot >= 0 ? v3_reject(stance_direction(stance, foot), down) : v3(0, 0, 0);
    if (stance->settled || v3_length(toes) < BEND_DOUBTFUL)
        return;
    const float heading = clamp(angle_about(down, toes, BODY_FORWARD), -MOST_ROLL, MOST_ROLL);
    stance_roll(stance, shin, down, heading);
    stance_roll(stance, thigh, down, (1 - trust) * heading);
}

static float spread_of(const stance_t *stance, int thigh)
{
    const int foot = bone_along(stance, thigh, 2);
    const vec3 leg = v3_sub(stance_span(stance, thigh), foot >= 0 ? stance_span(stance, foot) : v3(0, 0, 0));
    return asinf(clamp(on_side(v3_unit(leg), stance->bones[thigh].role.side).x, -1, 1));
}

void stance_stand_upright(stance_t *stance, int left_leg)
{
    const int legs[2] = {left_leg, stance->bones[left_leg].twin};
    const quat hips = stance_turn(stance, stance->pelvis);
    const quat standing = quat_angle(hips, quat_twist(hips, BODY_UP)) < HUNCH ? quat_twist(hips, BODY_UP) : hips;
    for (int i = 0; i < 2 && legs[i] >= 0 && stance->settled; i++)
        stance_add_turn(stance, legs[i], quat_multiply(standing, quat_inverse(stance_turn(stance, legs[i]))));
    if (legs[1] >= 0 && is_digitigrade(stance, left_leg)) {
        stance_stand_legs(stance, left_leg);
        return;
    }
    const float own = (spread_of(stance, left_leg) + spread_of(stance, legs[legs[1] >= 0])) / 2;
    const float spread = stance->settled ? clamp(own, -MOST_KNOCK, OWN_SPREAD) : clamp(own, 0, ACTION_SPREAD);
    for (int i = 0; i < 2 && legs[i] >= 0; i++) {
        straighten_leg(stance, legs[i], on_side(v3(sinf(spread), -cosf(spread), 0), stance->bones[legs[i]].role.side));
        if (bone_along(stance, legs[i], 2) >= 0)
            plant_foot(stance, bone_along(stance, legs[i], 2), standing);
    }
}

// Swings a pair of legs about the vertical, and then up or down until their tips are at a height.
static void swing_pair(stance_t *stance, int left, float swing, float height)
{
    const int legs[2] = {left, stance->bones[left].twin};
    for (int i = 0; i < 2; i++) {
        turn_chain(stance, legs[i], quat_from_angle(BODY_UP, i ? swing : -swing));
        const vec3 span = stance_span(stance, legs[i]), level = v3_unit(v3_reject(span, BODY_UP));
        if (stance->settled || v3_length(level) == 0)
            continue;
        const float sine = clamp((height - stance->bones[legs[i]].placed.y) / v3_length(span), -1, 1);
        const vec3 wanted = v3_step(v3_scale(level, sqrtf(1 - sine * sine)), BODY_UP, sine);
        turn_chain(stance, legs[i], quat_between(v3_unit(span), wanted));
    }
}

// The first and last pairs bound the fan.
void stance_spread_legs(stance_t *stance)
{
    int legs[MOST_LEG_PAIRS], count = 0;
    float bearings[MOST_LEG_PAIRS], height = 0;
    stance_place(stance);
    for (int pair = 0; pair < MOST_LEG_PAIRS; pair++) {
        const int leg = stance_bone(stance, (role_t){.part = PART_LEG, .pair = pair, .side = SIDE_LEFT});
        if (leg < 0 || stance->bones[leg].twin < 0)
            continue;
        const vec3 span = stance_span(stance, leg);
        bearings[count] = atan2f(span.z, span.x);
        legs[count++] = leg;
        height = lerp(height, stance->bones[leg].placed.y + span.y, 1 / (float)count);
    }
    for (int i = 0; i < count && count > 1; i++) {
        const float off = bearings[i] - lerp(bearings[0], bearings[count - 1], (float)i / (float)(count - 1));
        swing_pair(stance, legs[i], (stance->settled ? angle_tolerated(off, 2 * UNEVEN_FAN) : 0) - off, height);
    }
}
