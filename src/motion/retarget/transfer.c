#include "motion/retarget/transfer.h"

#include "base/pool.h"
#include "motion/stance.h"

static const float SHORTEST_STRIDE = 0.7f; // of the legs' mean scale: one stunted pair does not shorten it further

typedef struct {
    const pairing_t *pairing;
    quat *aligns;       // a bone of the target: its turn when the source is in its stance
    posture_t *matched; // the target then, standing on the ground
    float scale, floor;
    const motion_t *source, *target;
} transfer_t;

static vec3 bone_direction(const puppet_t *puppet, int bone, quat turn)
{
    return quat_rotate(turn, v3_toward(puppet->bones[bone].head, puppet->bones[bone].tip));
}

static int segment_count(const puppet_t *puppet, const puppet_limb_t *limb)
{
    return puppet->bones[limb->end].role.index + !limb->flat;
}

// A biped's limbs point where the source's do. A beast keeps the crouch or the sprawl that it is built with.
static void aim_limb(const transfer_t *transfer, const puppet_limb_t *limb)
{
    const pairing_t *pairing = transfer->pairing;
    const puppet_t *source = &pairing->source->puppet, *target = &pairing->target->puppet;
    const puppet_limb_t *other = paired_limb(pairing, limb);
    if (target->plan != PLAN_BIPED || !other || segment_count(source, other) != segment_count(target, limb))
        return;
    for (int b = limb->first; b >= 0 && !(limb->flat && b == limb->end); b = target->bones[b].next) {
        const int from = pairing->pairs[b].from;
        const vec3 own = bone_direction(target, b, transfer->aligns[b]);
        const vec3 wanted = bone_direction(source, from, pairing->source->stance[from].turn);
        if (v3_length(own) > 0 && v3_length(wanted) > 0)
            transfer->aligns[b] = quat_multiply(quat_between(own, wanted), transfer->aligns[b]);
    }
}

static quat turn_from_stance(const mover_t *mover, const posture_t *posture, int bone)
{
    return quat_multiply(posture[bone].turn, quat_inverse(mover->stance[bone].turn));
}

static void turn_bones(const transfer_t *transfer, const posture_t *from, posture_t *to)
{
    const pairing_t *pairing = transfer->pairing;
    const puppet_t *target = &pairing->target->puppet;
    for (int b = 0; b < target->bone_count; b++) {
        const pair_t *pair = &pairing->pairs[b];
        const int parent = target->bones[b].parent;
        if (pair->from < 0 || pair->ignored) {
            posture_hang(target, to, b, parent < 0 ? QUAT_IDENTITY : to[parent].turn);
            continue;
        }
        quat turn = turn_from_stance(pairing->source, from, pair->from);
        if (pair->share > 0)
            turn = quat_slerp(turn, turn_from_stance(pairing->source, from, pair->toward), pair->share);
        posture_hang(target, to, b, quat_multiply(turn, transfer->aligns[b]));
    }
}

static bool is_leg(const puppet_t *puppet, const puppet_limb_t *limb)
{
    return puppet->bones[limb->first].role.part == PART_LEG;
}

static vec3 limb_span(const puppet_t *puppet, const posture_t *posture, const puppet_limb_t *limb)
{
    return v3_sub(limb_grip(puppet, posture, limb), posture[limb->first].place);
}

// Where the body is: between the tops of its legs, or with no legs in the middle of its length. Also gives that length.
static vec3 body_centre(const puppet_t *puppet, const posture_t *posture, float *length)
{
    vec3 hips = v3(0, 0, 0), middle = posture[puppet->pelvis].place;
    float legs = 0;
    *length = 0;
    for (int b = 0; b < puppet->bone_count; b++) {
        const puppet_bone_t *bone = &puppet->bones[b];
        const part_t part = bone->role.use == USE_BONE ? bone->role.part : PART_NONE;
        const float own = v3_distance(bone->head, bone->tip);
        if (part == PART_LEG && !bone->role.index && !bone->role.digit)
            hips = v3_lerp(hips, posture[b].place, 1 / ++legs);
        if ((part == PART_SPINE || part == PART_NECK || part == PART_TAIL) && own > 0) {
            *length += own;
            middle =
                v3_lerp(middle, bone_point(puppet, posture, b, v3_lerp(bone->head, bone->tip, 0.5f)), own / *length);
        }
    }
    return legs > 0 ? hips : middle;
}

