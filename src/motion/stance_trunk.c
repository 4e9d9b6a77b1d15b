// Brings the spine, neck, head and tail into the body's middle plane, untwisted, and sets their pitch.
#include "motion/stance.h"

static const float FRAME_AGREEMENT = 2 * DEGREES; // between a joint's axis and the line across its limbs
static const float OWN_LEAN = 14 * DEGREES, ACTION_LEAN = 4 * DEGREES; // of a biped's trunk, that is left alone
static const float OWN_NOD = 30 * DEGREES, ACTION_NOD = 6 * DEGREES;   // of its head
static const float MOST_CURVE = 9 * DEGREES;  // of a spine bone from the trunk's line, in a biped caught in action
static const float MOST_CRANE = 25 * DEGREES; // likewise of a neck bone from upright
static const float BALANCED = 40 * DEGREES;   // a biped with a tail that leans more is built so, as a dinosaur is
// How far forward of upright a quadruped carries its neck and its head, give or take.
static const float BEAST_NECK = 55 * DEGREES, BEAST_NECK_PLAY = 45 * DEGREES;
static const float BEAST_HEAD = 105 * DEGREES, BEAST_HEAD_PLAY = 25 * DEGREES;
static const float FISH_CURVE = 8 * DEGREES; // of a bone from level, that is left alone
static const float STRUT =
    28 * DEGREES; // a fish bends less at one joint: such a bone runs through its flesh at a slant
static const float CROWN = 45 * DEGREES; // a snake's head bone that rises more runs to its crown, not to its snout
static const float SHORT_BONE = 0.02f;   // in sizes: too short for its direction to say how the flesh lies

static bool is_trunk(role_t role)
{
    return stance_is_core(role) && role.side == SIDE_MIDDLE &&
           (role.part == PART_SPINE || role.part == PART_NECK || role.part == PART_HEAD || role.part == PART_TAIL);
}

// From right to left across the limbs or eyes that a bone carries, before any turn; zero if it has none.
static vec3 across_limbs(const stance_t *stance, int bone)
{
    vec3 across = {{0}};
    float balance = 0;
    for (int b = 0; b < stance->count; b++) {
        const stance_bone_t *limb = &stance->bones[b];
        const bool paired = limb->twin >= 0 || (limb->role.part == PART_EYE && limb->role.use == USE_BONE);
        if (limb->carrier != bone || limb->role.side == SIDE_MIDDLE || !paired)
            continue;
        const float sign = limb->role.side == SIDE_LEFT ? 1 : -1;
        across = v3_step(across, limb->head, sign);
        balance += sign;
    }
    return balance == 0 && v3_length(across) > SHORT_BONE * stance->size / 2 ? v3_unit(across) : v3(0, 0, 0);
}

// Of a frame's six axes, the nearest to a direction.
static vec3 frame_axis_near(quat frame, vec3 direction)
{
    vec3 best = {{0}};
    for (int i = 0; i < 3; i++) {
        const vec3 axis = quat_rotate(frame, v3(i == 0, i == 1, i == 2));
        if (fabsf(v3_dot(axis, direction)) >= fabsf(v3_dot(best, direction)))
            best = v3_dot(axis, direction) < 0 ? v3_scale(axis, -1) : axis;
    }
    return best;
}

// Joints that were posed with the flesh still have an axis across the body; those fitted to it afterwards do not.
static bool frames_lie_across(const stance_t *stance)
{
    int agreeing = 0;
    for (int b = 0; b < stance->count; b++) {
        const vec3 across = stance->bones[b].role.part == PART_SPINE ? across_limbs(stance, b) : v3(0, 0, 0);
        if (v3_length(across) == 0)
            continue;
        if (v3_dot(frame_axis_near(stance->bones[b].frame, across), across) < cosf(FRAME_AGREEMENT))
            return false;
        agreeing++;
    }
    return agreeing > 0;
}

// The next bone up the spine that carries limbs, counting this one, and how many bones there are up to it.
static int next_girdle(const stance_t *stance, int bone, int *steps)
{
    for (*steps = 1; bone >= 0; bone = stance->bones[bone].next, ++*steps)
        if (v3_length(across_limbs(stance, bone)) > 0)
            return bone;
    return -1;
}

// Of the pelvis and the tail's first bone, the flatter: a snake that rears may lean either way.
static vec3 heading_at_pelvis(const stance_t *stance)
{
    const int tail = stance_bone(stance, (role_t){.part = PART_TAIL});
    const vec3 ahead = stance_direction(stance, stance->pelvis);
    const vec3 behind = tail >= 0 ? stance_direction(stance, tail) : BODY_UP;
    const bool rears = stance->plan == PLAN_SERPENTINE && fabsf(ahead.y) > sinf(STRUT);
    return rears && fabsf(behind.y) < fabsf(ahead.y) ? v3_scale(behind, -1) : ahead;
}

