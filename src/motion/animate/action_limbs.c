// Poses arms, legs, wings and fins from a score: carried by the body, or with their feet on the ground.
#include "motion/animate/action_actor.h"

static const float SLIGHT = 1e-4f;          // a share of a control, or of the unit, that counts as none
static const float SOLE_DEPTH = 0.06f;      // of the leg's length: points this near the lowest are the sole's
static const float STRAIGHTEST = 0.99f;     // share of its length that a leg stretches to, unless it stands straighter
static const float KNEE_CLEARANCE = 0.012f; // in sizes
static const float IDLE_STEP =
    0.5f;                        // a limb that does not stand mimes a step, with this share of its length for a unit
static const float SHRUG = 0.3f; // radians that a clavicle rises by when its hand is overhead
static const float USUAL_SPREAD = 0.2f;    // how far out a slim body's hands hang, in limb lengths
static const float KNEE_OVER_FOOT = 0.75f; // how far a knee keeps pointing as its foot does, and not as the hips do
static const float FINGER_CURL = 1.2f, THUMB_CURL = 0.35f; // radians a joint, in a fist

static vec3 outwards(const actor_limb_t *limb, vec3 offset)
{
    return v3(offset.x * limb->outward, offset.y, offset.z);
}

static quat limb_turn(const actor_limb_t *limb, control_t control, float time, float along, float share)
{
    const vec3 angles = v3_scale(track_at(&limb->tracks[control], time, along), share);
    return turn_of_angles(v3(angles.x, angles.y * limb->outward, angles.z * limb->outward));
}

static vec3 grip_of(const puppet_t *puppet, const posture_t *posture, const puppet_limb_t *limb)
{
    return bone_point(puppet, posture, limb->end, limb->grip);
}

static void find_sole(const actor_t *actor, actor_limb_t *own)
{
    const puppet_limb_t *limb = own->limb;
    const float lowest = sole_height(actor->puppet, actor->stand, limb);
    own->heel = own->toe = grip_of(actor->puppet, actor->stand, limb);
    own->heel.y = own->toe.y = lowest;
    for (int p = 0; p < limb->sole_count; p++) {
        const vec3 point = outline_point(actor->puppet, actor->stand, limb->sole[p]);
        if (point.y < lowest + SOLE_DEPTH * limb->length) {
            own->heel.z = lesser(own->heel.z, point.z);
            own->toe.z = greater(own->toe.z, point.z);
        }
    }
}

// A stout body holds its arms further out, and so must the keys, the more the lower they are.
static void clear_flank(track_t *aim)
{
    const float spread = greater(aim->rest.x - USUAL_SPREAD, 0) * clamp(-2 * aim->rest.y, 0, 1);
    for (knot_t *knot = aim->knots.items; knot < aim->knots.items + aim->knots.count; knot++)
        if (v3_distance(knot->value, aim->rest) > 0) {
            const vec3 wider = v3_step(knot->value, v3(1, 0, 0), spread * clamp(0.6f - knot->value.y, 0.3f, 1));
            knot->value = v3_scale(v3_unit(wider), v3_length(knot->value));
        }
}

static track_t lengths_of(arena_t *arena, track_t track)
{
    track.knots.items = COPY(arena, knot_t, track.knots.items, track.knots.count);
    for (int k = 0; k < track.knots.count; k++)
        track.knots.items[k].value = v3(v3_length(track.knots.items[k].value), 0, 0);
    track.rest = v3(v3_length(track.rest), 0, 0);
    track.stance = v3(0, 0, 0);
    track.pulses.count = 0;
    return track;
}

// Claws and palps before the first legs that stand go with those. The actor has the limbs before this one.
static bool is_foremost(const actor_t *actor, role_t role)
{
    for (int l = 0; l < actor->limbs.count; l++) {
        const role_t other = actor->puppet->bones[actor->limbs.items[l].limb->first].role;
        if (other.part == role.part && other.pair < role.pair &&
            (actor->limbs.items[l].stands || role.part != PART_LEG))
            return false;
    }
    return true;
}

actor_limb_t actor_limb_of(arena_t *arena, const actor_t *actor, const score_t *score, const puppet_limb_t *limb,
                           bool stands)
{
    const puppet_t *puppet = actor->puppet;
    const role_t role = puppet->bones[limb->first].role;
    const chain_name_t name = {(subject_t)(SUBJECT_ARM + role.part - PART_ARM), role.pair, role.side,
                               is_foremost(actor, role), !puppet_limb(puppet, role.part, role.pair + 1, role.side)};
    actor_limb_t own = {limb, .outward = role.side == SIDE_RIGHT ? -1.0f : 1.0f, .stands = stands};
    const vec3 span = v3_sub(grip_of(puppet, actor->stand, limb), actor->stand[limb->first].place);
    const vec3 rests[CONTROL_COUNT] = {[CONTROL_AIM] =
                                           outwards(&own, v3_scale(span, limb->length > 0 ? 1 / limb->length : 0))};
    for (control_t c = 0; c < CONTROL_COUNT; c++)
        own.tracks[c] = score_track(arena, score, name, c, rests[c]);
    if (role.part == PART_ARM)
        clear_flank(&own.tracks[CONTROL_AIM]);
    own.extent = lengths_of(arena, own.tracks[CONTROL_AIM]);
    if (stands)
        find_sole(actor, &own);
    return own;
}

