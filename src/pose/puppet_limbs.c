// A puppet's limbs: where each ends, and which way its joints bend.
#include "pose/puppet.h"

static const float FOOT_HEIGHT = 0.25f; // an ankle is no higher above the leg's end, as a share of the leg's length
static const float HEEL_HEIGHT = 0.05f; // and the flesh of a heel no higher above the ankle
static const float USUAL_BEND = 0.3f;   // the sine of a bend at rest that counts as much as the plan's own axis
static const float CLEAR_BEND = 0.1f;   // and of one whose direction is not noise

static int foot_of(const puppet_t *puppet, const puppet_limb_t *limb)
{
    const puppet_bone_t *bones = puppet->bones;
    const role_t role = bones[limb->first].role;
    const bool is_human = role.part == PART_ARM || (role.part == PART_LEG && puppet->plan == PLAN_BIPED);
    if (!is_human && (role.part != PART_LEG || puppet->plan == PLAN_HEXAPOD || puppet->plan == PLAN_OCTOPOD))
        return -1;
    float beyond = 0, length = 0;
    for (int b = limb->first; b >= 0; b = bones[b].next)
        length += v3_distance(bones[b].head, bones[b].tip);
    int foot = -1;
    for (int b = limb->last; bones[b].role.index >= 2; b = bones[b].parent) {
        beyond += fabsf(bones[b].head.y - bones[b].tip.y);
        if (beyond <= FOOT_HEIGHT * length ||
            (is_human && (foot < 0 || role.part == PART_ARM || bones[limb->last].role.index <= 3)))
            foot = b;
    }
    return foot;
}

// Knees point forward, elbows and hocks back, and a sprawling leg's joints up.
static vec3 usual_hinge(const puppet_t *puppet, role_t role, vec3 upper, vec3 bend)
{
    if (role.part != PART_LEG)
        return v3_unit(v3_cross(upper, v3(0, 0, role.part == PART_ARM || role.index != 2 ? 1 : -1)));
    if (puppet->plan == PLAN_HEXAPOD || puppet->plan == PLAN_OCTOPOD)
        return v3_unit(v3_cross(upper, v3(0, -1, 0)));
    const bool is_foreleg = puppet->plan == PLAN_QUADRUPED && role.pair == 0;
    const bool is_knee = role.index % 2 != is_foreleg;
    const bool trusted = fabsf(bend.x) > (puppet->plan == PLAN_BIPED ? USUAL_BEND : CLEAR_BEND);
    return v3((trusted ? bend.x > 0 : is_knee) ? 1 : -1, 0, 0);
}

static void find_hinges(puppet_t *puppet, const puppet_limb_t *limb)
{
    for (int b = puppet->bones[limb->first].next; b >= 0; b = puppet->bones[b].next) {
        puppet_bone_t *bone = &puppet->bones[b];
        const vec3 upper = v3_toward(puppet->bones[bone->parent].head, bone->head);
        const vec3 bend = v3_cross(upper, v3_toward(bone->head, bone->tip));
        const vec3 usual = usual_hinge(puppet, bone->role, upper, bend);
        const bool believed = v3_dot(bend, usual) > 0 || v3_length(bend) > USUAL_BEND;
        const vec3 hinge = v3_reject(
            v3_step(believed ? bend : v3(0, 0, 0), usual, v3_length(bend) > USUAL_BEND ? 0 : USUAL_BEND), upper);
        bone->hinge = v3_length(hinge) > 0 ? v3_unit(hinge) : v3(1, 0, 0);
    }
}

// Stubby legs and boots may have a heel that follows the shin.
static bool is_heel(const puppet_t *puppet, const puppet_limb_t *limb, const skin_point_t *point)
{
    return limb->flat && puppet->bones[limb->first].role.part == PART_LEG &&
           point->bones[0] == puppet->bones[limb->end].parent &&
           point->place.y < lesser(limb->grip.y + HEEL_HEIGHT * limb->length, FOOT_HEIGHT * limb->length);
}

static void find_sole(arena_t *arena, const puppet_t *puppet, puppet_limb_t *limb)
{
    const skin_point_t *points = puppet->outline.items;
    LIST(int) sole = {0};
    for (int from = limb->end; !sole.count && from >= limb->first; from = puppet->bones[from].parent)
        for (int p = 0; p < puppet->outline.count; p++) {
            if (!bone_carries(puppet, from, points[p].bones[0]) && !is_heel(puppet, limb, &points[p]))
                continue;
            PUSH(arena, sole, p);
            for (int i = sole.count - 1; i > 0 && points[sole.items[i - 1]].place.y > points[p].place.y; i--) {
                sole.items[i] = sole.items[i - 1];
                sole.items[i - 1] = p;
            }
        }
    limb->sole = sole.items;
    limb->sole_count = sole.count;
}

static puppet_limb_t limb_from(arena_t *arena, puppet_t *puppet, int first)
{
    const puppet_bone_t *bones = puppet->bones;
    puppet_limb_t limb = {.first = first, .last = first};
    while (bones[limb.last].next >= 0)
        limb.last = bones[limb.last].next;
    const int foot = foot_of(puppet, &limb);
    limb.flat = foot >= 0;
    limb.end = limb.flat ? foot : limb.last;
    limb.grip = limb.flat ? bones[foot].head : bones[limb.last].tip;
    for (int b = first; b != limb.end; b = bones[b].next)
        limb.length += v3_distance(bones[b].head, bones[bones[b].next].head);
    limb.length += v3_distance(bones[limb.end].head, limb.grip);
    find_hinges(puppet, &limb);
    find_sole(arena, puppet, &limb);
    return limb;
}

void puppet_add_limbs(arena_t *arena, puppet_t *puppet)
{
    for (part_t part = PART_ARM; part <= PART_FIN; part++)
        for (int i = 0; i < 2 * puppet->bone_count; i++) {
            const int first = puppet_bone(puppet, (role_t){part, i / 2, .side = i % 2 ? SIDE_RIGHT : SIDE_LEFT});
            if (first >= 0)
                PUSH(arena, puppet->limbs, limb_from(arena, puppet, first));
        }
}

const puppet_limb_t *puppet_limb(const puppet_t *puppet, part_t part, int pair, side_t side)
{
    for (int i = 0; i < puppet->limbs.count; i++)
        if (role_equal(puppet->bones[puppet->limbs.items[i].first].role, (role_t){part, pair, .side = side}))
            return &puppet->limbs.items[i];
    return NULL;
}
