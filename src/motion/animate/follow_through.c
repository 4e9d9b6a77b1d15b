// Each loose bone points at a weight on a damped spring, which its animated direction drags about.
#include "motion/animate/follow_through.h"

#include "motion/animate/carriage.h"

static const float SWING_RATE = 2.4f;    // in hertz, of a chain of one bone; more bones share the lag
static const float DAMPING = 0.45f;      // of critical
static const float MOST_SWING = 0.7f;    // radians, over a whole chain
static const float STIFF = 0.4f;         // of that, for a wing, or an extra chain of one bone, which may be a horn
static const float LEAST_LEVER = 0.12f;  // in sizes: keeps small parts from flailing
static const float SETTLING = 0.2f;      // seconds at the end of a clip that does not loop
static const float SPRING_STEP = 0.002f; // seconds
static const float WARMING = 2;          // seconds of a loop that are played before it is kept

// Whatever hangs from a limb may be a weapon or armour, and stays firm.
static bool starts_loose_chain(const puppet_t *puppet, const performance_t *performance, int bone)
{
    const puppet_bone_t *own = &puppet->bones[bone];
    if (own->role.use != USE_BONE || own->role.index != 0 || own->parent < 0)
        return false;
    const part_t carrier = puppet->bones[own->parent].role.part;
    if (own->role.part == PART_TAIL)
        return !performance->tail_driven;
    if (own->role.part == PART_WING) // carried, as its owner walks
        return performance->cyclic && !performance->terms.airborne && !own->role.digit;
    return own->role.part == PART_EXTRA && carrier != PART_ARM && carrier != PART_LEG && carrier != PART_WING;
}

typedef struct {
    float lever;     // metres from the joint to the weight
    float frequency; // radians a second
    float most;      // radians
} spring_t;

// Where the weight is in each frame, given where it is drawn to.
static void swing_weight(const vec3 *goals, vec3 *weights, const performance_t *performance, float frequency)
{
    const int lap = performance->motion.frame_count - 1;
    const float rate = performance->motion.rate;
    const int steps = (int)ceilf(greater(1 / SPRING_STEP, 4 * frequency) / rate);
    const int laps = performance->terms.loop ? 1 + (int)ceilf(WARMING * rate / (float)lap) : 1;
    const float step = 1 / (rate * (float)steps);
    vec3 place = goals[0], velocity = v3(0, 0, 0);
    for (int f = 0; f < laps * lap; f++) {
        weights[f % lap] = place;
        for (int s = 1; s <= steps; s++) {
            const vec3 goal = v3_lerp(goals[f % lap], goals[f % lap + 1], (float)s / (float)steps);
            const vec3 pull =
                v3_step(v3_scale(v3_sub(goal, place), square(frequency)), velocity, -2 * DAMPING * frequency);
            velocity = v3_step(velocity, pull, step);
            place = v3_step(place, velocity, step);
        }
    }
    weights[lap] = performance->terms.loop ? weights[0] : place;
}

static void loosen_bone(arena_t *arena, const puppet_t *puppet, performance_t *performance, int bone, spring_t spring)
{
    const motion_t *motion = &performance->motion;
    vec3 *goals = NEW(arena, vec3, motion->frame_count), *weights = NEW(arena, vec3, motion->frame_count);
    for (int f = 0; f < motion->frame_count; f++) {
        const posture_t *posture = motion_frame(motion, f);
        goals[f] =
            v3_step(posture[bone].place, v3_toward(posture[bone].place, bone_tip(puppet, posture, bone)), spring.lever);
    }
    swing_weight(goals, weights, performance, spring.frequency);
    for (int f = 0; f < motion->frame_count; f++) {
        posture_t *posture = motion_frame(motion, f);
        const vec3 lag = v3_scale(v3_cross(v3_sub(goals[f], posture[bone].place), v3_sub(weights[f], goals[f])),
                                  performance->looseness / square(spring.lever));
        const float left = (float)(motion->frame_count - 1 - f) / (motion->rate * SETTLING);
        const float share = performance->terms.loop ? 1 : square(sinf(lesser(left, 1) * PI / 2));
        const float angle = share * spring.most * tanhf(v3_length(lag) / spring.most);
        posture_turn(puppet, posture, bone, quat_from_turn(v3_scale(v3_unit(lag), angle)));
    }
}

void follow_through(arena_t *arena, const puppet_t *puppet, performance_t *performance)
{
    if (performance->looseness <= 0 || performance->motion.frame_count < 2)
        return;
    arena_t *scratch = arena_open(arena);
    for (int first = 0; first < puppet->bone_count; first++) {
        if (!starts_loose_chain(puppet, performance, first))
            continue;
        const float count = (float)chain_count(puppet, first);
        float length = 0;
        for (int b = first; b >= 0; b = puppet->bones[b].next)
            length += v3_distance(puppet->bones[b].head, puppet->bones[b].tip);
        const part_t part = puppet->bones[first].role.part;
        const bool is_stiff = part == PART_WING || (count == 1 && part == PART_EXTRA);
        const spring_t spring = {greater(length, LEAST_LEVER * puppet->size), 2 * PI * SWING_RATE * powf(count, 0.7f),
                                 MOST_SWING * (is_stiff ? STIFF : 1) / count};
        for (int b = first; b >= 0; b = puppet->bones[b].next)
            loosen_bone(scratch, puppet, performance, b, spring);
    }
    arena_close(scratch);
}
