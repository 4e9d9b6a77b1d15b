#include "motion/animate/action_slump.h"

#include "motion/animate/carriage.h"

enum { SWEEPS = 12, MOST_CONTACTS = 256, MOST_STEPS = 64 };
static const float STEPS_A_SECOND = 180;
static const float RELAXING = 0.06f; // share of its offset that a spring takes back in a step
static const float BRAKING = 0.6f, QUICKENING = 1.08f, SLOWEST_PACE = 0.05f;
static const float SINKING = 0.006f;     // of a limp body in a step, in sizes
static const float NEAR = 0.02f;         // in sizes: a higher point cannot reach the ground within a step
static const float WITHIN_FRAME = 0.08f; // and within a frame
static const float TOUCH = 5e-4f;        // in sizes: a point no deeper is not in the ground
static const float ESCAPING = 0.5f;      // share of its depth that a point is pushed out by in a step
static const float FASTEST = 0.06f;      // radians a step
static const float LIGHTEST = 0.008f;    // the least moment that a joint is made for, in body weights times sizes

// The angle by which a joint gives under all that it carries, held level. Fingers, eyes and the like do not.
static const float sags[PART_COUNT] = {
    [PART_SPINE] = 0.12f, [PART_NECK] = 0.4f, [PART_HEAD] = 0.4f, [PART_TAIL] = 0.7f, [PART_ARM] = 1.1f,
    [PART_LEG] = 0.8f,    [PART_WING] = 0.9f, [PART_FIN] = 0.4f,  [PART_EXTRA] = 0.4f};
static const float SHORT_CHAIN = 5; // bones: a longer chain shares their sag
static const float BODY_SAG = 0.9f;
static const float DISTAL_SAG = 0.4f; // of a limb's later joints, as a share of its first one's

typedef struct {
    vec3 offset;    // from its keyed turn, as a rotation vector in its own frame
    vec3 step;      // in the body's space
    vec3 moment;    // the sum of mass times place, over all that it carries
    float mass;     // likewise
    float softness; // radians a step for a unit of torque
    float yielding; // the same, in this step
    float freedom;  // the share of its softness that it has in this frame
    float pace;     // of its step, that it takes: less once it has turned back, so that it does not chatter
    vec3 last_step;
} spring_t;

typedef struct {
    vec3 place;
    int bone;
    float force, ease; // in body weights; and how far a unit of it raises the point
} touch_t;

struct slump {
    const puppet_t *puppet;
    puppet_t skinned, near; // the same, with all the points for an outline, and with those that may touch in this frame
    float *depths;          // of the lowest such point of each bone
    const joint_limit_t *limits;
    spring_t *springs;
    posture_t *keyed, *posture;
    touch_t touches[MOST_CONTACTS];
    int touch_count;
    float vigour;
    float height, rise, buoyancy; // of the whole body: its offset, this step, and that for a unit of force
};

static vec3 bone_middle(const puppet_t *puppet, const posture_t *posture, int bone)
{
    return bone_point(puppet, posture, bone, v3_lerp(puppet->bones[bone].head, puppet->bones[bone].tip, 0.5f));
}

slump_t *slump_create(arena_t *arena, const puppet_t *puppet, skin_points_t skin)
{
    slump_t *slump = NEW(arena, slump_t, 1);
    *slump = (slump_t){puppet,
                       *puppet,
                       *puppet,
                       NEW(arena, float, puppet->bone_count),
                       limits_of(arena, puppet),
                       NEW(arena, spring_t, puppet->bone_count),
                       .keyed = posture_at_rest(arena, puppet),
                       .posture = posture_at_rest(arena, puppet)};
    slump->skinned.outline.items = skin.items;
    slump->skinned.outline.count = skin.count;
    slump->near.outline.items = NEW(arena, skin_point_t, puppet->outline.count + puppet->bone_count);
    for (int b = puppet->pelvis; b < puppet->bones[puppet->pelvis].end; b++) {
        const role_t role = puppet->bones[b].role;
        float moment = 0;
        for (int c = b; c < puppet->bones[b].end; c++)
            moment += puppet->bones[c].mass * v3_distance(bone_middle(puppet, slump->keyed, c), puppet->bones[b].head);
        const bool is_distal = role.part >= PART_ARM && role.part <= PART_FIN && role.index > 0;
        const float length = (float)(role.index + chain_count(puppet, b));
        const float share = (is_distal ? DISTAL_SAG : 1) * lesser(1, SHORT_CHAIN / length);
        const float sag = role.use == USE_BONE && !role.digit ? sags[role.part] * share : 0;
        slump->springs[b].pace = 1;
        slump->springs[b].softness =
            RELAXING * (b == puppet->pelvis ? BODY_SAG : sag) / greater(moment, LIGHTEST * puppet->size);
    }
    return slump;
}

