#include "motion/stance.h"

static const float SHORTEST_BONE = 1e-3f;     // in sizes: a shorter one has no direction
static const float FLAT = 0.35f;              // the least (wide - thin) / (wide + thin), in variances
static const float WING_SWEEP = 35 * DEGREES; // that a spread wing's bone may have, forward or back
static const float WING_LIFT = 15 * DEGREES;  // and up or down
static const float UNEVEN_FEET = 6 * DEGREES; // the slope from hind to front feet that a standing body may have
enum { LEVELLING_ROUNDS = 4, LEAST_FLAT_POINTS = 8 };

quat stance_turn(const stance_t *stance, int bone)
{
    while (bone >= 0 && !stance->bones[bone].turned)
        bone = stance->bones[bone].carrier;
    return bone >= 0 ? stance->bones[bone].turn : QUAT_IDENTITY;
}

int stance_chain_end(const stance_t *stance, int bone)
{
    while (stance->bones[bone].next >= 0)
        bone = stance->bones[bone].next;
    return bone;
}

bool stance_carries(const stance_t *stance, int carrier, int bone)
{
    while (bone >= 0 && bone != carrier)
        bone = stance->bones[bone].carrier;
    return bone >= 0;
}

static vec3 turned_bone(const stance_t *stance, int bone)
{
    return quat_rotate(stance_turn(stance, bone), v3_sub(stance->bones[bone].tip, stance->bones[bone].head));
}

vec3 stance_direction(const stance_t *stance, int bone)
{
    const vec3 along = turned_bone(stance, bone);
    return v3_length(along) > SHORTEST_BONE * stance->size ? v3_unit(along) : v3(0, 0, 0);
}

vec3 stance_span(const stance_t *stance, int bone)
{
    vec3 span = {{0}};
    for (; bone >= 0; bone = stance->bones[bone].next)
        span = v3_add(span, turned_bone(stance, bone));
    return span;
}

void stance_add_turn(stance_t *stance, int bone, quat turn)
{
    stance->bones[bone].turn = quat_unit(quat_multiply(turn, stance_turn(stance, bone)));
    stance->bones[bone].turned = true;
}

void stance_aim(stance_t *stance, int bone, vec3 direction)
{
    const vec3 now = stance_direction(stance, bone);
    if (v3_length(now) > 0 && v3_length(direction) > 0)
        stance_add_turn(stance, bone, quat_between(now, v3_unit(direction)));
}

void stance_roll(stance_t *stance, int bone, vec3 axis, float angle)
{
    stance_add_turn(stance, bone, quat_from_angle(axis, angle));
}

float stance_flat_roll(const stance_t *stance, int bone, vec3 axis)
{
    const quat back = quat_inverse(stance_turn(stance, bone));
    const vec3 level = v3_unit(v3_cross(axis, BODY_UP));
    const vec3 u = quat_rotate(back, level), w = quat_rotate(back, v3_cross(axis, level));
    float count = 0, su = 0, sw = 0, uu = 0, ww = 0, uw = 0;
    for (int v = 0; v < stance->flesh_count; v++) {
        const int owner = stance->owners[v];
        if (owner < 0 || (owner != bone && (stance->bones[owner].carrier != bone || !stance->bones[owner].role.digit)))
            continue;
        const vec3 offset = v3_sub(stance->flesh[v], stance->bones[bone].head);
        const float a = v3_dot(offset, u), b = v3_dot(offset, w);
        count++;
        su += a;
        sw += b;
        uu += a * a;
        ww += b * b;
        uw += a * b;
    }
    if (count < LEAST_FLAT_POINTS)
        return 0;
    uu -= su * su / count;
    ww -= sw * sw / count;
    uw -= su * sw / count;
    return hypotf(uu - ww, 2 * uw) > FLAT * (uu + ww) ? -atan2f(2 * uw, uu - ww) / 2 : 0;
}

void stance_mirror_limbs(stance_t *stance, int left, float left_share)
{
    for (int b = left; b >= 0 && stance->bones[b].twin >= 0; b = stance->bones[b].next) {
        const int twin = stance->bones[b].twin;
        const vec3 mean =
            v3_lerp(on_side(stance_direction(stance, twin), SIDE_RIGHT), stance_direction(stance, b), left_share);
        stance_aim(stance, b, mean);
        stance_aim(stance, twin, on_side(mean, SIDE_RIGHT));
    }
}

