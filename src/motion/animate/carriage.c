#include "motion/animate/carriage.h"

#include "motion/polish/easing.h"

enum { FOOT_ROUNDS = 3, LIFT_ROUNDS = 4 };
static const float MOST_LIFT = 0.3f;       // radians, at one joint in one round
static const float SLIGHT_LIFT = 0.005f;   // radians: not worth making
static const float LIFT_TIME = 0.08f;      // seconds over which a lift comes and goes
static const float SHORTEST_LEVER = 0.02f; // in sizes: flesh nearer to a joint is not lifted by turning it

quat attitude(float pitch, float yaw, float roll)
{
    return quat_multiply(quat_from_angle(BODY_UP, yaw),
                         quat_multiply(quat_from_angle(BODY_FORWARD, roll), quat_from_angle(BODY_LEFT, pitch)));
}

int chain_count(const puppet_t *puppet, int first)
{
    int count = 0;
    for (int b = first; b >= 0; b = puppet->bones[b].next)
        count++;
    return count;
}

float *backbone_distances(arena_t *arena, const puppet_t *puppet)
{
    float *middles = NEW(arena, float, puppet->bone_count), *ends = NEW(arena, float, puppet->bone_count);
    for (int b = 0; b < puppet->bone_count; b++) {
        const puppet_bone_t *bone = &puppet->bones[b];
        const part_t part = bone->role.use == USE_BONE ? bone->role.part : PART_NONE;
        const bool starts = bone->parent < 0 || (part == PART_TAIL && bone->role.index == 0);
        const float start = starts ? 0 : ends[bone->parent];
        const bool counts = part == PART_SPINE || part == PART_NECK || part == PART_HEAD || part == PART_TAIL;
        ends[b] = counts ? start + (part == PART_TAIL ? -1.0f : 1.0f) * v3_distance(bone->head, bone->tip) : start;
        middles[b] = counts ? (start + ends[b]) / 2 : -INFINITY;
    }
    return middles;
}

vec3 bone_tip(const puppet_t *puppet, const posture_t *posture, int bone)
{
    return bone_point(puppet, posture, bone, puppet->bones[bone].tip);
}

void carry_trunk(const puppet_t *puppet, const posture_t *base, posture_t *posture, carriage_t carriage)
{
    const int spine = chain_count(puppet, puppet->pelvis), neck = puppet_bone(puppet, (role_t){.part = PART_NECK});
    for (int b = puppet->pelvis, k = 0; b >= 0; b = puppet->bones[b].next, k++) {
        const float share = spine > 1 ? (float)k / (float)(spine - 1) : 0.5f;
        posture_set_turn(puppet, posture, b,
                         quat_multiply(quat_slerp(carriage.pelvis, carriage.chest, share), base[b].turn));
    }
    const quat lowered = quat_from_angle(quat_rotate(carriage.chest, BODY_LEFT), carriage.neck);
    for (int b = neck, k = 1; b >= 0; b = puppet->bones[b].next, k++) {
        const quat turn = quat_slerp(carriage.chest, carriage.head, (float)k / (float)(chain_count(puppet, neck) + 1));
        posture_set_turn(puppet, posture, b, quat_multiply(lowered, quat_multiply(turn, base[b].turn)));
    }
    if (puppet->head >= 0)
        posture_set_turn(puppet, posture, puppet->head, quat_multiply(carriage.head, base[puppet->head].turn));
}

float trunk_uprightness(const puppet_t *puppet, const posture_t *posture)
{
    const vec3 trunk = v3_sub(bone_tip(puppet, posture, puppet->chest), posture[puppet->pelvis].place);
    return v3_length(trunk) > SHORTEST_LEVER * puppet->size ? square(v3_unit(trunk).y) : 1;
}

