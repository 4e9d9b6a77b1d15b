#include "body/naming.h"

#include "body/joints.h"

#include <assert.h>
#include <string.h>

typedef struct {
    arena_t *arena;
    const skeleton_t *skeleton;
    int joint;
    role_t role; // the one that it is named for
} subject_t;

static int pair_count(const skeleton_t *skeleton, part_t part)
{
    int count = 0;
    for (int j = 0; j < skeleton->joints.count; j++) {
        const role_t role = skeleton->joints.items[j].role;
        if (role.part == part && role.side != SIDE_MIDDLE && role.pair >= count)
            count = role.pair + 1;
    }
    return count;
}

// The limbs whose first pair stands in for arms, or PART_ARM.
static part_t forelimbs(const skeleton_t *skeleton)
{
    if (pair_count(skeleton, PART_ARM))
        return PART_ARM;
    if (pair_count(skeleton, PART_LEG) > 1)
        return PART_LEG;
    return pair_count(skeleton, PART_WING) ? PART_WING : PART_FIN;
}

// The foremost limbs are the arms, and the hindmost legs are the legs.
static role_t nearest_human_role(const skeleton_t *skeleton, role_t role)
{
    if (role.part == forelimbs(skeleton) && role.pair == 0 && role.side != SIDE_MIDDLE)
        role.part = PART_ARM;
    else if (role.part == PART_LEG)
        role.pair = pair_count(skeleton, PART_LEG) - 1 - role.pair;
    return role;
}

static bool matches_from_start(const char *pattern, const char *text)
{
    for (; *pattern; pattern++) {
        if (*pattern == '*')
            text += strcspn(text, "[].");
        else if (*pattern != *text++)
            return false;
    }
    return !*text;
}

static bool rule_applies(const name_rule_t *rule, const char *role, plan_t plan)
{
    if (!rule->role)
        return true;
    const char *compared = rule->role[0] == '.' ? strrchr(role, '.') : role;
    return compared && (!rule->plans || (rule->plans >> plan & 1U)) && matches_from_start(rule->role, compared);
}

static int limb_rank(const subject_t *subject)
{
    static const part_t order[] = {PART_ARM, PART_LEG, PART_WING, PART_FIN};
    const part_t part = subject->role.part == PART_CLAVICLE ? PART_ARM : subject->role.part;
    int rank = subject->role.pair;
    for (int i = 0; i < COUNT_OF(order) && order[i] != part; i++)
        rank += pair_count(subject->skeleton, order[i]);
    return rank;
}

static int place_in_chain(const subject_t *subject)
{
    const joint_t *joints = subject->skeleton->joints.items;
    const part_t part = subject->role.part, lead_in = part == PART_HEAD ? PART_NECK : PART_CLAVICLE;
    int place = 0;
    for (int j = joints[subject->joint].parent; j >= 0; j = joints[j].parent)
        place += joints[j].role.part == part || joints[j].role.part == lead_in;
    return place;
}

static const char *served_bone(const subject_t *subject)
{
    const joint_t *joints = subject->skeleton->joints.items;
    int bone = joints[subject->joint].parent;
    while (bone >= 0 && joints[bone].role.use != USE_BONE)
        bone = joints[bone].parent;
    return bone >= 0 ? joints[bone].name : "";
}

static const char *leg_position(const subject_t *subject)
{
    const int pairs = pair_count(subject->skeleton, PART_LEG), pair = subject->role.pair;
    if (pairs < 2)
        return "";
    if (pairs > 3)
        return arena_format(subject->arena, "pair%d_", pair + 1);
    if (pair == pairs - 1)
        return "hind_";
    return pair == 0 ? "front_" : "middle_";
}

static const char *finger(const subject_t *subject, bool capital)
{
    static const char *const fingers[][2] = {
        {"thumb", "Thumb"}, {"index", "Index"}, {"middle", "Middle"}, {"ring", "Ring"}, {"pinky", "Pinky"}};
    const int digit = subject->role.digit;
    assert(digit > 0);
    if (digit <= COUNT_OF(fingers))
        return fingers[digit - 1][capital];
    return arena_format(subject->arena, capital ? "Finger%d_" : "finger%d", digit);
}

// Nothing for a value under `least`.
static const char *numeral(const subject_t *subject, int value, int least)
{
    return value < least ? "" : arena_format(subject->arena, "%d", value);
}

static const char *field(const subject_t *subject, char letter)
{
    static const char *const sides[][3] = {[SIDE_MIDDLE] = {"Middle", "middle", "M"},
                                           [SIDE_LEFT] = {"Left", "left", "L"},
                                           [SIDE_RIGHT] = {"Right", "right", "R"}};
    const role_t role = subject->role;
    switch (letter) {
    case 'i':
        return numeral(subject, role.index, 0);
    case 'I':
        return numeral(subject, role.index + 1, 0);
    case 'n':
        return numeral(subject, role.index, 1);
    case 'm':
        return numeral(subject, role.index - 1, 1);
    case 'P':
        return numeral(subject, role.pair + 1, 0);
    case 'p':
        return numeral(subject, role.pair + 1, 2);
    case 'D':
        return numeral(subject, role.digit, 0);
    case 'T':
        return numeral(subject, role.twist + 1, 0);
    case 'j':
        return numeral(subject, subject->joint, 0);
    case 'r':
        return numeral(subject, limb_rank(subject), 0);
    case 'd':
        return numeral(subject, place_in_chain(subject), 0);
    case 'S':
        return sides[role.side][0];
    case 's':
        return sides[role.side][1];
    case 'L':
        return sides[role.side][2];
    case 'F':
    case 'f':
        return finger(subject, letter == 'F');
    case 'w':
        return leg_position(subject);
    default:
        assert(letter == 'b');
        return served_bone(subject);
    }
}

static const char *fill_in(const subject_t *subject, const char *form)
{
    const char *name = "";
    for (const char *brace; (brace = strchr(form, '{')); form = brace + strlen("{x}"))
        name = arena_format(subject->arena, "%s%.*s%s", name, (int)(brace - form), form, field(subject, brace[1]));
    return arena_format(subject->arena, "%s%s", name, form);
}

const char *unused_name(arena_t *arena, const skeleton_t *skeleton, int joint, const char *wanted)
{
    skeleton_t earlier = *skeleton;
    earlier.joints.count = joint;
    const char *name = wanted;
    for (int number = 2; joint_with_name(&earlier, name) >= 0; number++)
        name = arena_format(arena, "%s_%d", wanted, number);
    return name;
}

void name_joints(arena_t *arena, skeleton_t *skeleton, const scheme_t *scheme)
{
    for (int j = 0; j < skeleton->joints.count; j++) {
        joint_t *joint = &skeleton->joints.items[j];
        const subject_t subject = {arena, skeleton, j,
                                   scheme->as_biped ? nearest_human_role(skeleton, joint->role) : joint->role};
        const role_text_t role = role_text(subject.role);
        const name_rule_t *rule = scheme->rules;
        while (!rule_applies(rule, role.text, skeleton->plan))
            rule++;
        joint->name = unused_name(arena, skeleton, j, fill_in(&subject, rule->name));
    }
}
