// Where each foot is at each moment of a gait, and how its leg gets it there.
#include "motion/animate/gait.h"

static const float STRAIGHTEST = 0.992f;  // of a leg's length: a knee that locks would snap
static const float SOLE_DEPTH = 0.04f;    // in legs: the flesh that counts as the sole's
static const float USUAL_FOOT = 0.33f;    // in legs: a longer foot rocks less
static const float TOES_RELEASE = 0.3f;   // the share of the swing in which the toes straighten
static const float SHOULDER_SHARE = 0.3f; // of a foreleg's swing that its shoulder blade takes
static const float SPRAWL = 0.6f;         // a leg sprawls if its foot is further out than this share of its height
static const float SPRAWL_REACH = 0.8f;   // in its own lengths: the furthest that such a leg's home lies from its hip

static bool sprawls(const walker_t *walker, const puppet_limb_t *limb)
{
    const posture_t *stand = walker->performer->stand;
    const vec3 span = v3_sub(limb_grip(&walker->performer->puppet, stand, limb), stand[limb->first].place);
    return hypotf(span.x, span.z) > SPRAWL * fabsf(span.y);
}

// Returns the foot's half width.
static float measure_foot(const performer_t *performer, walking_leg_t *leg)
{
    const puppet_t *puppet = &performer->puppet;
    const puppet_limb_t *limb = leg->limb;
    const float bottom = sole_height(puppet, performer->stand, limb);
    vec3 low = v3(0, 0, 0), high = low;
    for (int i = 0; i < limb->sole_count; i++) {
        const vec3 point = outline_point(puppet, performer->stand, limb->sole[i]);
        if (point.y < bottom + SOLE_DEPTH * performer->leg_length) {
            low = v3_min(low, v3_sub(point, leg->home));
            high = v3_max(high, v3_sub(point, leg->home));
        }
    }
    const int toes = puppet->bones[limb->end].next;
    const vec3 joint = toes >= 0 ? v3_sub(performer->stand[toes].place, leg->home) : v3(0, 0, 0);
    leg->toes = limb->flat && joint.z > high.z / 4 ? toes : -1;
    leg->heel = v3(0, bottom - leg->home.y, low.z);
    leg->ball = leg->toes >= 0 ? joint : v3(0, bottom - leg->home.y, high.z);
    leg->rocking = limb->flat ? clamp(USUAL_FOOT * performer->leg_length / greater(high.z - low.z, 1e-9f), 0.4f, 1) : 0;
    return (high.x - low.x) / 2;
}

static void settle_home(const walker_t *walker, walking_leg_t *leg, float half_width, float sideways)
{
    const vec3 hip = walker->performer->stand[leg->limb->first].place;
    if (sprawls(walker, leg->limb)) {
        const vec3 out = v3(leg->home.x - hip.x, 0, leg->home.z - hip.z);
        const float room = sqrtf(greater(square(SPRAWL_REACH * leg->limb->length) - square(hip.y - leg->home.y), 0));
        leg->home = v3_step(leg->home, out, clamp(room / greater(v3_length(out), 1e-9f), 0.6f, 1) - 1);
        return;
    }
    // Feet that were modelled astride come in under the hips, as far as their own width lets them.
    const float astride = fabsf(leg->home.x), apart = lesser(astride, 1.2f * half_width);
    const float own = lesser(astride, lerp(fabsf(hip.x), astride, 0.3f));
    const float width = greater(own * walker->gait->width * walker->manner.mood.width, apart + sideways / 4);
    leg->home.x = copysignf(width, leg->home.x);
}

void walker_find_legs(arena_t *arena, walker_t *walker, float duty, float sideways)
{
    const performer_t *performer = walker->performer;
    const puppet_t *puppet = &performer->puppet;
    const gait_t *gait = walker->gait;
    walker->legs.count = 0;
    for (int i = 0; i < puppet->limbs.count; i++) {
        const puppet_limb_t *limb = &puppet->limbs.items[i];
        if (!performer_stands_on(performer, limb))
            continue;
        const role_t role = puppet->bones[limb->first].role;
        const float phase = gait->footfalls[role.pair % gait->footfall_count][role.side == SIDE_RIGHT];
        walking_leg_t leg = {limb, role.pair == 0 ? &gait->fore : &gait->hind,
                             (int)roundf(phase * (float)walker->frames) % walker->frames,
                             clamp_int((int)roundf(duty * (float)walker->frames), 1, walker->frames - 2),
                             .home = limb_grip(puppet, performer->stand, limb)};
        settle_home(walker, &leg, measure_foot(performer, &leg), sideways);
        leg.home = quat_rotate(attitude(0, walker->manner.hips, 0), leg.home);
        PUSH(arena, walker->legs, leg);
    }
}

typedef struct {
    vec3 grip;
    float yaw, pitch, height;
    float swing; // 0 while it is down, and then up to 1
} foot_t;

