// Scores are sums of evidence, in units of about one good reason each.
#include "body/foreign/anatomy.h"

#include "body/bearings.h"
#include "body/joints.h"

static const float UPRIGHT_PRIOR = 1.5f, FACING_PRIOR = 0.7f; // files are meant to be +Y up, and mostly face +Z
static const float FITTED_PLAN = 2, FITTED_UP = 1.5f, FITTED_FACING = 2, FITTED_LIMB = 1;
static const float NAMED_LIMB = 1.2f, NAMED_SIDES = 1.5f, NAMED_HEAD = 3;
static const float MISSING_LIMB = 2;
static const float HEAD_LENGTH = 0.1f; // as a share of the size
static const float FULL_LIMB = 0.2f;   // the reach, as a share of the size, from which a pair is surely limbs
static const float OFF_GROUND = 0.2f;  // the share of the height at which a foot is surely not standing

enum { MOST_SLOTS = 3 };

// A plan takes from `least` to `most` pairs for each of its parts.
static const struct {
    float prior;
    float rise; // how steep the trunk is, from 0 for level to 1 for upright
    struct {
        part_t part;
        int least, most;
    } slots[MOST_SLOTS];
} plans[PLAN_CHAIN] = {
    [PLAN_BIPED] = {0.5f, 1, {{PART_LEG, 1, 1}, {PART_ARM, 1, 3}, {PART_WING, 0, 2}}},
    [PLAN_QUADRUPED] = {0.2f, 0, {{PART_LEG, 2, 2}, {PART_WING, 0, 2}}},
    [PLAN_HEXAPOD] = {-0.4f, 0, {{PART_LEG, 3, 3}, {PART_WING, 0, 2}}},
    [PLAN_OCTOPOD] = {-1, 0, {{PART_LEG, 4, 16}}},
    [PLAN_AVIAN] = {0, 0.4f, {{PART_WING, 1, 2}, {PART_LEG, 1, 1}}},
    [PLAN_SERPENTINE] = {0.5f, 0, {{PART_WING, 0, 1}}},
    [PLAN_AQUATIC] = {0.3f, 0, {{PART_FIN, 0, 4}}},
};

// Of a pair beyond those that the plan requires.
static const float spare_costs[PART_COUNT] = {[PART_ARM] = 2, [PART_LEG] = 1.1f, [PART_WING] = 1.1f};

// What is known of a pair however the body stands.
typedef struct {
    float named[PART_COUNT], fitted[PART_COUNT]; // shares of its bones
    float side;                                  // 1 if the names agree that tops[0] is the left one, -1 if not
    float size;                                  // from 0 for an eye to 1 for a limb
} testimony_t;

typedef struct {
    const armature_t *armature;
    const skeleton_t *fitted;
    const testimony_t *testimonies;
    float ground, height;
} hearing_t;

static part_t fitted_part_at(const skeleton_t *fitted, vec3 point)
{
    part_t part = PART_NONE;
    float least = INFINITY;
    for (int j = 0; j < fitted->joints.count; j++) {
        const joint_t *joint = &fitted->joints.items[j];
        const float distance = v3_distance(point, segment_nearest(point, joint->position, joint->tip));
        if (distance < least) {
            least = distance;
            part = joint->role.part;
        }
    }
    return part;
}

static testimony_t testify(const armature_t *armature, const skeleton_t *fitted, const limb_pair_t *pair)
{
    const bone_t *bones = armature->bones;
    testimony_t said = {.size = clamp(bones[pair->tops[0]].reach / FULL_LIMB, 0, 1) *
                                (bones[pair->tops[0]].count > 1 ? 1 : 0.6f)};
    if (armature->fleshed && bones[pair->tops[0]].load <= 0)
        said.size /= 2;
    for (int side = 0; side < 2; side++) {
        const int top = pair->tops[side];
        const float share = 0.5f / (float)(1 + bones[farthest_bone(armature, top)].depth - bones[top].depth);
        for (int j = top; j >= 0; j = bones[j].child) {
            said.named[bones[j].cue.part] += share;
            if (bones[j].cue.side != SIDE_MIDDLE)
                said.side += (bones[j].cue.side == SIDE_LEFT) == (side == 0) ? share : -share;
            if (fitted)
                said.fitted[fitted_part_at(fitted, bones[j].child < 0 ? bones[j].tip
                                                                      : bones[bones[j].child].position)] += share;
        }
    }
    return said;
}

