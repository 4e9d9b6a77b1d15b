#include "motion/animate/sway.h"

static const float LOOK_AHEAD = 0.3f; // seconds by which the head leads a turn
static const float MOST_STEERING = 30 * DEGREES, MOST_BANK = 25 * DEGREES;
static const float CHEST_FOLLOWS = 0.4f; // the share of the hips' turn towards the travel that the chest takes
static const float TAIL_LAG = 0.3f;      // cycles, from its root to its tip

static turn_curves_t turn_curves(form_t form, const char *other_key)
{
    form_allow(form, (const char *[]){"pitch", "yaw", "roll", other_key, NULL});
    return (turn_curves_t){cycle_curve_read(form, "pitch", 120, DEGREES), cycle_curve_read(form, "yaw", 120, DEGREES),
                           cycle_curve_read(form, "roll", 120, DEGREES)};
}

sway_t sway_read(form_t variant)
{
    const form_t body = form_field(variant, "body"), arms = form_field(variant, "arms");
    form_allow(body, (const char *[]){"rise", "shift", "surge", "flex", NULL});
    form_allow(arms, (const char *[]){"swing", "spread", "elbow", "wrist", "fist", "delay", NULL});
    return (sway_t){.rise = cycle_curve_read(body, "rise", 2, 1),
                    .shift = cycle_curve_read(body, "shift", 2, 1),
                    .surge = cycle_curve_read(body, "surge", 2, 1),
                    .flex = cycle_curve_read(body, "flex", 60, DEGREES),
                    .pelvis = turn_curves(form_field(variant, "pelvis"), NULL),
                    .chest = turn_curves(form_field(variant, "chest"), NULL),
                    .head = turn_curves(form_field(variant, "head"), "neck"),
                    .tail = turn_curves(form_field(variant, "tail"), NULL),
                    .neck = cycle_curve_read(form_field(variant, "head"), "neck", 90, DEGREES),
                    .swing = cycle_curve_read(arms, "swing", 190, DEGREES),
                    .spread = cycle_curve_read(arms, "spread", 120, DEGREES),
                    .elbow = cycle_curve_read(arms, "elbow", 150, DEGREES),
                    .wrist = cycle_curve_read(arms, "wrist", 90, DEGREES),
                    .fist = cycle_curve_read(arms, "fist", 70, DEGREES),
                    .arm_delay = (float)form_number(arms, "delay", 0, 1, 0.5)};
}

static quat turn_at(const turn_curves_t *curves, const manner_t *manner, float phase, float pitch, float yaw)
{
    const mood_t *mood = &manner->mood;
    const float twist = curve_scaled(&curves->yaw, phase, manner->along * (1 + mood->energy) / 2);
    return attitude(curve_scaled(&curves->pitch, phase, mood->bounce) + pitch, twist + yaw,
                    curve_scaled(&curves->roll, phase, (1 + mood->sway) / 2) - manner->bank);
}

// The point that the trunk bends about: the hips if it is upright, and its middle if it is level.
static vec3 trunk_pivot(const puppet_t *puppet, const posture_t *posture, float upright)
{
    return v3_lerp(posture[puppet->pelvis].place, bone_tip(puppet, posture, puppet->chest), (1 - upright) / 2);
}

