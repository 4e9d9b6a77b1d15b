// Fingers and toes: the prongs of each hand and foot.
#include "body/draft.h"
#include "body/joints.h"
#include "geom/prongs.h"

enum { MOST_DIGITS = 5, MOST_PRONGS = 16, LEAST_HELD_NODES = 4 };
#define LEAST_HAND 0.025f // in model sizes
#define LEAST_FOOT 0.045f
// These are in lengths of the hand or foot.
#define LEAST_FINGER 0.09f
#define LEAST_TOE 0.25f
#define SHORTEST_DIGIT 0.45f // from the base to its tip
#define THINNEST_DIGIT 0.015f
#define FINGER 0.47f     // from the knuckle to the tip
#define FREE_FINGER 0.3f // the end of it that is clear of the palm

typedef struct {
    curve_t digits[MOST_DIGITS]; // the ends of each one's bones
    int count;
    bool has_thumb; // as the first
} spread_t;

// A nail, a ring or the next segment of a jointed finger is a prong too, but lies along a digit already found.
static bool repeats_a_digit(const spread_t *spread, const prong_t *prong)
{
    const vec3 middle = curve_at(&prong->line, 0.6f);
    for (int d = 0; d < spread->count; d++)
        if (v3_distance(middle, curve_at(&spread->digits[d], curve_fraction_near(&spread->digits[d], middle))) <
            prong->radius)
            return true;
    return false;
}

// The lines from the base to the tip of each digit.
static spread_t trace_digits(const draft_t *draft, vec3 base, vec3 tip, float least)
{
    spread_t spread = {.count = 0};
    arena_t *scratch = arena_open(draft->arena);
    const float length = v3_distance(base, tip);
    const patch_t patch = patch_cut(scratch, draft->shape->surface, base, tip);
    prong_t *prongs = NEW(scratch, prong_t, MOST_PRONGS);
    const int count = find_prongs(scratch, &patch, least * length, prongs, MOST_PRONGS);
    for (int p = 0; p < count && spread.count < MOST_DIGITS; p++) {
        const prong_t *prong = &prongs[p];
        const vec3 end = curve_at(&prong->line, 1);
        const bool outward = v3_distance(base, end) > SHORTEST_DIGIT * length &&
                             v3_dot(v3_toward(base, end), v3_toward(base, tip)) > 0.1f;
        const bool slender = prong->length > 0.6f * prong->radius && prong->radius > THINNEST_DIGIT * length;
        if (prong->cut_off || !outward || !slender || repeats_a_digit(&spread, prong) ||
            draft_tissues_at(draft, end)[TISSUE_PROP] > 0.8f)
            continue;
        curve_t *line = &spread.digits[spread.count++];
        curve_add(line, base);
        for (int i = 0; i < prong->line.count; i++)
            curve_add(line, prong->line.points[i]);
    }
    arena_close(scratch);
    return spread;
}

static vec3 tip_of(const curve_t *digit)
{
    return digit->points[digit->count - 1];
}

static void sort_along(spread_t *spread, vec3 across)
{
    for (int i = 1; i < spread->count; i++) {
        const curve_t digit = spread->digits[i];
        int at = i;
        for (; at > 0 && v3_dot(v3_sub(curve_at(&spread->digits[at - 1], 0.8f), curve_at(&digit, 0.8f)), across) < 0;
             at--)
            spread->digits[at] = spread->digits[at - 1];
        spread->digits[at] = digit;
    }
}

// The thumb is the digit that falls shortest along the hand, and the rest are ordered away from it.
static void order_fingers(spread_t *spread, vec3 wrist, vec3 forward)
{
    vec3 middle = v3(0, 0, 0);
    for (int d = 0; d < spread->count; d++)
        middle = v3_step(middle, tip_of(&spread->digits[d]), 1 / (float)spread->count);
    const vec3 axis = v3_toward(wrist, middle);
    int thumb = 0;
    float shortest = INFINITY;
    for (int d = 0; d < spread->count; d++) {
        const vec3 reach = v3_sub(tip_of(&spread->digits[d]), wrist);
        const float length = v3_length(reach) - 0.25f * v3_dot(v3_reject(reach, axis), forward);
        if (length < shortest) {
            shortest = length;
            thumb = d;
        }
    }
    const curve_t first = spread->digits[thumb];
    spread->digits[thumb] = spread->digits[--spread->count];
    sort_along(spread, v3_reject(v3_sub(curve_at(&first, 0.8f), middle), axis));
    for (int d = spread->count++; d > 0; d--)
        spread->digits[d] = spread->digits[d - 1];
    spread->digits[0] = first;
    spread->has_thumb = true;
}

// Lines bunch together in the palm, so the knuckle is found by going straight on from the free end.
static curve_t finger_joints(const curve_t *line)
{
    const float length = curve_length(line);
    const vec3 web = curve_at(line, 1 - FREE_FINGER);
    const vec3 back =
        v3_unit(v3_add(v3_toward(curve_at(line, 1 - FREE_FINGER / 2), web), v3_toward(web, line->points[0])));
    return (curve_t){{v3_step(web, back, (FINGER - FREE_FINGER) * length), curve_at(line, 1 - 0.61f * FINGER),
                      curve_at(line, 1 - 0.3f * FINGER), tip_of(line)},
                     4};
}

