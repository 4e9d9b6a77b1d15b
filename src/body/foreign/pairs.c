// Finds the chains that mirror each other. Lengths count for more than positions, so a body may be in mid-action.
#include "body/foreign/anatomy.h"

static const float LEAST_LIKENESS = 0.3f;
// A fork is of whole limbs, not of digits, if its second branch has this share of the first's reach, and the stem
// before it has less than that share.
static const float LIMB_SHARE = 0.55f;
static const float EQUAL_BONES = 0.02f; // the disparity of two lengths
enum { COMPARED_BONES = 3 };
enum { MOST_STEPS_APART = 2 }; // between the bones that the two of a pair hang from

static bool may_pair(const armature_t *armature, int a, int b)
{
    const bone_t *bones = armature->bones;
    if (bones[a].parent < 0 || bones[b].parent < 0 || bones[a].marker || bones[b].marker ||
        bones[a].depth - bones[b].depth > MOST_STEPS_APART || bones[b].depth - bones[a].depth > MOST_STEPS_APART)
        return false;
    const int common = common_bone(armature, a, b);
    return common != a && common != b &&
           bones[a].depth + bones[b].depth - 2 * bones[common].depth - 2 <= MOST_STEPS_APART;
}

static float disparity(float a, float b, float slack)
{
    return fabsf(a - b) / (a + b + slack);
}

// From 0 to 1, whatever the pose.
static float likeness(const armature_t *armature, int a, int b)
{
    const bone_t *bones = armature->bones, *one = &bones[a], *other = &bones[b];
    const vec3 mount = bones[common_bone(armature, a, b)].position;
    const float from_mount = disparity(v3_distance(one->position, mount), v3_distance(other->position, mount), 0.05f);
    const float from_parents = disparity(v3_distance(one->position, bones[one->parent].position),
                                         v3_distance(other->position, bones[other->parent].position), 0.05f);
    float cost = 3 * lesser(from_mount, from_parents + 0.05f), trust = 1;
    // Bones of equal lengths say more than the whole, to which a prop in one hand adds.
    for (int step = 0; step < COMPARED_BONES && bones[a].child >= 0 && bones[b].child >= 0; step++) {
        const float apart = disparity(v3_distance(bones[a].position, bones[bones[a].child].position),
                                      v3_distance(bones[b].position, bones[bones[b].child].position), 0.02f);
        cost += apart;
        trust *= apart < EQUAL_BONES ? 0.5f : 1;
        a = bones[a].child;
        b = bones[b].child;
    }
    cost += trust * (4 * disparity(one->reach, other->reach, 0.05f) +
                     1.5f * disparity((float)one->count, (float)other->count, 0));
    cost += one->parent == other->parent ? 0 : 0.3f;
    cost += one->cue.part == other->cue.part ? 0 : 0.15f;
    const bool named_twins =
        one->cue.side && other->cue.side && one->cue.side != other->cue.side && one->cue.part == other->cue.part;
    return expf(named_twins ? -0.4f * cost : -cost);
}

// From one of a pair to the other, near their roots, where a pose moves them least.
static vec3 span_of(const armature_t *armature, int a, int b)
{
    const bone_t *bones = armature->bones;
    while (bones[a].child >= 0 && bones[b].child >= 0 && v3_distance(bones[a].position, bones[b].position) < 0.02f) {
        a = bones[a].child;
        b = bones[b].child;
    }
    const vec3 span = v3_sub(bones[a].position, bones[b].position);
    return v3_length(span) < 0.02f ? v3_add(span, v3_sub(bones[a].tip, bones[b].tip)) : span;
}

vec3 likely_across(const armature_t *armature)
{
    vec3 sum = {0};
    for (int i = 0; i < armature->order_count; i++)
        for (int k = 0; k < i; k++) {
            const int a = armature->order[i], b = armature->order[k];
            if (armature->bones[a].parent != armature->bones[b].parent || !may_pair(armature, a, b))
                continue;
            const vec3 across = v3_unit(span_of(armature, a, b));
            const float vote = powf(likeness(armature, a, b), 8) * square(armature->bones[a].reach);
            sum = v3_step(sum, across, v3_dot(sum, across) < 0 ? -vote : vote);
        }
    return v3_unit(sum);
}

static float mirror_likeness(const armature_t *armature, int a, int b, vec3 left)
{
    const bone_t *one = &armature->bones[a], *other = &armature->bones[b];
    const vec3 span = span_of(armature, a, b);
    const float across = v3_dot(v3_unit(span), left);
    if (across < 0.5f || !may_pair(armature, a, b))
        return 0;
    const vec3 middle = v3_lerp(one->position, other->position, 0.5f);
    const float off_centre = fabsf(v3_dot(v3_sub(middle, armature->bones[common_bone(armature, a, b)].position), left));
    const float mirrored = square(square(v3_dot(v3_toward(other->centre, one->centre), left)));
    // A head and a tail point apart from one place, and are seldom of exactly one length.
    return likeness(armature, a, b) * (one->parent == other->parent ? across : square(across)) *
           (0.75f + 0.25f * mirrored) * expf(-off_centre / (v3_length(span) + 0.02f));
}

