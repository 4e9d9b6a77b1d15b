#include "motion/retarget/pairing.h"

enum { LONGEST_RUN = 256, THUMB = 1, MOST_DIGITS = 8 };

// Bones that follow one another, and where the middle of each lies: 0 for the first and 1 for the last.
typedef struct {
    int bones[LONGEST_RUN];
    float middles[LONGEST_RUN];
    int count;
} run_t;

static void run_add(run_t *run, int bone)
{
    if (bone >= 0 && run->count < LONGEST_RUN)
        run->bones[run->count++] = bone;
}

// Up to but without `end`.
static void run_extend(run_t *run, const puppet_t *puppet, int first, int end)
{
    for (int b = first; b >= 0 && b != end; b = puppet->bones[b].next)
        run_add(run, b);
}

static run_t run_of(const puppet_t *puppet, int first, int end)
{
    run_t run = {.count = 0};
    run_extend(&run, puppet, first, end);
    return run;
}

static void run_measure(run_t *run, const puppet_t *puppet)
{
    const puppet_bone_t *bones = puppet->bones;
    run->middles[0] = 0;
    for (int i = 1; i < run->count; i++) {
        const puppet_bone_t *one = &bones[run->bones[i - 1]], *other = &bones[run->bones[i]];
        const float step = v3_distance(one->head, one->tip) + v3_distance(other->head, other->tip);
        run->middles[i] = run->middles[i - 1] + greater(step, 1e-6f * puppet->size);
    }
    for (int i = 1; i < run->count; i++)
        run->middles[i] /= run->middles[run->count - 1];
}

static pair_t pair_along(const run_t *run, float place)
{
    int i = 0;
    while (i + 1 < run->count && run->middles[i + 1] <= place)
        i++;
    if (i + 1 == run->count || place <= run->middles[i])
        return (pair_t){.from = run->bones[i]};
    return (pair_t){run->bones[i], run->bones[i + 1],
                    .share = (place - run->middles[i]) / (run->middles[i + 1] - run->middles[i])};
}

static void pair_runs(pairing_t *pairing, run_t source, run_t target)
{
    run_measure(&source, &pairing->source->puppet);
    run_measure(&target, &pairing->target->puppet);
    // Arms, legs and fingers have the same joints in every body, but rigs divide a wing as they please.
    const bool is_wing = target.count && pairing->target->puppet.bones[target.bones[0]].role.part == PART_WING;
    for (int i = 0; i < target.count && source.count; i++)
        pairing->pairs[target.bones[i]] = source.count == target.count && !is_wing
                                              ? (pair_t){.from = source.bones[i]}
                                              : pair_along(&source, target.middles[i]);
}

// From the tip of the tail to the head: where a snake's spine ends and its tail begins is anyone's guess.
static run_t whole_length(const puppet_t *puppet)
{
    const run_t tail = run_of(puppet, puppet_bone(puppet, (role_t){.part = PART_TAIL}), -1);
    run_t run = {.count = 0};
    for (int i = tail.count - 1; i >= 0; i--)
        run_add(&run, tail.bones[i]);
    run_extend(&run, puppet, puppet->pelvis, -1);
    run_extend(&run, puppet, puppet_bone(puppet, (role_t){.part = PART_NECK}), -1);
    run_add(&run, puppet->head);
    return run;
}

// A neck shares out the turn between the chest and the head, even if the other body has no neck.
static run_t chest_to_head(const puppet_t *puppet)
{
    run_t run = run_of(puppet, puppet->chest, -1);
    run_extend(&run, puppet, puppet_bone(puppet, (role_t){.part = PART_NECK}), -1);
    run_add(&run, puppet->head);
    return run;
}

// A finger that the source lacks goes with its nearest, so that a mitten closes a whole hand.
static int chain_like(const puppet_t *source, role_t role)
{
    int bone = puppet_bone(source, role);
    for (int apart = 1; bone < 0 && role.digit > THUMB && apart < MOST_DIGITS; apart++)
        for (int way = -1; way <= 1 && bone < 0; way += 2) {
            role_t other = role;
            other.digit += way * apart;
            bone = other.digit > THUMB ? puppet_bone(source, other) : -1;
        }
    return bone;
}

// Where both have a hand or foot, those are paired, and the bones before them apart from those after.
static void pair_limb(pairing_t *pairing, const puppet_limb_t *limb)
{
    const puppet_t *source = &pairing->source->puppet, *target = &pairing->target->puppet;
    const role_t role = target->bones[limb->first].role;
    const puppet_limb_t *other = puppet_limb(source, role.part, role.pair, role.side);
    if (!other || !other->flat || !limb->flat)
        return;
    pair_runs(pairing, run_of(source, other->first, other->end), run_of(target, limb->first, limb->end));
    for (int b = limb->end, from = other->end; b >= 0; b = target->bones[b].next) {
        pairing->pairs[b] = (pair_t){.from = from};
        from = from < 0 ? -1 : source->bones[from].next;
    }
}

// Extras are left alone: their numbers mean nothing in another rig.
static void pair_roles(pairing_t *pairing)
{
    const puppet_t *source = &pairing->source->puppet, *target = &pairing->target->puppet;
    pair_runs(pairing, chest_to_head(source), chest_to_head(target));
    for (int b = 0; b < target->bone_count; b++) {
        const role_t role = target->bones[b].role;
        if (role.use == USE_BONE && !role.index && role.part > PART_ROOT && role.part != PART_NECK &&
            role.part != PART_EXTRA)
            pair_runs(pairing, run_of(source, chain_like(source, role), -1), run_of(target, b, -1));
    }
    for (int i = 0; i < target->limbs.count; i++)
        pair_limb(pairing, &target->limbs.items[i]);
    if (target->plan == PLAN_SERPENTINE || target->plan == PLAN_AQUATIC)
        pair_runs(pairing, whole_length(source), whole_length(target));
}

pairing_t pairing_of(arena_t *arena, const mover_t *source, const mover_t *target)
{
    pairing_t pairing = {source, target, .pairs = NEW(arena, pair_t, target->puppet.bone_count)};
    for (int b = 0; b < target->puppet.bone_count; b++)
        pairing.pairs[b].from = -1;
    if (!source->puppet.bone_count)
        return pairing;
    pair_copies(arena, &pairing);
    if (!pairing.is_copy && source->puppet.plan == target->puppet.plan)
        pair_roles(&pairing);
    return pairing;
}

const puppet_limb_t *paired_limb(const pairing_t *pairing, const puppet_limb_t *limb)
{
    const puppet_t *source = &pairing->source->puppet;
    for (int b = limb->first; b >= 0; b = pairing->target->puppet.bones[b].next)
        if (pairing->pairs[b].edited || pairing->pairs[b].ignored)
            return NULL;
    for (int i = 0; i < source->limbs.count; i++)
        if (source->limbs.items[i].first == pairing->pairs[limb->first].from)
            return &source->limbs.items[i];
    return NULL;
}