// Faces the pelvis forward, and levels it from side to side.
static void square_pelvis(stance_t *stance)
{
    const int pelvis = stance->pelvis;
    int steps = 0;
    const int girdle = next_girdle(stance, pelvis, &steps);
    const bool has_hips = girdle >= 0 && stance->plan != PLAN_AQUATIC && stance->plan != PLAN_SERPENTINE;
    const vec3 across = has_hips ? across_limbs(stance, girdle) : v3_unit(v3_cross(BODY_UP, heading_at_pelvis(stance)));
    if (v3_length(across) == 0 || stance->plan == PLAN_CHAIN)
        return;
    stance_roll(stance, pelvis, BODY_UP, angle_about(BODY_UP, across, BODY_LEFT));
    stance_add_turn(stance, pelvis, quat_between(quat_rotate(stance_turn(stance, pelvis), across), BODY_LEFT));
}

static void centre_by_frame(stance_t *stance, int b)
{
    const quat frame = quat_multiply(stance_turn(stance, b), stance->bones[b].frame);
    const vec3 along = stance_direction(stance, b);
    const vec3 across = frame_axis_near(frame, v3_reject(BODY_LEFT, along));
    stance_add_turn(stance, b, quat_between(across, BODY_LEFT));
}

// The twist up to the next pair of limbs is shared among the bones on the way.
static void centre_by_shape(stance_t *stance, int b)
{
    const stance_bone_t *bone = &stance->bones[b];
    if (v3_distance(bone->head, bone->tip) < SHORT_BONE * stance->size && bone->role.part != PART_TAIL)
        return;
    const vec3 along = v3_unit(v3_reject(stance_direction(stance, b), BODY_LEFT));
    stance_aim(stance, b, along);
    int steps = 0;
    const int girdle = next_girdle(stance, b, &steps);
    if (girdle < 0 || v3_length(along) == 0)
        return;
    const vec3 across = quat_rotate(stance_turn(stance, b), across_limbs(stance, girdle));
    stance_roll(stance, b, along, angle_about(along, across, BODY_LEFT) / (float)steps);
}

// Tips a bone forward, with all of the trunk that it carries.
static void pitch_from(stance_t *stance, int bone, float angle)
{
    for (int i = stance->count - 1; i >= 0; i--) {
        const int b = stance->order[i];
        if (b == bone || (stance->bones[b].turned && stance_carries(stance, bone, b)))
            stance_roll(stance, b, BODY_LEFT, angle);
    }
}

static float lean_of(vec3 direction)
{
    return atan2f(direction.z, direction.y);
}

static void limit_lean(stance_t *stance, int bone, float middle, float most)
{
    const stance_bone_t *own = &stance->bones[bone];
    const float off = remainderf(lean_of(stance_direction(stance, bone)) - middle, 2 * PI);
    if (v3_distance(own->head, own->tip) > SHORT_BONE * stance->size && fabsf(off) < PI / 2)
        pitch_from(stance, bone, clamp(off, -most, most) - off);
}

// A head's bone runs to its crown or to its snout, so whichever quarter turn is nearest is taken for level.
static void level_head(stance_t *stance, int head)
{
    const quat frame = quat_multiply(stance_turn(stance, head), stance->bones[head].frame);
    const bool by_frame = frames_lie_across(stance) && !stance->bones[head].marked;
    const vec3 along = by_frame ? frame_axis_near(frame, BODY_UP) : stance_direction(stance, head);
    const float nod = remainderf(lean_of(along), PI / 2);
    if (v3_length(along) > 0)
        pitch_from(stance, head, angle_tolerated(nod, stance->settled ? OWN_NOD : ACTION_NOD) - nod);
}

static void raise_biped(stance_t *stance)
{
    if (v3_length(stance_span(stance, stance->pelvis)) < SHORT_BONE * stance->size) // a ball with limbs has no lean
        return;
    const float lean = lean_of(stance_span(stance, stance->pelvis));
    if (lean > BALANCED && stance_bone(stance, (role_t){.part = PART_TAIL, .index = 2}) >= 0)
        return;
    for (int b = stance->pelvis; b >= 0 && !stance->settled; b = stance->bones[b].next)
        if (b != stance->pelvis)
            limit_lean(stance, b, lean, MOST_CURVE);
    const float left = lean_of(stance_span(stance, stance->pelvis));
    const float change = angle_tolerated(left, stance->settled ? OWN_LEAN : ACTION_LEAN) - left;
    pitch_from(stance, stance->pelvis, change);
    const int tail = stance_bone(stance, (role_t){.part = PART_TAIL});
    if (tail >= 0 && stance->settled && fabsf(change) < HUNCH)
        pitch_from(stance, tail, -change);
    for (int b = stance_bone(stance, (role_t){.part = PART_NECK}); b >= 0 && !stance->settled;
         b = stance->bones[b].next)
        limit_lean(stance, b, 0, MOST_CRANE);
    const int head = stance_bone(stance, (role_t){.part = PART_HEAD});
    if (head >= 0)
        level_head(stance, head);
}