static curve_t thumb_joints(const curve_t *line)
{
    const vec3 middle = curve_at(line, 0.6f);
    return (curve_t){{v3_lerp(line->points[0], middle, 0.4f), v3_lerp(middle, line->points[0], 0.1f),
                      curve_at(line, 0.79f), tip_of(line)},
                     4};
}

static bool holds_something(const draft_t *draft, const joint_t *hand)
{
    const limb_graph_t *graph = &draft->shape->graph;
    const float length = v3_distance(hand->position, hand->tip);
    int carried = 0;
    for (int n = 0; n < graph->count; n++)
        carried +=
            v3_distance(graph->nodes[n].centre, hand->tip) < 3 * length && is_carried(draft, n) &&
            draft->skeleton.joints.items[draft_bone_near(draft, graph->nodes[n].centre, ANY_PART, NULL)].role.part ==
                PART_ARM;
    return carried >= LEAST_HELD_NODES;
}

// A mitten or a fist has one finger, down its middle. A prong or two on a hand that holds something are that thing's.
static spread_t find_fingers(const draft_t *draft, const joint_t *hand)
{
    spread_t spread = trace_digits(draft, hand->position, hand->tip, LEAST_FINGER);
    const curve_t mitten = {{hand->position, hand->tip}, 2};
    if (spread.count == 1 &&
        v3_dot(v3_toward(hand->position, tip_of(&spread.digits[0])), v3_toward(hand->position, hand->tip)) > 0.85f)
        spread.count = 0;
    if (spread.count < 4 && holds_something(draft, hand))
        spread.count = 0;
    if (spread.count < 2)
        spread.digits[spread.count++] = mitten;
    if (spread.count > 1)
        order_fingers(&spread, hand->position, draft->skeleton.forward);
    for (int d = 0; d < spread.count; d++)
        spread.digits[d] =
            d == 0 && spread.has_thumb ? thumb_joints(&spread.digits[d]) : finger_joints(&spread.digits[d]);
    return spread;
}

// Only long, splayed toes get bones of their own.
static spread_t find_toes(const draft_t *draft, const joint_t *toes)
{
    const vec3 base = v3_lerp(toes->tip, toes->position, 1.5f);
    spread_t spread = trace_digits(draft, base, toes->tip, LEAST_TOE);
    spread.count = spread.count < 3 ? 0 : spread.count;
    sort_along(&spread, v3_scale(body_left(&draft->skeleton), toes->role.side == SIDE_LEFT ? -1.0f : 1.0f));
    for (int d = 0; d < spread.count; d++) {
        const curve_t toe = curve_between(&spread.digits[d], 0.45f, 1);
        spread.digits[d] = curve_divided(&toe, 2);
    }
    spread.has_thumb = true;
    return spread;
}

static void add_digits(draft_t *draft, role_t role, const spread_t *spread)
{
    const int parent = joint_with_role(&draft->skeleton, role);
    vec3 knuckles = v3(0, 0, 0);
    const int first_finger = role.part == PART_ARM && spread->has_thumb;
    for (int d = 0; d < spread->count; d++) {
        const role_t digit = {
            .part = role.part, .pair = role.pair, .side = role.side, .digit = d + (spread->has_thumb ? 1 : 2)};
        draft_chain(draft, parent, digit, &spread->digits[d]);
        if (d >= first_finger)
            knuckles = v3_step(knuckles, spread->digits[d].points[0], 1 / (float)(spread->count - first_finger));
    }
    if (spread->count && role.part == PART_ARM) {
        draft->skeleton.joints.items[parent].tip = knuckles;
        joint_remove(&draft->skeleton, parent + 1);
    }
}

static void fit_pair(draft_t *draft, role_t role)
{
    spread_t *spread = NEW(draft->arena, spread_t, 1);
    for (role.side = SIDE_LEFT; role.side <= SIDE_RIGHT; role.side++) {
        const joint_t joint = draft->skeleton.joints.items[joint_with_role(&draft->skeleton, role)];
        if (v3_distance(joint.position, joint.tip) < (role.part == PART_ARM ? LEAST_HAND : LEAST_FOOT / 1.5f))
            return;
        role_t left = role;
        left.side = SIDE_LEFT;
        const vec3 image = point_mirrored(
            &draft->reading->basis, draft->skeleton.joints.items[joint_with_role(&draft->skeleton, left)].position);
        bool mirrors = role.side == SIDE_RIGHT && draft->symmetric && v3_distance(image, joint.position) < 1e-4f;
        for (int d = 0; d < spread->count && mirrors; d++) {
            mirrors = draft_mirrors(draft, &spread->digits[d]);
            spread->digits[d] = draft_mirrored(draft, &spread->digits[d]);
        }
        if (!mirrors)
            *spread = role.part == PART_ARM ? find_fingers(draft, &joint) : find_toes(draft, &joint);
        add_digits(draft, role, spread);
    }
}

void fit_digits(draft_t *draft)
{
    for (pair_t pair = PAIR_FORE; pair <= PAIR_HIND; pair++) {
        const pair_layout_t *layout = &draft->layout->pairs[pair];
        if (layout->part != PART_NONE)
            fit_pair(draft,
                     (role_t){.part = layout->part, .pair = layout->pair, .index = layout->part == PART_ARM ? 2 : 3});
    }
}