// 1 if the lower of the two stands on the ground, and -1 if both are well above it.
static float standing(const hearing_t *hearing, const anatomy_t *anatomy, const limb_pair_t *pair)
{
    const bone_t *bones = hearing->armature->bones;
    float low = INFINITY;
    for (int side = 0; side < 2; side++)
        for (int j = pair->tops[side]; j >= 0; j = bones[j].child)
            low = lesser(low, lesser(v3_dot(bones[j].position, anatomy->up), v3_dot(bones[j].tip, anatomy->up)));
    return 1 - 2 * clamp((low - hearing->ground) / (OFF_GROUND * hearing->height + 0.03f), 0, 1);
}

static float limb_score(const hearing_t *hearing, const anatomy_t *anatomy, int index, part_t part)
{
    const limb_pair_t *pair = &anatomy->pairs[index];
    const testimony_t *said = &hearing->testimonies[index];
    const bone_t *bones = hearing->armature->bones, *top = &bones[pair->tops[0]];
    const vec3 way = v3_toward(top->position, bones[farthest_bone(hearing->armature, pair->tops[0])].tip);
    const float stands = standing(hearing, anatomy, pair), spread = fabsf(v3_dot(way, anatomy->left));
    const float jointed = top->count > 2 ? 0 : -0.3f;
    float shape = 0.3f + 0.3f * spread - 0.4f * greater(stands, 0); // of a fin
    if (part == PART_LEG)
        shape = 0.5f + 0.6f * stands - 0.4f * v3_dot(way, anatomy->up) + jointed;
    else if (part == PART_ARM)
        shape = 0.9f - 0.3f * stands + jointed;
    else if (part == PART_WING)
        shape = 0.6f * spread - 0.3f * stands + 1.5f * (lesser(top->reach, 0.5f) - 0.3f);
    // Riggers call a beast's forelegs, a bird's wings and a whale's flippers arms.
    const float other = said->named[PART_LEG] + said->named[PART_WING] + said->named[PART_FIN] + said->named[PART_EYE] +
                        2 * said->named[PART_EXTRA] + said->named[PART_TAIL] + 0.3f * said->named[PART_ARM];
    const float named = said->named[part] * (part == PART_ARM ? 1.3f : 2) - other;
    const float on_trunk = said->fitted[PART_HEAD] + said->fitted[PART_EXTRA] + said->fitted[PART_JAW];
    return pair->likeness * said->size * (shape + 0.8f) - 0.4f + NAMED_LIMB * named +
           FITTED_LIMB * (said->fitted[part] - 0.5f * on_trunk);
}

// Fills the places that the plan requires, and then those that it allows with pairs that are clearly such limbs.
static float assign_limbs(const hearing_t *hearing, anatomy_t *anatomy)
{
    float total = 0;
    for (int turn = 0; turn < 2 * MOST_SLOTS; turn++) {
        const bool required = turn < MOST_SLOTS;
        const int slot = turn % MOST_SLOTS, least = plans[anatomy->plan].slots[slot].least;
        const part_t part = plans[anatomy->plan].slots[slot].part;
        const float spare_cost = spare_costs[part];
        for (int n = required ? least : plans[anatomy->plan].slots[slot].most - least; n > 0; n--) {
            int best = -1;
            float most = required ? -0.3f : 0;
            for (int p = 0; p < anatomy->pair_count; p++) {
                const float score =
                    anatomy->pairs[p].part ? most : limb_score(hearing, anatomy, p, part) - (required ? 0 : spare_cost);
                if (score > most) {
                    most = score;
                    best = p;
                }
            }
            total += best < 0 && required ? -MISSING_LIMB : most;
            if (best >= 0)
                anatomy->pairs[best].part = part;
        }
    }
    return total;
}

// The way that the head lies from the hips.
static vec3 headward(const anatomy_t *anatomy)
{
    const float rise = anatomy->plan == PLAN_BIPED ? 0.7f : 0.15f + plans[anatomy->plan].rise / 2;
    return v3_unit(v3_lerp(anatomy->forward, anatomy->up, rise));
}

static void find_mounts(const armature_t *armature, anatomy_t *anatomy)
{
    const vec3 way = headward(anatomy);
    float hindmost = INFINITY, foremost = -INFINITY;
    anatomy->hind = anatomy->fore = -1;
    for (int p = 0; p < anatomy->pair_count; p++) {
        const limb_pair_t *pair = &anatomy->pairs[p];
        const float along = v3_dot(armature->bones[pair->tops[0]].position, way);
        if (pair->part == PART_LEG && along < hindmost) {
            hindmost = along;
            anatomy->hind = pair->mount;
        }
        const bool in_front = anatomy->plan == PLAN_BIPED ? pair->part == PART_ARM : pair->part != PART_NONE;
        if (in_front && along > foremost) {
            foremost = along;
            anatomy->fore = pair->mount;
        }
    }
}