static vec3 centre_of(const puppet_t *puppet, const posture_t *posture)
{
    float length;
    return body_centre(puppet, posture, &length);
}

// All legs must cover the same ground, so the shortest set the stride.
static float stride_scale(const transfer_t *transfer)
{
    const mover_t *source = transfer->pairing->source;
    const puppet_t *target = &transfer->pairing->target->puppet;
    float least = INFINITY, mean = 0, count = 0, lengths[2];
    for (int i = 0; i < target->limbs.count; i++) {
        const puppet_limb_t *limb = &target->limbs.items[i];
        const role_t role = target->bones[limb->first].role;
        const puppet_limb_t *other = puppet_limb(&source->puppet, PART_LEG, role.pair, role.side);
        const float theirs = other ? v3_length(limb_span(&source->puppet, source->stance, other)) : 0;
        if (role.part != PART_LEG || theirs <= 0)
            continue;
        const float ratio = v3_length(limb_span(target, transfer->matched, limb)) / theirs;
        least = lesser(least, ratio);
        mean = lerp(mean, ratio, 1 / ++count);
    }
    if (mean > 0)
        return greater(least, SHORTEST_STRIDE * mean);
    body_centre(&source->puppet, source->stance, &lengths[0]);
    body_centre(target, transfer->matched, &lengths[1]);
    return lengths[0] > 0 && lengths[1] > 0 ? lengths[1] / lengths[0] : target->size / source->puppet.size;
}

static transfer_t transfer_of(arena_t *arena, const pairing_t *pairing)
{
    const puppet_t *target = &pairing->target->puppet;
    transfer_t transfer = {pairing, NEW(arena, quat, target->bone_count), posture_at_rest(arena, target),
                           .scale = pairing->copy.scale};
    if (pairing->is_copy)
        return transfer;
    for (int b = 0; b < target->bone_count; b++)
        transfer.aligns[b] = pairing->target->stance[b].turn;
    for (int i = 0; i < target->limbs.count; i++)
        aim_limb(&transfer, &target->limbs.items[i]);
    turn_bones(&transfer, pairing->source->stance, transfer.matched);
    posture_shift(target, transfer.matched, v3(0, -posture_lowest(target, transfer.matched), 0));
    transfer.scale = stride_scale(&transfer);
    return transfer;
}

float transfer_scale(arena_t *arena, const pairing_t *pairing)
{
    return transfer_of(arena, pairing).scale;
}

static void place_body(const transfer_t *transfer, const posture_t *from, posture_t *to)
{
    const mover_t *source = transfer->pairing->source;
    const puppet_t *target = &transfer->pairing->target->puppet;
    vec3 moved = v3_sub(centre_of(&source->puppet, from), centre_of(&source->puppet, source->stance));
    moved.y -= transfer->floor;
    const vec3 wanted = v3_step(centre_of(target, transfer->matched), moved, transfer->scale);
    posture_shift(target, to, v3_sub(wanted, centre_of(target, to)));
}

// The leg spans what the source's does, to scale, and also what sets the two apart in their stances.
static void reach_for_step(const transfer_t *transfer, const puppet_limb_t *limb, const posture_t *from, posture_t *to)
{
    const mover_t *source = transfer->pairing->source;
    const puppet_t *target = &transfer->pairing->target->puppet;
    const puppet_limb_t *other = paired_limb(transfer->pairing, limb);
    if (!other || !is_leg(target, limb))
        return;
    const vec3 build = v3_step(limb_span(target, transfer->matched, limb),
                               limb_span(&source->puppet, source->stance, other), -transfer->scale);
    const vec3 span = v3_step(quat_rotate(turn_from_stance(source, from, source->puppet.pelvis), build),
                              limb_span(&source->puppet, from, other), transfer->scale);
    limb_reach(target, to, limb, v3_add(to[limb->first].place, span));
}

static void copy_bones(const pairing_t *pairing, const posture_t *from, posture_t *to)
{
    const puppet_t *target = &pairing->target->puppet;
    const similarity_t *copy = &pairing->copy;
    bool exact = true; // so far: an edit leaves the bones after it to hang where their parents hold them
    for (int b = 0; b < target->bone_count; b++) {
        const pair_t *pair = &pairing->pairs[b];
        const int parent = target->bones[b].parent;
        exact = exact && !pair->edited;
        if (pair->from < 0) {
            posture_hang(target, to, b, parent < 0 ? QUAT_IDENTITY : to[parent].turn);
            continue;
        }
        const quat turn = quat_slerp(from[pair->from].turn, from[pair->toward].turn, pair->share);
        posture_hang(target, to, b, quat_multiply(copy->turn, quat_multiply(turn, quat_inverse(copy->turn))));
        if (exact || parent < 0)
            to[b].place = v3_step(copy->shift, quat_rotate(copy->turn, from[pair->from].place), copy->scale);
    }
}

