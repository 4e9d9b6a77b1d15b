// Tells a limb's bones apart: girdle, upper, lower, hand or foot, and digits.
#include "body/foreign/anatomy.h"

static const float NAMED_SEGMENT = 0.8f;
static const float SKIPPED_JOINT = 0.35f; // the cost of taking a joint for a split in a bone
static const float NO_HAND = 0.9f;        // and of a limb that ends with its lower bone
static const float SHORT_GIRDLE = 0.45f;  // a first bone under this share of the second only carries the limb
// A shoulder or a hip lies at least this share of the limb's length from the middle, and costs more the less it does.
static const float SHOULDER_ASIDE = 0.2f, HIP_ASIDE = 0.05f, IN_THE_MIDDLE = 1.2f;
enum { MOST_JOINTS_TO_HAND = 12, MOST_DIGITS = 12, FINGER_BONES = 3, FINGERS = 5, LEAST_NAMED_FINGERS = 3 };

typedef struct {
    const armature_t *armature;
    const int *path; // from the limb's top to its farthest tip
    int count;
    part_t part;
    vec3 left, middle; // the plane between the body's sides
} limb_t;

typedef struct {
    int upper, lower, hand; // places in the path; `hand` may be its count
} hinges_t;

static const bone_t *bone_at(const limb_t *limb, int place)
{
    return &limb->armature->bones[limb->path[place]];
}

static vec3 point_at(const limb_t *limb, int place)
{
    return place < limb->count ? bone_at(limb, place)->position : bone_at(limb, limb->count - 1)->tip;
}

static float length_of(const limb_t *limb, int from, int to)
{
    return v3_distance(point_at(limb, from), point_at(limb, to)) + 1e-4f;
}

// Of a run of joints with one name, such as a split bone's, the first is the hinge.
static float named_as(const limb_t *limb, int place, segment_t segment)
{
    if (place >= limb->count || bone_at(limb, place)->cue.segment == SEGMENT_UNKNOWN)
        return 0;
    if (bone_at(limb, place)->cue.segment != segment)
        return -NAMED_SEGMENT;
    return place && bone_at(limb, place - 1)->cue.segment == segment ? 0 : NAMED_SEGMENT;
}

// A split lies on its bone's line and parts it evenly, so any other joint costs more.
static float skipping_cost(const limb_t *limb, int from, int to)
{
    float cost = 0;
    for (int i = from + 1; i < to; i++) {
        const vec3 point = point_at(limb, i);
        const float off = v3_distance(point, segment_nearest(point, point_at(limb, from), point_at(limb, to))) /
                          length_of(limb, from, to);
        cost += SKIPPED_JOINT * lesser(0.3f + 40 * off, 1.5f) + 2 * off +
                fabsf(segment_fraction(point, point_at(limb, from), point_at(limb, to)) -
                      (float)(i - from) / (float)(to - from));
    }
    return cost;
}

// The two long bones are of about one length, and are most of the limb; the fingers fork at the hand, not before it.
static float hinges_score(const limb_t *limb, hinges_t at)
{
    const bone_t *bones = limb->armature->bones;
    const float upper = length_of(limb, at.upper, at.lower), lower = length_of(limb, at.lower, at.hand);
    float score = 3 * lesser((upper + lower) / (bone_at(limb, 0)->reach + 1e-4f), 0.75f) - fabsf(logf(upper / lower)) -
                  skipping_cost(limb, at.upper, at.lower) - skipping_cost(limb, at.lower, at.hand);
    score += named_as(limb, at.upper, SEGMENT_UPPER) + named_as(limb, at.lower, SEGMENT_LOWER) +
             named_as(limb, at.hand, SEGMENT_HAND);
    score -= at.hand == limb->count || bone_at(limb, at.hand)->marker ? NO_HAND : 0;
    score -= 0.4f * (float)clamp_int(at.upper - 1, 0, 3) - (at.upper == (limb->part == PART_ARM) ? 0.3f : 0);
    for (int i = at.upper; i < at.hand && i + 1 < limb->count; i++) {
        const int second = bone_at(limb, i + 1)->sibling;
        score -= second < 0 || bones[second].marker ? 0 : 0.35f * (float)clamp_int(bones[second].count, 1, 2);
    }
    const float aside = fabsf(v3_dot(v3_sub(point_at(limb, at.upper), limb->middle), limb->left)) / (upper + lower);
    score -= IN_THE_MIDDLE * greater(1 - aside / (limb->part == PART_ARM ? SHOULDER_ASIDE : HIP_ASIDE), 0);
    return score;
}