static float freedom(const actor_limb_t *limb, float time)
{
    return limb->stands ? clamp(track_at(&limb->tracks[CONTROL_FREE], time, 0).x, 0, 1) : 1;
}

footing_t actor_footing(const actor_t *actor, const actor_limb_t *limb, float time)
{
    const vec3 step = v3_scale(outwards(limb, track_at(&limb->tracks[CONTROL_STEP], time, 0)), actor->unit);
    const vec3 shift = v3_add(quat_rotate(actor->heading, step), actor_flight(actor, time));
    return (footing_t){shift, shift.y < SLIGHT * actor->unit && freedom(limb, time) < SLIGHT};
}

// The grip's place and the foot's turn. A foot rolls on its toe, or back on its heel.
static posture_t foothold(const actor_t *actor, const actor_limb_t *limb, float time)
{
    const float angle = limb->limb->flat ? track_at(&limb->tracks[CONTROL_HEEL], time, 0).x : 0;
    const quat roll = quat_from_angle(v3(1, 0, 0), angle);
    const vec3 pivot = angle > 0 ? limb->toe : limb->heel, grip = grip_of(actor->puppet, actor->stand, limb->limb);
    return (posture_t){
        quat_multiply(roll, actor->stand[limb->limb->end].turn),
        v3_add(v3_add(pivot, quat_rotate(roll, v3_sub(grip, pivot))), actor_footing(actor, limb, time).shift)};
}

float actor_shortfall(const actor_t *actor, const actor_limb_t *limb, float time, const posture_t *posture)
{
    if (!limb->stands)
        return 0;
    const float longest = greater(STRAIGHTEST, limb->extent.rest.x) * limb->limb->length;
    const vec3 span = v3_sub(posture[limb->limb->first].place, foothold(actor, limb, time).place);
    const float height = sqrtf(greater(square(longest) - square(span.x) - square(span.z), square(longest / 2)));
    return greater(span.y - height, 0) * square(1 - freedom(limb, time));
}

float actor_kneeling(const actor_t *actor, const actor_limb_t *limb, float time, const posture_t *posture)
{
    const puppet_t *puppet = actor->puppet;
    float depth = 0;
    for (int p = 0; p < puppet->outline.count && limb->stands; p++) {
        const int bone = puppet->outline.items[p].bones[0];
        if (!bone_carries(puppet, limb->limb->first, bone) || bone_carries(puppet, limb->limb->end, bone))
            continue;
        const float least = lesser(outline_point(puppet, actor->stand, p).y / 2, KNEE_CLEARANCE * puppet->size);
        depth = greater(depth, least - outline_point(puppet, posture, p).y);
    }
    return depth * square(1 - freedom(limb, time));
}

static void shrug(const actor_t *actor, const actor_limb_t *limb, vec3 aim, posture_t *posture)
{
    const int clavicle = actor->puppet->bones[limb->limb->first].parent;
    if (clavicle < 0 || actor->puppet->bones[clavicle].role.part != PART_CLAVICLE || limb->stands)
        return;
    const vec3 rest = limb->tracks[CONTROL_AIM].rest;
    const float rise = square(greater(aim.y - rest.y, 0) / 2), forward = (aim.z - rest.z) / 2;
    actor_bend(actor, posture, clavicle, turn_of_angles(v3_scale(v3(0, -forward, -rise), SHRUG * limb->outward)));
}

// The limb folds to the length, swings there the least way, and then rolls by `elbow`. The hand rides on the forearm.
static void aim_limb(const actor_t *actor, const actor_limb_t *own, float time, posture_t *posture)
{
    const puppet_t *puppet = actor->puppet;
    const puppet_limb_t *limb = own->limb;
    vec3 aim = v3_scale(v3_unit(track_at(&own->tracks[CONTROL_AIM], time, 0.5f)), track_at(&own->extent, time, 0.5f).x);
    aim = v3_add(aim, track_at(&own->tracks[CONTROL_MOVE], time, 0.5f));
    if (!own->stands)
        aim = v3_step(aim, track_at(&own->tracks[CONTROL_STEP], time, 0.5f), IDLE_STEP);
    const quat since = quat_multiply(posture[limb->first].turn, quat_inverse(actor->stand[limb->first].turn));
    const vec3 line = v3_unit(quat_rotate(since, outwards(own, aim)));
    shrug(actor, own, aim, posture);
    const vec3 top = posture[limb->first].place, hanging = v3_toward(top, grip_of(puppet, posture, limb));
    if (v3_length(line) == 0 || v3_length(hanging) == 0)
        return;
    const quat wrist = posture_bend(puppet, posture, limb->end);
    const float extent = lesser(v3_length(aim), greater(STRAIGHTEST, own->extent.rest.x));
    (void)limb_reach(puppet, posture, limb, v3_step(top, hanging, extent * limb->length));
    if (limb->flat)
        posture_set_bend(puppet, posture, limb->end, wrist);
    const quat roll = quat_from_angle(line, own->outward * track_at(&own->tracks[CONTROL_ELBOW], time, 0.5f).x);
    posture_turn(puppet, posture, limb->first, quat_multiply(roll, quat_between(hanging, line)));
}

