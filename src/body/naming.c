// In a rule's name, these are replaced:
//
//   {i} {I}      the index, from 0 and from 1        {j}      the joint's number
//   {n} {m}      the index and one less, unless 0    {T}      which twist joint, from 1
//   {P} {p}      the pair from 1; unless the first   {b}      the bone that a marker, twist or socket serves
//   {S} {s}      Left, left                          {L} {l}  L, l
//   {F} {f} {G}  Pinky, pinky, Little                {D}      the digit, from 1
//   {w}          front_, middle_ or hind_            {r}      the pair among limbs of all kinds, from 0
//   {d}          the place in its limb, clavicle included, or in the neck and head, from 0
#include "body/naming.h"

#include "body/joints.h"

#include <assert.h>
#include <string.h>

enum { LITTLE_FINGER = 5 };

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
    return bone >= 0 && joints[bone].name ? joints[bone].name : "bone";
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
    if (!digit)
        return "";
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
    static const char *const sides[][4] = {[SIDE_MIDDLE] = {"Middle", "middle", "M", "m"},
                                           [SIDE_LEFT] = {"Left", "left", "L", "l"},
                                           [SIDE_RIGHT] = {"Right", "right", "R", "r"}};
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
    case 'l':
        return sides[role.side][3];
    case 'G':
        return role.digit == LITTLE_FINGER ? "Little" : finger(subject, true);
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

bool name_form_is_sound(const char *form)
{
    for (const char *brace; (brace = strchr(form, '{')); form = brace + strlen("{x}"))
        if (!brace[1] || !strchr(NAME_FIELDS, brace[1]) || brace[2] != '}')
            return false;
    return true;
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

static const char *name_by_rule(arena_t *arena, const skeleton_t *skeleton, int joint, const scheme_t *scheme)
{
    const role_t role = skeleton->joints.items[joint].role;
    const subject_t subject = {arena, skeleton, joint, scheme->as_biped ? nearest_human_role(skeleton, role) : role};
    int rule = scheme->names.count - 1;
    while (!role_matches(subject.role, scheme->names.items[rule].role))
        rule--;
    return fill_in(&subject, scheme->names.items[rule].name);
}

void name_joints(arena_t *arena, skeleton_t *skeleton, const scheme_t *scheme)
{
    joint_t *joints = skeleton->joints.items;
    const int count = skeleton->joints.count;
    const char **kept = NEW(arena, const char *, count);
    for (int j = 0; j < count; j++) {
        kept[j] = joints[j].role.part == PART_NONE ? joints[j].name : NULL;
        joints[j].name = NULL;
    }
    for (int j = 0; j < count; j++)
        if (!kept[j])
            joints[j].name = unused_name(arena, skeleton, j, name_by_rule(arena, skeleton, j, scheme));
    for (int j = 0; j < count; j++)
        if (kept[j])
            joints[j].name = unused_name(arena, skeleton, count, kept[j]);
}