static hinges_t find_hinges(const limb_t *limb)
{
    int last = 0; // no finger or toe lies before the hand
    while (last < limb->count && last < MOST_JOINTS_TO_HAND &&
           (last < 2 || bone_at(limb, last)->cue.segment != SEGMENT_DIGIT))
        last++;
    hinges_t best = {0, 1, 2};
    float most = -INFINITY;
    for (int upper = 0; upper < last; upper++)
        for (int lower = upper + 1; lower < last; lower++)
            for (int hand = lower + 1; hand <= last; hand++) {
                const float score = hinges_score(limb, (hinges_t){upper, lower, hand});
                if (score > most) {
                    most = score;
                    best = (hinges_t){upper, lower, hand};
                }
            }
    return best;
}

// Where a limb of any number of bones begins: after its girdle, if it has one.
static int find_start(const limb_t *limb, plan_t plan)
{
    if (limb->count < 4)
        return 0;
    const cue_t *first = &bone_at(limb, 0)->cue;
    if (first->segment == SEGMENT_UPPER)
        return 0;
    if (first->segment == SEGMENT_GIRDLE || first->part == PART_CLAVICLE ||
        bone_at(limb, 1)->cue.segment == SEGMENT_UPPER)
        return 1;
    const bool long_leg = plan == PLAN_QUADRUPED && limb->count - bone_at(limb, limb->count - 1)->marker > 4;
    return long_leg || (limb->part == PART_LEG && length_of(limb, 0, 1) < SHORT_GIRDLE * length_of(limb, 1, 2));
}

// The place after the last bone of the limb itself: where it forks into digits of a kind.
static int find_finish(const limb_t *limb, int from)
{
    const bone_t *bones = limb->armature->bones;
    for (int i = from + 1; i < limb->count; i++) {
        const int second = bone_at(limb, i)->sibling;
        if (second < 0 || bones[second].marker || bones[second].cue.part == PART_EXTRA)
            continue;
        const bool heel = bone_at(limb, i)->cue.segment == SEGMENT_DIGIT && bones[second].cue.segment != SEGMENT_DIGIT;
        if (!heel && 2 * bones[second].count >= bone_at(limb, i)->count &&
            bones[second].reach > 0.4f * bone_at(limb, i)->reach)
            return i;
    }
    return limb->count;
}

typedef struct {
    int first, last;
    int number; // as in a role
} digit_t;

static int list_digits(const armature_t *armature, int top, const role_t *roles, digit_t *digits)
{
    const bone_t *bones = armature->bones;
    int count = 0;
    for (int i = 0; i < armature->order_count && count < MOST_DIGITS; i++) {
        const int last = armature->order[i];
        if (bones[last].child >= 0 || roles[last].part || common_bone(armature, top, last) != top)
            continue;
        int first = last;
        while (!roles[bones[first].parent].part && bones[bones[first].parent].count == bones[first].count + 1)
            first = bones[first].parent;
        if (!bones[first].marker && bones[first].cue.part != PART_EXTRA && bones[last].cue.segment != SEGMENT_HAND)
            digits[count++] = (digit_t){first, last, 0};
    }
    return count;
}