static void add_offsets(const pairing_t *pairing, posture_t *posture)
{
    const puppet_t *target = &pairing->target->puppet;
    for (int b = 0; b < target->bone_count; b++)
        for (int axis = 2; axis >= 0; axis--) {
            const float angle = pairing->pairs[b].offset.at[axis] * DEGREES;
            const vec3 about = quat_rotate(posture[b].turn, v3(axis == 0, axis == 1, axis == 2));
            if (angle != 0)
                posture_turn(target, posture, b, quat_from_angle(about, angle));
        }
}

static void transfer_frames(void *shared, int begin, int end, int worker)
{
    (void)worker;
    const transfer_t *transfer = shared;
    const puppet_t *target = &transfer->pairing->target->puppet;
    for (int f = begin; f < end; f++) {
        const posture_t *from = motion_frame(transfer->source, f);
        posture_t *to = motion_frame(transfer->target, f);
        if (transfer->pairing->is_copy) {
            copy_bones(transfer->pairing, from, to);
        } else {
            turn_bones(transfer, from, to);
            place_body(transfer, from, to);
            for (int i = 0; i < target->limbs.count; i++)
                reach_for_step(transfer, &target->limbs.items[i], from, to);
        }
        add_offsets(transfer->pairing, to);
    }
}

motion_t transfer_motion(arena_t *arena, const pairing_t *pairing, const motion_t *source, float floor)
{
    const motion_t motion = motion_at_rest(arena, &pairing->target->puppet, source->frame_count, source->rate);
    transfer_t transfer = transfer_of(arena, pairing);
    transfer.floor = floor;
    transfer.source = source;
    transfer.target = &motion;
    parallel_for(arena, motion.frame_count, 64, transfer_frames, &transfer);
    return motion;
}

static float roll_at(const puppet_t *puppet, const posture_t *posture, int bone, vec3 axis)
{
    return v3_dot(quat_to_turn(quat_twist(posture_bend(puppet, posture, bone), axis)), axis);
}

// An upper bone's twist joint holds back that bone's own roll, and a lower bone's follows the hand's or the foot's.
static void drive_twist(const mover_t *mover, int twist, motion_t *motion)
{
    const puppet_t *puppet = &mover->puppet;
    role_t role = puppet->bones[twist].role;
    role.use = USE_BONE;
    role.twist = 0;
    const int served = puppet_bone(puppet, role);
    if (served < 0 || puppet->bones[served].next < 0 || (role.part != PART_ARM && role.part != PART_LEG))
        return;
    const puppet_bone_t *bone = &puppet->bones[served];
    const vec3 axis = v3_toward(bone->head, bone->tip);
    const float share = segment_fraction(puppet->bones[twist].head, bone->head, bone->tip);
    const int holder = mover->rig.found.joints[puppet->bones[bone->next].joint].joint.parent;
    if (!role.index && holder == puppet->bones[twist].joint) // the second half of a split bone
        return;
    for (int f = 0; f < motion->frame_count; f++) {
        posture_t *posture = motion_frame(motion, f);
        const float roll = role.index ? share * roll_at(puppet, posture, bone->next, axis)
                                      : (share - 1) * roll_at(puppet, posture, served, axis);
        posture_set_turn(puppet, posture, twist, quat_multiply(posture[served].turn, quat_from_angle(axis, roll)));
    }
}

void transfer_finish(const pairing_t *pairing, motion_t *motion)
{
    const puppet_t *target = &pairing->target->puppet;
    for (int b = 0; b < target->bone_count; b++) {
        const pair_t *pair = &pairing->pairs[b];
        if (target->bones[b].role.use == USE_TWIST && pair->from < 0 && !pair->edited)
            drive_twist(pairing->target, b, motion);
        for (int f = 0; f < motion->frame_count && pair->ignored; f++)
            posture_set_bend(target, motion_frame(motion, f), b, QUAT_IDENTITY);
    }
}