static void choose_yielding(slump_t *slump, const bool *planted, float limp, float vigour)
{
    slump->vigour = vigour;
    const puppet_t *puppet = slump->puppet;
    for (int b = 0; b < puppet->bone_count; b++) {
        spring_t *spring = &slump->springs[b];
        spring->freedom = puppet->bones[b].role.part == PART_SPINE ? limp : 1;
        for (int l = 0; l < puppet->limbs.count; l++) {
            const int first = puppet->limbs.items[l].first;
            if (planted[l] && (bone_carries(puppet, b, first) || bone_carries(puppet, first, b)))
                spring->freedom = 0;
        }
    }
    slump->buoyancy = slump->springs[puppet->pelvis].freedom > 0 ? vigour * limp * SINKING * puppet->size : 0;
}

// Offsets are cut to the joints' limits.
static void apply_offsets(slump_t *slump, posture_t *posture)
{
    const puppet_t *puppet = slump->puppet;
    const posture_t *keyed = slump->keyed;
    for (int b = puppet->pelvis; b < puppet->bones[puppet->pelvis].end; b++) {
        const int parent = puppet->bones[b].parent;
        vec3 *offset = &slump->springs[b].offset;
        if (b == puppet->pelvis) {
            posture[b] = (posture_t){quat_multiply(keyed[b].turn, quat_from_turn(*offset)),
                                     v3_add(keyed[b].place, v3(0, slump->height, 0))};
            continue;
        }
        const quat bend = posture_bend(puppet, keyed, b);
        const quat allowed = limit_bend(&slump->limits[b], quat_multiply(bend, quat_from_turn(*offset)));
        if (v3_length(*offset) > 0)
            *offset = quat_to_turn(quat_multiply(quat_inverse(bend), allowed));
        const quat since = quat_multiply(posture[parent].turn, quat_inverse(keyed[parent].turn));
        posture[b] =
            (posture_t){quat_unit(quat_multiply(posture[parent].turn, allowed)),
                        v3_add(posture[parent].place, quat_rotate(since, v3_sub(keyed[b].place, keyed[parent].place)))};
    }
}

// The torque about a joint of a unit force upwards at a point. Its product with a turn is how far the point rises.
static vec3 leverage(vec3 joint, vec3 point)
{
    return v3(joint.z - point.z, 0, point.x - joint.x);
}

static void fall_freely(slump_t *slump, const posture_t *posture, float limp)
{
    const puppet_t *puppet = slump->puppet;
    for (int b = 0; b < puppet->bone_count; b++) {
        slump->springs[b].mass = puppet->bones[b].mass;
        slump->springs[b].moment = v3_scale(bone_middle(puppet, posture, b), puppet->bones[b].mass);
    }
    for (int b = puppet->bone_count - 1; b >= 0; b--) {
        spring_t *spring = &slump->springs[b];
        const vec3 torque = leverage(v3_scale(posture[b].place, spring->mass), spring->moment);
        const float pace = spring->pace * slump->vigour;
        spring->yielding = spring->softness * spring->freedom * pace;
        spring->step = v3_step(v3_scale(quat_rotate(posture[b].turn, spring->offset), -RELAXING * pace), torque,
                               -limp * spring->yielding);
        if (puppet->bones[b].parent >= 0) {
            spring_t *above = &slump->springs[puppet->bones[b].parent];
            above->mass += spring->mass;
            above->moment = v3_add(above->moment, spring->moment);
        }
    }
    slump->rise = -limp * slump->buoyancy - RELAXING * (1 - limp) * slump->height;
}

// Keeps the lowest, where there are too many.
static void add_touch(slump_t *slump, touch_t touch)
{
    if (slump->touch_count < MOST_CONTACTS) {
        slump->touches[slump->touch_count++] = touch;
        return;
    }
    touch_t *highest = slump->touches;
    for (touch_t *other = highest; other < slump->touches + MOST_CONTACTS; other++)
        highest = other->place.y > highest->place.y ? other : highest;
    *highest = touch.place.y < highest->place.y ? touch : *highest;
}

// The outline's low points and, of a limp body, the lowest of each bone's skin.
static void find_near(slump_t *slump, const posture_t *posture)
{
    const puppet_t *puppet = slump->puppet;
    skin_point_t *near = slump->near.outline.items;
    for (int b = 0; b < puppet->bone_count; b++)
        slump->depths[b] = WITHIN_FRAME * puppet->size;
    for (int p = 0; p < slump->skinned.outline.count && slump->buoyancy > 0; p++) {
        const int bone = slump->skinned.outline.items[p].bones[0];
        const float height = outline_point(&slump->skinned, posture, p).y;
        if (height < slump->depths[bone]) {
            slump->depths[bone] = height;
            near[bone] = slump->skinned.outline.items[p];
        }
    }
    int count = 0;
    for (int b = 0; b < puppet->bone_count; b++)
        if (slump->depths[b] < WITHIN_FRAME * puppet->size)
            near[count++] = near[b];
    for (int p = 0; p < puppet->outline.count; p++)
        if (outline_point(puppet, posture, p).y < WITHIN_FRAME * puppet->size)
            near[count++] = puppet->outline.items[p];
    slump->near.outline.count = count;
}