void carry_arm(const puppet_t *puppet, posture_t *posture, const puppet_limb_t *arm, quat chest, arm_pose_t pose)
{
    const vec3 across = quat_rotate(chest, BODY_LEFT), ahead = quat_rotate(chest, BODY_FORWARD);
    const int forearm = puppet->bones[arm->first].next;
    const vec3 hand = v3_toward(posture[arm->end].place, bone_tip(puppet, posture, arm->end));
    const vec3 knuckles = v3_scale(v3_unit(v3_cross(across, hand)), side_sign(puppet, arm->first) * pose.fist);
    for (int b = arm->end; b < puppet->bones[arm->end].end && pose.fist != 0; b++)
        if (puppet->bones[b].role.digit > 1 && puppet->bones[b].role.use == USE_BONE)
            posture_turn(puppet, posture, b, quat_from_turn(knuckles));
    if (arm->flat)
        posture_turn(puppet, posture, arm->end, quat_from_angle(across, -pose.wrist));
    if (forearm >= 0)
        posture_turn(puppet, posture, forearm, quat_from_angle(across, -pose.elbow));
    posture_turn(puppet, posture, arm->first,
                 quat_multiply(quat_from_angle(across, -pose.swing),
                               quat_from_angle(ahead, side_sign(puppet, arm->first) * pose.spread)));
}

void curl_chain(const puppet_t *puppet, posture_t *posture, int first, vec3 turn)
{
    const int count = chain_count(puppet, first);
    for (int b = first; b >= 0; b = puppet->bones[b].next)
        posture_turn(puppet, posture, b, quat_from_turn(v3_scale(turn, 1 / (float)count)));
}

// The roll about `span` that lays the flesh level, with its upper edge leading if it stood on end.
static float flattening_roll(const puppet_t *puppet, const posture_t *posture, const puppet_limb_t *wing, vec3 span)
{
    const vec3 ahead = v3_unit(v3_reject(BODY_FORWARD, span)), above = v3_cross(span, ahead);
    float count = 0, a = 0, b = 0, aa = 0, bb = 0, ab = 0;
    for (int p = 0; p < puppet->outline.count; p++) {
        if (!bone_carries(puppet, wing->first, puppet->outline.items[p].bones[0]))
            continue;
        const vec3 point = outline_point(puppet, posture, p);
        const float u = v3_dot(point, ahead), w = v3_dot(point, above);
        count++, a += u, b += w, aa += u * u, bb += w * w, ab += u * w;
    }
    if (count == 0)
        return 0;
    const float tilt = atan2f(2 * (ab - a * b / count), (aa - a * a / count) - (bb - b * b / count)) / 2;
    const bool leads_below = fabsf(tilt) > PI / 3 && sinf(tilt) * above.y < 0;
    return leads_below ? copysignf(PI, tilt) - tilt : -tilt;
}

void lay_wing_level(const puppet_t *puppet, posture_t *posture, const puppet_limb_t *wing, float sweep)
{
    const vec3 span = v3_toward(posture[wing->first].place, bone_tip(puppet, posture, wing->last));
    const float kept = clamp(asinf(clamp(span.z, -1, 1)), -sweep, sweep);
    const vec3 out = v3(side_sign(puppet, wing->first) * cosf(kept), 0, sinf(kept));
    if (v3_length(span) == 0)
        return;
    posture_turn(puppet, posture, wing->first, quat_between(span, out));
    posture_turn(puppet, posture, wing->first, quat_from_angle(out, flattening_roll(puppet, posture, wing, out)));
}

void set_foot(const puppet_t *puppet, posture_t *posture, const puppet_limb_t *leg, vec3 goal, float height)
{
    for (int round = 0; round < FOOT_ROUNDS; round++) {
        (void)limb_reach(puppet, posture, leg, goal);
        goal.y = limb_grip(puppet, posture, leg).y + height - sole_height(puppet, posture, leg);
    }
}

static bool is_liftable(const puppet_bone_t *bone)
{
    const part_t part = bone->role.part;
    return bone->role.use == USE_BONE && !bone->role.digit &&
           (part == PART_TAIL || part == PART_EXTRA || part == PART_WING || part == PART_ARM || part == PART_NECK ||
            part == PART_HEAD);
}