// An insect's or a spider's head may be one bone with the part that carries the legs.
static bool is_neckless(const anatomy_t *anatomy)
{
    return anatomy->plan == PLAN_HEXAPOD || anatomy->plan == PLAN_OCTOPOD;
}

// A skull is longer than a neck bone, so a fleshless leaf at the end of a long bone only marks the top of the head.
static bool is_bare_crown(const armature_t *armature, const bone_t *bone)
{
    if (bone->child >= 0 || bone->depth < 2 || bone->reach > 0)
        return false;
    const bone_t *parent = &armature->bones[bone->parent];
    return v3_distance(bone->position, parent->position) >
           1.3f * v3_distance(parent->position, armature->bones[parent->parent].position);
}

// The head is a bone in the middle, far out in front, with much flesh and with a face on it.
static float find_head(const hearing_t *hearing, anatomy_t *anatomy)
{
    const armature_t *armature = hearing->armature;
    const vec3 way = headward(anatomy);
    const int fitted = hearing->fitted ? joint_with_role(hearing->fitted, (role_t){.part = PART_HEAD}) : -1;
    float most = -INFINITY, farthest = -INFINITY;
    for (int i = 0; i < armature->order_count; i++)
        if (!anatomy->sided[armature->order[i]])
            farthest = greater(farthest, v3_dot(armature->bones[armature->order[i]].position, way));
    anatomy->head = -1;
    for (int i = 0; i < armature->order_count; i++) {
        const int j = armature->order[i];
        const bone_t *bone = &armature->bones[j];
        const vec3 from_hips = v3_sub(bone->position, armature->bones[anatomy->hind < 0 ? j : anatomy->hind].position);
        if (anatomy->sided[j] || bone->marker || v3_dot(from_hips, way) < 0)
            continue;
        int features = 0;
        bool crowned = bone->child < 0, lower_head = false;
        for (int child = bone->child; child >= 0; child = armature->bones[child].sibling) {
            const bone_t *under = &armature->bones[child];
            features += !under->marker;
            lower_head |= under->cue.part == PART_HEAD && !under->marker && !under->cue.marker && under->sibling < 0 &&
                          child == bone->child;
            crowned |= under->marker;
        }
        const float behind = farthest - v3_dot(bone->position, way);
        const bool carries_limbs = !is_neckless(anatomy) && (j == anatomy->fore || j == anatomy->hind);
        float score = -lesser(behind, 0.5f) - 3 * clamp(behind - HEAD_LENGTH, 0, 0.4f) +
                      3 * sqrtf(lesser(bone->flesh, 0.1f)) +
                      (carries_limbs ? -1 : 0.25f * log2f(greater((float)features, 1))) + 0.15f * (float)crowned;
        score -= is_bare_crown(armature, bone) ? 0.5f : 0;
        if (bone->cue.part == PART_HEAD && !bone->cue.marker)
            score += lower_head ? NAMED_HEAD / 2 : NAMED_HEAD;
        else if (bone->cue.part != PART_NONE)
            score -= bone->cue.part == PART_NECK || bone->cue.part == PART_SPINE ? 0.2f : 1.5f;
        if (fitted >= 0)
            score += expf(-v3_distance(bone->position, hearing->fitted->joints.items[fitted].position) / 0.08f);
        if (score > most) {
            most = score;
            anatomy->head = j;
        }
    }
    return anatomy->head < 0 ? 0 : most;
}

// Toes point forward.
static float stride_score(const armature_t *armature, const anatomy_t *anatomy)
{
    float sum = 0, count = 0;
    for (int p = 0; p < anatomy->pair_count; p++)
        for (int side = 0; side < 2 && anatomy->pairs[p].part == PART_LEG; side++) {
            const bone_t *last = &armature->bones[farthest_bone(armature, anatomy->pairs[p].tops[side])];
            const vec3 from = v3_distance(last->tip, last->position) > 0.01f ? last->position
                                                                             : armature->bones[last->parent].position;
            const float ahead = v3_dot(v3_toward(from, last->tip), anatomy->forward);
            sum += ahead * fabsf(ahead);
            count++;
        }
    return count > 0 ? sum / count * (anatomy->plan == PLAN_BIPED ? 1.6f : 0.5f) : 0;
}

