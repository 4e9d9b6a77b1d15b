// A biped's arms: straight, with the elbows' creases forward, palms down and fingers straight.
#include "motion/stance.h"

static const float MOST_ROLL = 125 * DEGREES;       // an elbow that asks for more is taken to bend the other way
static const float FOREARM_SHARE = 0.5f;            // of the roll that turns the palm down
static const float FINGER_SPREAD = 4 * DEGREES;     // the most, either way
static const float THUMB_PLAY = 15 * DEGREES;       // from its usual direction, that is left alone
static const float MITTEN_PLAY = 20 * DEGREES;      // likewise of a palm that no fingers vouch for
static const float SHORTEST_PALM = 0.2f;            // in forearms: fingers that start nearer start at the wrist
static const vec3 THUMB = {{0.78f, -0.39f, 0.49f}}; // of the left hand in a T pose
enum { MOST_DIGITS = 8 };

static int digit_of(const stance_t *stance, int arm, int digit)
{
    const role_t role = stance->bones[arm].role;
    return stance_bone(stance, (role_t){.part = PART_ARM, .pair = role.pair, .side = role.side, .digit = digit});
}

static void roll_to_elbow(stance_t *stance, int upper, vec3 out)
{
    const vec3 lower = stance_direction(stance, stance->bones[upper].next), bend = v3_reject(lower, out);
    const float roll = angle_about(out, bend, BODY_FORWARD);
    if (fabsf(roll) < MOST_ROLL)
        stance_roll(stance, upper, out, roll * hinge_clarity(out, lower));
}

// A hand points at its knuckles, however its fingers curl.
static void aim_hand(stance_t *stance, int hand, vec3 out)
{
    const stance_bone_t *bone = &stance->bones[hand], *forearm = &stance->bones[bone->carrier];
    const float shortest = SHORTEST_PALM * v3_distance(forearm->head, forearm->tip);
    vec3 palm = {{0}};
    for (int digit = 2; digit <= MOST_DIGITS; digit++) {
        const int b = digit_of(stance, hand, digit);
        if (b < 0)
            continue;
        const bool in_palm = v3_distance(stance->bones[b].head, bone->head) < shortest;
        palm = v3_add(palm, v3_sub(in_palm ? stance->bones[b].tip : stance->bones[b].head, bone->head));
    }
    if (v3_length(palm) > 0)
        stance_add_turn(stance, hand, quat_between(quat_rotate(stance_turn(stance, hand), v3_unit(palm)), out));
    else
        stance_aim(stance, hand, out);
}

static vec3 bone_middle(const stance_t *stance, int bone)
{
    return v3_lerp(stance->bones[bone].head, stance->bones[bone].tip, 0.5f);
}

// By the row of fingers; failing that by the thumb; failing that by the flat of the hand.
static float palm_roll(const stance_t *stance, int hand, vec3 out)
{
    int first = -1, last = -1;
    for (int digit = 2; digit <= MOST_DIGITS; digit++) {
        const int b = digit_of(stance, hand, digit);
        first = first < 0 ? b : first;
        last = b >= 0 ? b : last;
    }
    const quat turn = stance_turn(stance, hand);
    if (first != last)
        return angle_about(out, quat_rotate(turn, v3_sub(bone_middle(stance, first), bone_middle(stance, last))),
                           BODY_FORWARD);
    const int thumb = digit_of(stance, hand, 1);
    const float roll =
        thumb < 0 ? stance_flat_roll(stance, hand, out)
                  : angle_about(out, quat_rotate(turn, v3_sub(stance->bones[thumb].tip, stance->bones[hand].head)),
                                BODY_FORWARD);
    return roll - angle_tolerated(roll, MITTEN_PLAY);
}

static void straighten_fingers(stance_t *stance, int hand, quat drop)
{
    const side_t side = stance->bones[hand].role.side;
    for (int digit = 2; digit <= MOST_DIGITS; digit++) {
        const int first = digit_of(stance, hand, digit);
        if (first < 0)
            continue;
        const float spread = clamp(stance_direction(stance, first).z, -FINGER_SPREAD, FINGER_SPREAD);
        for (int b = first; b >= 0; b = stance->bones[b].next)
            stance_aim(stance, b, on_side(quat_rotate(drop, v3(1, 0, spread)), side));
    }
    const vec3 usual = v3_unit(on_side(quat_rotate(drop, THUMB), side));
    for (int b = digit_of(stance, hand, 1); b >= 0; b = stance->bones[b].next) {
        const vec3 off = quat_to_turn(quat_between(usual, stance_direction(stance, b)));
        const float kept = stance->settled ? angle_tolerated(v3_length(off), THUMB_PLAY) : 0;
        stance_aim(stance, b, quat_rotate(quat_from_turn(v3_scale(v3_unit(off), kept)), usual));
    }
}

static void turn_arm(stance_t *stance, int upper, float drop)
{
    const quat dropped = quat_from_angle(BODY_FORWARD, -drop);
    const vec3 out = on_side(quat_rotate(dropped, BODY_LEFT), stance->bones[upper].role.side);
    const int lower = stance->bones[upper].next, hand = stance_chain_end(stance, upper);
    stance_aim(stance, upper, out);
    if (lower < 0)
        return;
    roll_to_elbow(stance, upper, out);
    for (int b = lower; b != hand; b = stance->bones[b].next)
        stance_aim(stance, b, out);
    aim_hand(stance, hand, out);
    const float roll = palm_roll(stance, hand, out);
    stance_roll(stance, hand, out, roll);
    if (lower != hand)
        stance_roll(stance, stance->bones[hand].carrier, out, FOREARM_SHARE * roll);
    straighten_fingers(stance, hand, dropped);
}

void stance_turn_arms(stance_t *stance, int left_arm, float drop)
{
    turn_arm(stance, left_arm, drop);
    if (stance->bones[left_arm].twin >= 0)
        turn_arm(stance, stance->bones[left_arm].twin, drop);
}