// Where several fingers are named, the hand's other joints are correctives. Returns 0 where they are not.
static int list_named_fingers(const armature_t *armature, int hand, digit_t *digits)
{
    bool seen[1 + FINGERS] = {true};
    int count = 0;
    for (int i = 0; i < armature->order_count; i++) {
        const int first = armature->order[i];
        const cue_t *cue = &armature->bones[first].cue;
        if (!seen[cue->digit] && first != hand && common_bone(armature, hand, first) == hand) {
            seen[cue->digit] = true;
            digits[count++] = (digit_t){first, farthest_bone(armature, first), cue->digit};
        }
    }
    return count >= LEAST_NAMED_FINGERS ? count : 0;
}

// The thumb starts nearest the wrist, or stands farthest from the other fingers.
static int find_thumb(const armature_t *armature, int hand, const digit_t *digits, int count)
{
    const bone_t *bones = armature->bones;
    int thumb = 0;
    float most = -INFINITY;
    for (int d = 0; d < count; d++) {
        float apart = 1;
        for (int other = 0; other < count; other++)
            if (other != d)
                apart = lesser(apart, v3_distance(bones[digits[d].first].centre, bones[digits[other].first].centre));
        const float score = apart - v3_distance(bones[digits[d].first].centre, bones[hand].position) +
                            (float)(bones[digits[d].last].cue.digit == 1);
        if (score > most) {
            most = score;
            thumb = d;
        }
    }
    return thumb;
}

// By their names if those tell them all apart, else by their distance from the thumb.
static void number_digits(const armature_t *armature, int hand, bool fingers, digit_t *digits, int count)
{
    const bone_t *bones = armature->bones;
    unsigned seen = 1;
    const bool thumbless = fingers && count == 1;
    bool named = fingers;
    for (int d = 0; d < count; d++) {
        const cue_t *cue = &bones[digits[d].last].cue;
        digits[d].number = cue->digit ? cue->digit : bones[digits[d].first].cue.digit;
        if (!digits[d].number && cue->segment == SEGMENT_DIGIT && count <= 2)
            digits[d].number = 2; // a mitten's fingers
        named &= !(seen >> (unsigned)digits[d].number & 1U);
        seen |= 1U << (unsigned)digits[d].number;
    }
    const vec3 thumb = bones[digits[find_thumb(armature, hand, digits, count)].first].centre;
    for (int d = 0; d < count && !named; d++) {
        const float own = v3_distance(bones[digits[d].first].centre, thumb);
        digits[d].number = 1 + thumbless;
        for (int other = 0; other < count; other++) {
            const float theirs = v3_distance(bones[digits[other].first].centre, thumb);
            digits[d].number += theirs < own || (other < d && !(theirs > own));
        }
    }
}

static void cast_digits(arena_t *arena, const armature_t *armature, int hand, role_t role, role_t *roles)
{
    const bone_t *bones = armature->bones;
    digit_t digits[MOST_DIGITS];
    const bool fingers = role.part == PART_ARM;
    const int named = fingers ? list_named_fingers(armature, hand, digits) : 0;
    const int count = named ? named : list_digits(armature, hand, roles, digits);
    if (count && !named)
        number_digits(armature, hand, fingers, digits, count);
    int *room = NEW(arena, int, bones[hand].count);
    for (int d = 0; d < count; d++) {
        const int *path = room;
        int length = bones_between(armature, digits[d].first, digits[d].last, room);
        // A bone in the palm is no part of the finger: it starts nearer to the wrist than to the knuckle.
        for (; fingers && length > 1; path++, length--) {
            const bone_t *first = &bones[path[0]];
            const float nearness = length - bones[digits[d].last].marker > FINGER_BONES ? 1 : 0.1f;
            const bool spare =
                digits[d].number > 1 && v3_distance(first->position, bones[hand].position) <
                                            nearness * v3_distance(first->position, bones[path[1]].position);
            if (!spare && first->cue.segment != SEGMENT_PALM && first->cue.segment != SEGMENT_HAND)
                break;
        }
        role.digit = digits[d].number;
        role.index = 0;
        cast_chain(armature, path, length, role, roles);
        if (fingers && length == FINGER_BONES + 1 && bones[digits[d].last].flesh <= 0)
            roles[digits[d].last].use = USE_END;
    }
}