static float trunk_score(const armature_t *armature, const anatomy_t *anatomy)
{
    const bone_t *bones = armature->bones;
    int middle = 0;
    for (int i = 0; i < armature->order_count; i++)
        middle += !anatomy->sided[armature->order[i]];
    const float slender = anatomy->plan == PLAN_SERPENTINE ? clamp((float)(middle - 10) / 8, -0.5f, 0.5f) : 0;
    if (anatomy->head < 0)
        return slender;
    const vec3 head = bones[anatomy->head].position;
    const bool fused = is_neckless(anatomy) && anatomy->head == anatomy->hind;
    const vec3 trunk = fused ? v3_scale(anatomy->forward, 0.7f)
                             : v3_toward(anatomy->hind < 0 ? v3(0, 0, 0) : bones[anatomy->hind].position, head);
    const float rise = plans[anatomy->plan].rise,
                pitch = atan2f(v3_dot(trunk, anatomy->up), v3_dot(trunk, anatomy->forward));
    return slender + 1.5f * cosf(pitch - lerp(0.2f, PI / 2, rise)) * v3_length(v3_reject(trunk, anatomy->left));
}

static float score_anatomy(const hearing_t *hearing, anatomy_t *anatomy)
{
    float score = plans[anatomy->plan].prior + UPRIGHT_PRIOR * greater(anatomy->up.y, 0) +
                  FACING_PRIOR * greater(anatomy->forward.z, 0);
    score += assign_limbs(hearing, anatomy);
    find_mounts(hearing->armature, anatomy);
    score += find_head(hearing, anatomy) + trunk_score(hearing->armature, anatomy) +
             stride_score(hearing->armature, anatomy);
    float sides = 0;
    for (int p = 0; p < anatomy->pair_count; p++)
        sides += hearing->testimonies[p].side * hearing->testimonies[p].size;
    score += NAMED_SIDES / 2 * clamp(sides, -1, 1);
    const skeleton_t *fitted = hearing->fitted;
    if (fitted)
        score += FITTED_PLAN * (float)(fitted->plan == anatomy->plan) +
                 FITTED_UP * greater(v3_dot(fitted->up, anatomy->up), 0) +
                 FITTED_FACING * greater(v3_dot(fitted->forward, anatomy->forward), 0);
    return score;
}

static void find_ground(hearing_t *hearing, vec3 up)
{
    float low = INFINITY, high = -INFINITY;
    for (int i = 0; i < hearing->armature->order_count; i++) {
        const bone_t *bone = &hearing->armature->bones[hearing->armature->order[i]];
        const float joint = v3_dot(bone->position, up), tip = bone->child < 0 ? v3_dot(bone->tip, up) : joint;
        low = lesser(low, lesser(joint, tip));
        high = greater(high, greater(joint, tip));
    }
    hearing->ground = low;
    hearing->height = high - low;
}

static void keep_better(anatomy_t *best, const anatomy_t *other)
{
    const bool alike =
        best->plan == other->plan && v3_dot(best->up, other->up) > 0.7f && v3_dot(best->forward, other->forward) > 0.7f;
    const float lead = other->score - best->score, margin = best->margin;
    if (lead > 0 || !best->sided) {
        *best = *other;
        best->margin = alike ? margin + lead : lead;
    } else if (!alike)
        best->margin = lesser(margin, -lead);
}

// Tries each plan, with each quarter turn about `left` as up.
static void try_side(arena_t *arena, hearing_t hearing, vec3 left, anatomy_t *best)
{
    anatomy_t paired = pair_limbs(arena, hearing.armature, left);
    testimony_t *testimonies = NEW(arena, testimony_t, MOST_LIMB_PAIRS);
    for (int p = 0; p < paired.pair_count; p++)
        testimonies[p] = testify(hearing.armature, hearing.fitted, &paired.pairs[p]);
    hearing.testimonies = testimonies;
    paired.up = v3_unit(v3_reject(fabsf(left.y) < 0.8f ? v3(0, 1, 0) : v3(0, 0, 1), left));
    for (int turn = 0; turn < 4; turn++) {
        paired.forward = v3_cross(left, paired.up);
        find_ground(&hearing, paired.up);
        for (plan_t plan = 0; plan < PLAN_CHAIN; plan++) {
            anatomy_t anatomy = paired;
            anatomy.plan = plan;
            anatomy.score = score_anatomy(&hearing, &anatomy);
            keep_better(best, &anatomy);
        }
        paired.up = paired.forward;
    }
}

anatomy_t read_anatomy(arena_t *arena, const armature_t *armature, const skeleton_t *fitted)
{
    const hearing_t hearing = {.armature = armature, .fitted = fitted};
    const vec3 own = likely_across(armature), sides[] = {{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}, own};
    const bool askew = v3_length(own) > 0 && v3_largest(v3_max(own, v3_scale(own, -1))) < 0.98f;
    anatomy_t best = {.score = -INFINITY};
    for (int i = 0; i < 2 * (3 + askew); i++)
        try_side(arena, hearing, v3_scale(sides[i / 2], i % 2 ? -1 : 1), &best);
    return best;
}