// The foot is where its home will be after some time, which runs down while it is planted and back up as it swings.
static foot_t foot_at(const walker_t *walker, const walking_leg_t *leg, int frame)
{
    const footwork_t *step = leg->step;
    const float since = (float)((frame - leg->landing + walker->frames) % walker->frames), down = (float)leg->down;
    const float up = (float)walker->frames - down, swing = greater(since - down, 0) / up;
    float ahead = step->lead * down - lesser(since, down);
    ahead += down * square(swing) * (3 - 2 * swing) - walker->gait->grip * up * swing * (1 - swing) * (1 - 2 * swing);
    const stead_t stead = pace_stead(walker->pace, ahead / walker->rate);
    const float pitch = swing > 0 ? curve_along(&step->tilt, swing) : curve_along(&step->roll, since / down);
    foot_t foot = {.yaw = stead.yaw + walker->manner.hips,
                   .pitch = pitch * leg->rocking * walker->vigour * walker->manner.along,
                   .height = greater(curve_along(&step->lift, swing), 0) * walker->height,
                   .swing = swing};
    const vec3 pivot = foot.pitch < 0 ? leg->heel : leg->ball;
    const vec3 rocked = v3_sub(pivot, quat_rotate(attitude(foot.pitch, 0, 0), pivot));
    foot.grip = v3_add(stead_point(stead, leg->home), quat_rotate(attitude(0, foot.yaw, 0), rocked));
    foot.grip.y += foot.height;
    return foot;
}

static float longest_reach(const walker_t *walker, const puppet_limb_t *limb)
{
    const posture_t *stand = walker->performer->stand;
    const float standing = v3_distance(stand[limb->first].place, limb_grip(&walker->performer->puppet, stand, limb));
    return STRAIGHTEST * lerp(standing, limb->length, walker->performer->puppet.plan == PLAN_BIPED ? 1 : 0.85f);
}

float walker_shortfall(const walker_t *walker, const posture_t *posture, int frame)
{
    float most = -INFINITY;
    for (int i = 0; i < walker->legs.count; i++) {
        const walking_leg_t *leg = &walker->legs.items[i];
        const foot_t foot = foot_at(walker, leg, frame);
        const vec3 span = v3_sub(posture[leg->limb->first].place, foot.grip);
        const float room = square(longest_reach(walker, leg->limb)) - square(span.x) - square(span.z);
        if (foot.swing == 0)
            most = greater(most, span.y - copysignf(sqrtf(fabsf(room)), room));
    }
    return most;
}

// Starts from the leg as it stands, turned to its foot, so that the knee points the same way in every frame.
static void aim_leg(const walker_t *walker, const walking_leg_t *leg, const foot_t *foot, posture_t *posture)
{
    const puppet_t *puppet = &walker->performer->puppet;
    const posture_t *stand = walker->performer->stand;
    const puppet_limb_t *limb = leg->limb;
    const vec3 standing = v3_sub(limb_grip(puppet, stand, limb), stand[limb->first].place);
    const vec3 wanted = v3_sub(foot->grip, posture[limb->first].place);
    const int shoulder = puppet->bones[limb->first].parent;
    if (shoulder >= 0 && puppet->bones[shoulder].role.part == PART_CLAVICLE) {
        const vec3 swing = quat_to_turn(quat_between(v3_unit(standing), v3_unit(wanted)));
        posture_turn(puppet, posture, shoulder, quat_from_angle(BODY_LEFT, SHOULDER_SHARE * swing.x));
    }
    const quat yaw = attitude(0, sprawls(walker, limb) ? angle_about(BODY_UP, standing, wanted) : foot->yaw, 0);
    for (int b = limb->first; b >= 0; b = puppet->bones[b].next)
        posture_set_turn(puppet, posture, b, quat_multiply(yaw, stand[b].turn));
    const int wrist = limb->flat ? puppet->bones[limb->end].parent : limb->end;
    if (puppet->bones[wrist].role.index >= 2)
        posture_turn(puppet, posture, wrist,
                     quat_from_angle(quat_rotate(yaw, BODY_LEFT), curve_along(&leg->step->curl, foot->swing)));
}

void walker_place_feet(const walker_t *walker, posture_t *posture, int frame)
{
    const puppet_t *puppet = &walker->performer->puppet;
    const posture_t *stand = walker->performer->stand;
    for (int i = 0; i < walker->legs.count; i++) {
        const walking_leg_t *leg = &walker->legs.items[i];
        const puppet_limb_t *limb = leg->limb;
        foot_t foot = foot_at(walker, leg, frame);
        aim_leg(walker, leg, &foot, posture);
        if (limb->flat)
            posture_set_turn(puppet, posture, limb->end,
                             quat_multiply(attitude(foot.pitch, foot.yaw, 0), stand[limb->end].turn));
        if (leg->toes >= 0) {
            const float held = greater(foot.pitch, 0) * greater(1 - foot.swing / TOES_RELEASE, 0);
            posture_set_turn(puppet, posture, leg->toes,
                             quat_multiply(attitude(foot.pitch - held, foot.yaw, 0), stand[leg->toes].turn));
        }
        const vec3 hip = posture[limb->first].place;
        const float slack =
            greater(square(longest_reach(walker, limb)) - square(hip.x - foot.grip.x) - square(hip.z - foot.grip.z), 0);
        const float dangling = foot.swing > 0 ? greater(hip.y - sqrtf(slack) - foot.grip.y, 0) : 0;
        foot.grip.y += dangling;
        set_foot(puppet, posture, limb, foot.grip, foot.height + dangling);
    }
}