// An arched or hollow back is eased, and a head that grazes or howls is brought within its usual carriage.
static void ease_quadruped(stance_t *stance)
{
    const float lean = lean_of(stance_span(stance, stance->pelvis));
    const int head = stance_bone(stance, (role_t){.part = PART_HEAD});
    const float nod = head >= 0 ? lean_of(stance_direction(stance, head)) : 0;
    for (int b = stance->pelvis; b >= 0; b = stance->bones[b].next)
        limit_lean(stance, b, lean, MOST_CURVE);
    for (int b = stance_bone(stance, (role_t){.part = PART_NECK}); b >= 0; b = stance->bones[b].next)
        limit_lean(stance, b, BEAST_NECK, BEAST_NECK_PLAY);
    if (head >= 0 && nod < BEAST_NECK) // the bone runs to the crown
        limit_lean(stance, head, nod, 0);
    else if (head >= 0)
        limit_lean(stance, head, BEAST_HEAD, BEAST_HEAD_PLAY);
}

// A fish keeps the curve of its back, and a snake the slight angle of its head.
static void lay_straight(stance_t *stance, int b)
{
    const part_t part = stance->bones[b].role.part;
    const vec3 ahead = v3(0, 0, part == PART_TAIL ? -1 : 1), along = stance_direction(stance, b);
    const float tolerance = stance->plan == PLAN_AQUATIC || part == PART_HEAD ? FISH_CURVE : 0;
    const float own = asinf(clamp(along.y, -1, 1));
    const bool is_strut = stance->plan == PLAN_AQUATIC && fabsf(own) > STRUT;
    const float rise = asinf(clamp(v3_toward(stance->bones[b].head, stance->bones[b].tip).y, -1, 1));
    const bool to_crown = stance->plan == PLAN_SERPENTINE && part == PART_HEAD && rise > CROWN;
    const float kept = is_strut ? own : angle_tolerated(own, tolerance), slope = to_crown ? rise : kept;
    stance_aim(stance, b, v3_step(v3_scale(ahead, cosf(slope)), BODY_UP, sinf(slope)));
}

// The angle by which the line from the tail's tip to the head rises, beyond what a fish's build may have.
static float climb_of(const stance_t *stance)
{
    const int tail = stance_bone(stance, (role_t){.part = PART_TAIL});
    const vec3 line = v3_sub(stance_span(stance, stance->pelvis), tail >= 0 ? stance_span(stance, tail) : v3(0, 0, 0));
    const float climb = asinf(clamp(v3_unit(line).y, -1, 1));
    return climb - angle_tolerated(climb, FISH_CURVE);
}

void stance_turn_trunk(stance_t *stance, float pitch)
{
    const bool is_line = stance->plan == PLAN_SERPENTINE || stance->plan == PLAN_AQUATIC;
    const bool by_frames = frames_lie_across(stance);
    square_pelvis(stance);
    stance_roll(stance, stance->pelvis, BODY_LEFT, stance->plan == PLAN_AQUATIC ? climb_of(stance) : pitch);
    for (int i = 0; i < stance->count; i++) {
        const int b = stance->order[i];
        if (!is_trunk(stance->bones[b].role))
            continue;
        if (stance->plan == PLAN_CHAIN) {
            stance_aim(stance, b, stance_direction(stance, stance->pelvis));
        } else if (is_line) {
            lay_straight(stance, b);
        } else {
            if (by_frames)
                centre_by_frame(stance, b);
            if (!by_frames || (b != stance->pelvis && (stance->bones[b].next >= 0 || stance->bones[b].marked)))
                centre_by_shape(stance, b);
            if (stance->bones[b].role.part == PART_HEAD && (!by_frames || stance->bones[b].marked))
                stance_face_forward(stance, b);
        }
    }
    if (stance->plan == PLAN_BIPED)
        raise_biped(stance);
    else if (stance->plan == PLAN_QUADRUPED && !stance->settled)
        ease_quadruped(stance);
}