static void cast_split_bone(const limb_t *limb, int from, int to, role_t role, role_t *roles)
{
    for (int i = from; i < to && i < limb->count; i++) {
        role.use = i == from ? USE_BONE : USE_TWIST;
        role.twist = i == from ? 0 : i - from - 1;
        roles[limb->path[i]] = role;
    }
}

// Rigify splits a bone into two of one name, on one line.
static bool is_split(const limb_t *limb, int place)
{
    const segment_t segment = bone_at(limb, place)->cue.segment;
    return (segment == SEGMENT_UPPER || segment == SEGMENT_LOWER) && bone_at(limb, place - 1)->cue.segment == segment &&
           skipping_cost(limb, place - 1, place + 1) < SKIPPED_JOINT;
}

// In some rigs the fingers start at the forearm, with no hand.
static bool is_finger(const limb_t *limb, int place)
{
    const bone_t *bone = bone_at(limb, place);
    if (bone->cue.segment == SEGMENT_HAND || bone->cue.segment == SEGMENT_PALM)
        return false;
    return (bone->cue.digit && bone->sibling >= 0) || find_finish(limb, place - 1) == place;
}

void cast_limb(arena_t *arena, const armature_t *armature, const anatomy_t *anatomy, const limb_pair_t *pair,
               role_t role, role_t *roles)
{
    const plan_t plan = anatomy->plan;
    const int top = pair->tops[role.side == SIDE_RIGHT];
    const vec3 middle = v3_lerp(armature->bones[pair->tops[0]].position, armature->bones[pair->tops[1]].position, 0.5f);
    int *path = NEW(arena, int, armature->bones[top].count);
    const limb_t limb = {armature,  path,          bones_between(armature, top, farthest_bone(armature, top), path),
                         role.part, anatomy->left, middle};
    hinges_t at = {.upper = find_start(&limb, plan)};
    if (plan == PLAN_BIPED && role.part != PART_WING)
        at = find_hinges(&limb);
    else {
        for (at.lower = at.upper + 1; at.lower < limb.count && is_split(&limb, at.lower);)
            at.lower++;
        for (at.hand = at.lower + 1; at.hand < limb.count && is_split(&limb, at.hand);)
            at.hand++;
    }
    const bool collared = role.part == PART_ARM || (plan == PLAN_QUADRUPED && role.part == PART_LEG && !role.pair);
    if (at.upper && collared)
        roles[path[0]] = (role_t){.part = PART_CLAVICLE, .pair = role.pair, .side = role.side};
    cast_split_bone(&limb, at.upper, at.lower, role, roles);
    role.index = 1;
    cast_split_bone(&limb, at.lower, at.hand, role, roles);
    role.index = 2;
    int finish = role.part == PART_WING ? limb.count : find_finish(&limb, at.hand);
    if (role.part == PART_ARM && at.hand + 1 < limb.count && !bone_at(&limb, at.hand + 1)->marker)
        finish = at.hand + 1;
    if (at.hand >= limb.count)
        return;

    const bool handless = role.part == PART_ARM && is_finger(&limb, at.hand);
    cast_chain(armature, path + at.hand, handless ? 0 : finish - at.hand, role, roles);
    if (plan == PLAN_BIPED && role.part == PART_LEG && finish == limb.count && finish - at.hand == 3 &&
        bone_at(&limb, finish - 1)->reach <= 0)
        roles[path[finish - 1]].use = USE_END;
    cast_digits(arena, armature, path[role.part == PART_WING ? at.upper : at.hand - handless], role, roles);
}