// Fingers curl towards the body's middle, which the palms face as it stands.
static void close_hand(const actor_t *actor, const actor_limb_t *own, float amount, posture_t *posture)
{
    const puppet_t *puppet = actor->puppet;
    const int hand = own->limb->end;
    const vec3 along = quat_rotate(actor->stand[hand].turn, v3_sub(puppet->bones[hand].tip, puppet->bones[hand].head));
    const vec3 axis = v3_unit(v3_cross(along, v3(-own->outward, 0, 0)));
    for (int b = hand + 1; b < puppet->bones[hand].end && v3_length(axis) > 0; b++) {
        const role_t role = puppet->bones[b].role;
        if (role.part == PART_ARM && role.digit && role.use == USE_BONE)
            actor_bend(actor, posture, b, quat_from_angle(axis, amount * (role.digit == 1 ? THUMB_CURL : FINGER_CURL)));
    }
}

static void spread_limb(const actor_t *actor, const actor_limb_t *own, float time, posture_t *posture)
{
    const puppet_t *puppet = actor->puppet;
    const float bones = (float)puppet->bones[own->limb->last].role.index + 1;
    for (int b = own->limb->first; b >= 0; b = puppet->bones[b].next) {
        const float share = track_at(&own->tracks[CONTROL_SPREAD], time, (float)puppet->bones[b].role.index / bones).x;
        posture_set_bend(
            puppet, posture, b,
            quat_slerp(posture_bend(puppet, posture, b), posture_bend(puppet, actor->spread, b), clamp(share, 0, 1)));
    }
}

static void carry_limb(const actor_t *actor, const actor_limb_t *own, float time, posture_t *posture)
{
    const puppet_t *puppet = actor->puppet;
    const puppet_limb_t *limb = own->limb;
    const track_t *tracks = own->tracks;
    if (track_moves(&tracks[CONTROL_SPREAD]))
        spread_limb(actor, own, time, posture);
    if (track_moves(&tracks[CONTROL_AIM]) || track_moves(&tracks[CONTROL_MOVE]) ||
        track_moves(&tracks[CONTROL_ELBOW]) || (!own->stands && track_moves(&tracks[CONTROL_STEP])))
        aim_limb(actor, own, time, posture);
    const int parent = puppet->bones[limb->first].parent;
    const quat turn = limb_turn(own, CONTROL_TURN, time, 0, 1);
    posture_turn(puppet, posture, limb->first, parent < 0 ? turn : actor_carried(actor, posture, parent, turn));
    const float joints = (float)puppet->bones[limb->last].role.index;
    for (int b = puppet->bones[limb->first].next; b >= 0; b = puppet->bones[b].next) {
        const quat bend = limb_turn(own, CONTROL_BEND, time, (float)puppet->bones[b].role.index / joints, 1 / joints);
        posture_turn(puppet, posture, b, parent < 0 ? bend : actor_carried(actor, posture, parent, bend));
    }
    actor_bend(actor, posture, limb->end, limb_turn(own, CONTROL_WRIST, time, 1, 1));
    if (track_moves(&tracks[CONTROL_FIST]))
        close_hand(actor, own, track_at(&tracks[CONTROL_FIST], time, 1).x, posture);
}

// A foot that is coming free starts from the ground, and not from where the body would have taken it underneath.
void actor_pose_limb(const actor_t *actor, const actor_limb_t *own, float time, posture_t *posture)
{
    const puppet_t *puppet = actor->puppet;
    const puppet_limb_t *limb = own->limb;
    const float free = freedom(own, time);
    if (free > 0)
        carry_limb(actor, own, time, posture);
    if (free >= 1)
        return;
    const posture_t hold = foothold(actor, own, time);
    vec3 goal = v3_lerp(hold.place, grip_of(puppet, posture, limb), free);
    goal.y = lerp(greater(goal.y, hold.place.y), goal.y, square(square(free)));
    const quat foot = quat_slerp(hold.turn, posture[limb->end].turn, free);
    posture_set_turn(
        puppet, posture, limb->first,
        quat_slerp(posture[limb->first].turn, actor->stand[limb->first].turn, KNEE_OVER_FOOT * (1 - free)));
    if (limb->flat)
        posture_set_turn(puppet, posture, limb->end, foot);
    (void)limb_reach(puppet, posture, limb, goal);
}