// The turn that brings the deepest of a bone's flesh up to the ground. The next bone's joint must clear it too.
static vec3 lifting_turn(const puppet_t *puppet, const posture_t *posture, int bone, float ground)
{
    const int next = puppet->bones[bone].next;
    vec3 turn = v3(0, 0, 0);
    for (int p = 0; p < puppet->outline.count; p++) {
        const int owner = puppet->outline.items[p].bones[0];
        if (!bone_carries(puppet, bone, owner))
            continue;
        const vec3 point = outline_point(puppet, posture, p), lever = v3_sub(point, posture[bone].place);
        if (point.y >= ground)
            continue;
        const float reach = hypotf(lever.x, lever.z), length = v3_length(lever);
        const bool is_later = next >= 0 && bone_carries(puppet, next, owner);
        const float angle = (ground - point.y) / greater(reach, length / 2) * (is_later ? 0.5f : 1);
        if (reach > SHORTEST_LEVER * puppet->size && angle > v3_length(turn))
            turn = v3_scale(v3_unit(v3_cross(lever, BODY_UP)), lesser(angle, MOST_LIFT));
    }
    return turn;
}

// A trunk that is in the ground is lifted whole, later, and what it carries need rise no higher.
static float ground_for(const puppet_t *puppet, const posture_t *posture)
{
    return lesser(trunk_lowest(puppet, posture), 0);
}

void lift_off_ground(const puppet_t *puppet, posture_t *posture)
{
    const float ground = ground_for(puppet, posture);
    for (int round = 0; round < LIFT_ROUNDS && posture_lowest(puppet, posture) < ground - 1e-3f * puppet->size; round++)
        for (int b = 0; b < puppet->bone_count; b++)
            if (is_liftable(&puppet->bones[b]))
                posture_turn(puppet, posture, b, quat_from_turn(lifting_turn(puppet, posture, b, ground)));
}

// Spreads one axis of a lift over time, each way by itself.
static void ease_lifts(arena_t *arena, const motion_t *motion, bool loop, vec3 *turns, int axis)
{
    float *forth = NEW(arena, float, motion->frame_count), *back = NEW(arena, float, motion->frame_count);
    for (int f = 0; f < motion->frame_count; f++) {
        forth[f] = greater(turns[f].at[axis], 0);
        back[f] = greater(-turns[f].at[axis], 0);
    }
    values_envelop(arena, motion, loop, LIFT_TIME, forth);
    values_envelop(arena, motion, loop, LIFT_TIME, back);
    for (int f = 0; f < motion->frame_count; f++)
        turns[f].at[axis] = forth[f] - back[f];
}

void motion_lift_off_ground(arena_t *arena, const puppet_t *puppet, motion_t *motion, bool loop)
{
    vec3 *turns = NEW(arena, vec3, motion->frame_count);
    float *grounds = NEW(arena, float, motion->frame_count);
    for (int f = 0; f < motion->frame_count; f++)
        grounds[f] = ground_for(puppet, motion_frame(motion, f));
    bool lifted = true;
    for (int round = 0; round < LIFT_ROUNDS && lifted; round++) {
        checkpoint(arena_context(arena), "clearing the ground", (double)round / LIFT_ROUNDS);
        lifted = false;
        for (int b = 0; b < puppet->bone_count; b++) {
            float most = 0;
            for (int f = 0; f < motion->frame_count && is_liftable(&puppet->bones[b]); f++) {
                turns[f] = lifting_turn(puppet, motion_frame(motion, f), b, grounds[f]);
                most = greater(most, v3_length(turns[f]));
            }
            if (most <= SLIGHT_LIFT)
                continue;
            lifted = true;
            ease_lifts(arena, motion, loop, turns, 0);
            ease_lifts(arena, motion, loop, turns, 2);
            for (int f = 0; f < motion->frame_count; f++)
                posture_turn(puppet, motion_frame(motion, f), b, quat_from_turn(turns[f]));
        }
    }
}

float trunk_lowest(const puppet_t *puppet, const posture_t *posture)
{
    float lowest = INFINITY;
    for (int p = 0; p < puppet->outline.count; p++) {
        const part_t part = puppet->bones[puppet->outline.items[p].bones[0]].role.part;
        if (part == PART_SPINE || (part == PART_TAIL && puppet->plan == PLAN_SERPENTINE))
            lowest = lesser(lowest, outline_point(puppet, posture, p).y);
    }
    return lowest;
}