static void find_touches(slump_t *slump, const posture_t *posture)
{
    const puppet_t *puppet = &slump->near;
    slump->touch_count = 0;
    for (int p = 0; p < puppet->outline.count; p++) {
        touch_t touch = {outline_point(puppet, posture, p), puppet->outline.items[p].bones[0], 0, slump->buoyancy};
        if (touch.place.y > NEAR * puppet->size)
            continue;
        for (int b = touch.bone; b >= 0; b = puppet->bones[b].parent)
            touch.ease += slump->springs[b].yielding * square(v3_length(leverage(posture[b].place, touch.place)));
        if (touch.ease > 0)
            add_touch(slump, touch);
    }
}

static void push_back(slump_t *slump, const posture_t *posture, touch_t *touch)
{
    const puppet_bone_t *bones = slump->puppet->bones;
    float height = touch->place.y + slump->rise + TOUCH * slump->puppet->size;
    for (int b = touch->bone; b >= 0; b = bones[b].parent)
        height += v3_dot(slump->springs[b].step, leverage(posture[b].place, touch->place));
    height += (1 - ESCAPING * slump->vigour) * greater(-touch->place.y - TOUCH * slump->puppet->size, 0);
    const float more = greater(-height / touch->ease, -touch->force);
    touch->force += more;
    slump->rise += more * slump->buoyancy;
    for (int b = touch->bone; b >= 0 && more != 0; b = bones[b].parent)
        slump->springs[b].step = v3_step(slump->springs[b].step, leverage(posture[b].place, touch->place),
                                         more * slump->springs[b].yielding);
}

// Returns whether anything moved.
static bool take_step(slump_t *slump, posture_t *posture, float limp)
{
    fall_freely(slump, posture, limp);
    find_touches(slump, posture);
    for (int sweep = 0; sweep < SWEEPS; sweep++)
        for (int t = 0; t < slump->touch_count; t++)
            push_back(slump, posture, &slump->touches[t]);
    bool moved = slump->rise != 0;
    slump->height += slump->rise;
    for (int b = 0; b < slump->puppet->bone_count; b++) {
        spring_t *spring = &slump->springs[b];
        const float angle = v3_length(spring->step);
        const vec3 step = quat_rotate(quat_inverse(posture[b].turn), spring->step);
        spring->offset = quat_to_turn(quat_multiply(
            quat_from_turn(spring->offset), quat_from_turn(v3_scale(step, angle > FASTEST ? FASTEST / angle : 1))));
        const bool turned_back = v3_dot(spring->step, spring->last_step) < 0;
        spring->pace = clamp(spring->pace * (turned_back ? BRAKING : QUICKENING), SLOWEST_PACE, 1);
        spring->last_step = spring->step;
        moved |= angle > 0;
    }
    apply_offsets(slump, posture);
    return moved;
}

void slump_advance(slump_t *slump, const posture_t *keyed, yield_t yield, float seconds, vec3 *gives)
{
    const puppet_t *puppet = slump->puppet;
    memcpy(slump->keyed, keyed, (size_t)puppet->bone_count * sizeof *keyed);
    memcpy(slump->posture, keyed, (size_t)puppet->bone_count * sizeof *keyed);
    choose_yielding(slump, yield.planted, yield.limp, yield.vigour);
    apply_offsets(slump, slump->posture);
    find_near(slump, slump->posture);
    int steps = clamp_int((int)lroundf(seconds * STEPS_A_SECOND), 1, MOST_STEPS);
    while (steps > 0 && take_step(slump, slump->posture, yield.limp))
        steps--;
    for (int b = 0; b < puppet->bone_count; b++)
        gives[b] = slump->springs[b].offset;
    gives[puppet->bone_count] = v3(0, slump->height, 0);
}

void slump_impose(slump_t *slump, const vec3 *gives, float share, posture_t *posture)
{
    const puppet_t *puppet = slump->puppet;
    memcpy(slump->keyed, posture, (size_t)puppet->bone_count * sizeof *posture);
    for (int b = 0; b < puppet->bone_count; b++)
        slump->springs[b].offset = v3_scale(gives[b], share);
    slump->height = share * gives[puppet->bone_count].y;
    apply_offsets(slump, posture);
}

float slump_lowest(const slump_t *slump, const posture_t *posture)
{
    return lesser(posture_lowest(slump->puppet, posture), posture_lowest(&slump->skinned, posture));
}