static int fork_of_limbs(const armature_t *armature, int top)
{
    const bone_t *bones = armature->bones;
    for (int bone = top; bones[bone].child >= 0; bone = bones[bone].child) {
        const int first = bones[bone].child, second = bones[first].sibling;
        if (bones[top].reach - bones[bone].reach > LIMB_SHARE * bones[first].reach)
            break;
        if (second >= 0 && bones[second].count > 2 &&
            bones[second].reach + v3_distance(bones[second].position, bones[bone].position) >
                LIMB_SHARE * bones[bone].reach &&
            bones[second].cue.segment != SEGMENT_DIGIT)
            return bone;
    }
    return -1;
}

static void add_pair(const armature_t *armature, anatomy_t *anatomy, limb_pair_t pair, int forks_left)
{
    const bone_t *bones = armature->bones;
    const int forks[2] = {fork_of_limbs(armature, pair.tops[0]), fork_of_limbs(armature, pair.tops[1])};
    if (forks[0] < 0 || forks[1] < 0 || !forks_left) {
        if (anatomy->pair_count < MOST_LIMB_PAIRS)
            anatomy->pairs[anatomy->pair_count++] = pair;
        return;
    }
    for (int a = bones[forks[0]].child; a >= 0; a = bones[a].sibling) {
        int twin = bones[forks[1]].child;
        for (int b = twin; b >= 0; b = bones[b].sibling)
            if (v3_length(v3_reject(v3_sub(bones[a].centre, bones[b].centre), anatomy->left)) <
                v3_length(v3_reject(v3_sub(bones[a].centre, bones[twin].centre), anatomy->left)))
                twin = b;
        bool taken = false;
        for (int p = 0; p < anatomy->pair_count; p++)
            taken |= anatomy->pairs[p].tops[1] == twin;
        if (!taken)
            add_pair(armature, anatomy, (limb_pair_t){{a, twin}, pair.mount, pair.likeness, PART_NONE}, forks_left - 1);
    }
}

// A pair starts as near to the trunk as its two sides are alike.
static limb_pair_t lengthened(const armature_t *armature, limb_pair_t pair, vec3 left, const bool *spoken_for)
{
    for (;;) {
        const int a = armature->bones[pair.tops[0]].parent, b = armature->bones[pair.tops[1]].parent;
        if (spoken_for[a] || spoken_for[b] || mirror_likeness(armature, a, b, left) < LEAST_LIKENESS)
            return pair;
        pair.tops[0] = a;
        pair.tops[1] = b;
    }
}

anatomy_t pair_limbs(arena_t *arena, const armature_t *armature, vec3 left)
{
    const bone_t *bones = armature->bones;
    bool *sided = NEW(arena, bool, armature->count), *spoken_for = NEW(arena, bool, armature->count);
    anatomy_t anatomy = {.sided = sided, .left = left};
    arena_t *scratch = arena_open(arena);
    LIST(limb_pair_t) offers = {0};
    for (int i = 0; i < armature->order_count; i++)
        for (int k = 0; k < armature->order_count; k++) {
            const int a = armature->order[i], b = armature->order[k];
            const float like = mirror_likeness(armature, a, b, left);
            if (like > LEAST_LIKENESS)
                PUSH(scratch, offers, (limb_pair_t){{a, b}, common_bone(armature, a, b), like, PART_NONE});
        }
    for (int round = 0; round < MOST_LIMB_PAIRS; round++) {
        const limb_pair_t *best = NULL;
        float most = 0;
        for (const limb_pair_t *offer = offers.items; offer && offer < offers.items + offers.count; offer++) {
            const float reach = lesser(bones[offer->tops[0]].reach, bones[offer->tops[1]].reach);
            const float worth = square(square(offer->likeness)) * (reach + 0.02f);
            if (worth > most && !spoken_for[offer->tops[0]] && !spoken_for[offer->tops[1]]) {
                most = worth;
                best = offer;
            }
        }
        if (!best)
            break;
        const limb_pair_t pair = lengthened(armature, *best, left, spoken_for);
        add_pair(armature, &anatomy, pair, 2);
        for (int side = 0; side < 2; side++) {
            sided[pair.tops[side]] = true;
            for (int above = pair.tops[side]; above >= 0; above = bones[above].parent)
                spoken_for[above] = true;
        }
        for (int i = 1; i < armature->order_count; i++) {
            const int j = armature->order[i];
            spoken_for[j] |= sided[j] |= sided[bones[j].parent];
        }
    }
    arena_close(scratch);
    return anatomy;
}