static void sway_tail(const puppet_t *puppet, const sway_t *sway, const manner_t *manner, float phase, quat rocking,
                      posture_t *posture)
{
    const int first = puppet_bone(puppet, (role_t){.part = PART_TAIL});
    if (first < 0)
        return;
    float length = 0;
    for (int b = first; b >= 0; b = puppet->bones[b].next)
        length += v3_distance(puppet->bones[b].head, puppet->bones[b].tip);
    // A long tail is a counterweight: it swings less, and keeps its line as the hips rock.
    const float lightness = sqrtf(manner->unit / greater(length, manner->unit));
    const float count = (float)chain_count(puppet, first), energy = manner->mood.energy * lightness;
    posture_turn(puppet, posture, first, quat_slerp(QUAT_IDENTITY, quat_inverse(rocking), 1 - square(lightness) / 2));
    for (int b = first; b >= 0; b = puppet->bones[b].next) {
        const float late = phase - TAIL_LAG * (float)puppet->bones[b].role.index / count;
        const vec3 turn = v3(curve_scaled(&sway->tail.pitch, late, energy),
                             curve_scaled(&sway->tail.yaw, late, energy) - manner->steering,
                             curve_scaled(&sway->tail.roll, late, energy));
        posture_turn(puppet, posture, b, quat_from_turn(v3_scale(turn, 1 / count)));
    }
}

static void sway_arms(const puppet_t *puppet, const sway_t *sway, const manner_t *manner, float phase, quat chest,
                      posture_t *posture)
{
    const float energy = lesser(manner->mood.energy * manner->along, 1.5f);
    for (int i = 0; i < puppet->limbs.count; i++) {
        const puppet_limb_t *arm = &puppet->limbs.items[i];
        if (limb_part(puppet, arm) != PART_ARM)
            continue;
        const float own = phase - (side_sign(puppet, arm->first) < 0 ? sway->arm_delay : 0);
        const float elbow = curve_scaled(&sway->elbow, own, energy) - manner->mood.guard * curve_mean(&sway->elbow);
        carry_arm(puppet, posture, arm, chest,
                  (arm_pose_t){curve_scaled(&sway->swing, own, energy), curve_scaled(&sway->spread, own, energy), elbow,
                               curve_scaled(&sway->wrist, own, energy), curve_round(&sway->fist, own)});
    }
}

void sway_body(const puppet_t *puppet, const sway_t *sway, const manner_t *manner, float phase, const posture_t *base,
               posture_t *posture)
{
    const mood_t *mood = &manner->mood;
    const float upright = trunk_uprightness(puppet, base), steering = manner->steering;
    const float flex = curve_scaled(&sway->flex, phase, manner->along);
    const carriage_t carriage = {
        turn_at(&sway->pelvis, manner, phase, -flex, manner->hips - (1 - upright) * steering / 3),
        turn_at(&sway->chest, manner, phase, flex, manner->hips * lerp(1, CHEST_FOLLOWS, upright) + steering / 3),
        turn_at(&sway->head, manner, phase, 0, steering), curve_scaled(&sway->neck, phase, mood->bounce)};
    carry_trunk(puppet, base, posture, carriage);
    const vec3 step = v3(curve_scaled(&sway->shift, phase, mood->sway), curve_scaled(&sway->rise, phase, mood->bounce),
                         curve_scaled(&sway->surge, phase, manner->along));
    vec3 shift = v3_sub(trunk_pivot(puppet, base, upright), trunk_pivot(puppet, posture, upright));
    shift = v3_step(shift, quat_rotate(attitude(0, manner->hips, 0), step), manner->unit);
    shift.x += sinf(manner->bank) * manner->unit / 2;
    posture_move(puppet, posture, puppet->pelvis, shift);
    sway_tail(puppet, sway, manner, phase, quat_multiply(carriage.pelvis, attitude(0, -manner->hips, 0)), posture);
    sway_arms(puppet, sway, manner, phase, carriage.chest, posture);
}

pace_t pace_of_intent(const intent_t *intent, const motion_t *motion, float speed, float turn)
{
    return (pace_t){v3(speed * sinf(intent->heading), 0, speed * cosf(intent->heading)),
                    turn * motion->rate / (float)(motion->frame_count - 1)};
}

void manner_steer(manner_t *manner, pace_t pace)
{
    manner->steering = clamp(pace.turning * LOOK_AHEAD, -MOST_STEERING, MOST_STEERING);
    manner->bank = clamp(atanf(pace.velocity.z * pace.turning / GRAVITY), -MOST_BANK, MOST_BANK);
}