static void spread_wings(stance_t *stance, int left)
{
    for (int b = left; b >= 0 && stance->bones[b].twin >= 0; b = stance->bones[b].next) {
        const int sides[2] = {b, stance->bones[b].twin};
        const vec3 now =
            v3_unit(v3_add(stance_direction(stance, b), on_side(stance_direction(stance, sides[1]), SIDE_RIGHT)));
        const float lift = angle_tolerated(asinf(clamp(now.y, -1, 1)), WING_LIFT);
        const float sweep = angle_tolerated(atan2f(now.z, now.x), WING_SWEEP);
        const vec3 out = v3(cosf(lift) * cosf(sweep), sinf(lift), cosf(lift) * sinf(sweep));
        const bool was_folded = v3_length(now) > 0 && v3_dot(now, out) < cosf(WING_SWEEP);
        for (int i = 0; i < 2; i++) {
            const vec3 axis = on_side(out, stance->bones[sides[i]].role.side);
            stance_aim(stance, sides[i], axis);
            if (was_folded)
                stance_roll(stance, sides[i], axis, stance_flat_roll(stance, sides[i], axis));
        }
    }
}

static void turn_pair(stance_t *stance, int left, rest_t rest)
{
    const role_t role = stance->bones[left].role;
    const bool is_biped = stance->plan == PLAN_BIPED, is_first = role.pair == 0;
    if (role.digit) {
        if (!is_biped || role.part != PART_ARM || !is_first)
            stance_mirror_limbs(stance, left, 0.5f);
    } else if (role.part == PART_ARM && is_biped && is_first) {
        stance_turn_arms(stance, left, rest == REST_T ? 0 : A_POSE_DROP);
    } else if (role.part == PART_LEG && is_biped) {
        stance_stand_upright(stance, left);
    } else if (role.part == PART_LEG && (stance->plan == PLAN_QUADRUPED || stance->plan == PLAN_AVIAN)) {
        stance_stand_legs(stance, left);
    } else if (role.part == PART_WING && (stance->plan == PLAN_AVIAN || stance->plan == PLAN_QUADRUPED)) {
        spread_wings(stance, left);
    } else {
        stance_mirror_limbs(stance, left, 0.5f);
    }
}

void stance_place(stance_t *stance)
{
    for (int i = 0; i < stance->count; i++) {
        stance_bone_t *bone = &stance->bones[stance->order[i]];
        bone->placed = bone->head;
        if (bone->carrier < 0)
            continue;
        const stance_bone_t *carrier = &stance->bones[bone->carrier];
        bone->placed =
            v3_add(carrier->placed, quat_rotate(stance_turn(stance, bone->carrier), v3_sub(bone->head, carrier->head)));
    }
}

static void turn_body(stance_t *stance, rest_t rest, float pitch)
{
    for (int b = 0; b < stance->count; b++)
        stance->bones[b].turned = false;
    stance_turn_trunk(stance, pitch);
    for (int i = 0; i < stance->count; i++) {
        const stance_bone_t *bone = &stance->bones[stance->order[i]];
        if (stance_is_core(bone->role) && bone->role.side != SIDE_MIDDLE && bone->carrier >= 0 &&
            !same_chain(stance->bones[bone->carrier].role, bone->role) &&
            (bone->twin < 0 || bone->role.side == SIDE_LEFT))
            turn_pair(stance, stance->order[i], rest);
    }
    if (stance->plan == PLAN_HEXAPOD || stance->plan == PLAN_OCTOPOD)
        stance_spread_legs(stance);
    stance_place(stance);
}

// The angle by which a quadruped's front feet are above its hind feet, seen over the length of its trunk.
static float feet_slope(const stance_t *stance)
{
    const int fore = stance_bone(stance, (role_t){.part = PART_LEG, .side = SIDE_LEFT});
    const int hind = stance_bone(stance, (role_t){.part = PART_LEG, .pair = 1, .side = SIDE_LEFT});
    if (stance->plan != PLAN_QUADRUPED || fore < 0 || hind < 0)
        return 0;
    const vec3 trunk = v3_sub(stance->bones[fore].placed, stance->bones[hind].placed);
    return atan2f(trunk.y + stance_span(stance, fore).y - stance_span(stance, hind).y, v3_length(trunk));
}

void stance_take(stance_t *stance, rest_t rest)
{
    turn_body(stance, rest, 0);
    if (stance->plan == PLAN_QUADRUPED && (!stance->settled || fabsf(feet_slope(stance)) > 2 * UNEVEN_FEET)) {
        float pitch = 0;
        for (int round = 0; round < LEVELLING_ROUNDS; round++) {
            pitch += feet_slope(stance);
            turn_body(stance, rest, pitch);
        }
    }
    if (stance->plan == PLAN_BIPED || stance->plan == PLAN_QUADRUPED)
        stance_match_sides(stance);
    for (int i = 0; i < stance->count; i++) { // each beside its carrier's, so that they blend the short way round
        stance_bone_t *bone = &stance->bones[stance->order[i]];
        bone->turn = quat_beside(stance_turn(stance, stance->order[i]), stance_turn(stance, bone->carrier));
        bone->turned = true;
    }
}
