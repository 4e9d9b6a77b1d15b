#include "body/pins.h"

#include "body/joints.h"

#define OTHER_PLACE 0.07f // a landmark moved farther than this was on the wrong thing, and so were its neighbours

// Where a role lies among a pair's landmarks, or -1.
static int mark_along(const draft_t *draft, pair_t pair, role_t role)
{
    const pair_layout_t *layout = &draft->layout->pairs[pair];
    if (role.part != layout->part || role.pair != layout->pair || role.digit || role.part == PART_NONE)
        return -1;
    if (role.use == USE_END)
        return pair_mark_count(pair) - 1;
    return role.use == USE_BONE && role.index < pair_mark_count(pair) - 1 ? role.index : -1;
}

// Lays the landmarks between two fixed ones along the flesh that joins them, in their old proportions.
static void retrace(const draft_t *draft, const curve_t *old, vec3 *marks, int from, int to)
{
    const curve_t route = draft_route(draft, marks[from], marks[to]);
    const float start = curve_fraction_near(old, old->points[from]);
    const float span = curve_fraction_near(old, old->points[to]) - start + 1e-6f;
    for (int k = from + 1; k < to; k++)
        marks[k] = curve_at(&route, (curve_fraction_near(old, old->points[k]) - start) / span);
}

static void pin_limb(draft_t *draft, pair_t pair, side_t side, const pin_t *pins, int count)
{
    vec3 *marks = &draft->reading->marks[limb_mark(pair, side, 0)];
    curve_t old = {.count = 0};
    for (int k = 0; k < pair_mark_count(pair); k++)
        curve_add(&old, marks[k]);
    bool pinned[LIMB_MARKS] = {false};
    bool astray = false;
    for (int p = 0; p < count; p++) {
        const int along = pins[p].role.side == side ? mark_along(draft, pair, pins[p].role) : -1;
        if (along < 0)
            continue;
        marks[along] = surface_from_world(draft->shape->surface, pins[p].position);
        pinned[along] = true;
        astray = astray ||
                 (along > 0 &&
                  v3_distance(marks[along], curve_at(&old, curve_fraction_near(&old, marks[along]))) > OTHER_PLACE);
        draft->reading->has_pair[pair] = 1;
        draft->reading->doubts[limb_mark(pair, side, along)] = 0;
    }
    int last = 0;
    for (int k = 1; k < old.count; k++) {
        const bool crowded = curve_fraction_near(&old, marks[k]) < curve_fraction_near(&old, marks[k - 1]) + 0.1f;
        if (pinned[k] && (astray || crowded))
            retrace(draft, &old, marks, last, k);
        last = pinned[k] ? k : last;
    }
    for (int k = last + 1; k < old.count && last > 0; k++) {
        const vec3 step = v3_sub(old.points[k], old.points[k - 1]);
        if (astray)
            marks[k] = v3_step(marks[k - 1], v3_toward(marks[k - 2], marks[k - 1]), v3_length(step));
        else if (v3_dot(v3_sub(marks[k], marks[k - 1]), step) < 0.3f * v3_dot(step, step))
            marks[k] = v3_step(marks[k - 1], step, 0.5f);
    }
}

static int trunk_mark(role_t role)
{
    if (role.part == PART_HEAD && (role.use == USE_BONE || role.use == USE_END))
        return role.use == USE_END ? MARK_HEAD_TIP : MARK_HEAD;
    if (role.part == PART_TAIL && role.use == USE_END)
        return MARK_TAIL_TIP;
    return role_equal(role, (role_t){.part = PART_SPINE}) ? MARK_PELVIS : -1;
}

void pin_marks(draft_t *draft, const pin_t *pins, int count)
{
    for (int p = 0; p < count; p++) {
        const int mark = trunk_mark(pins[p].role);
        if (mark >= 0) {
            draft->reading->marks[mark] = surface_from_world(draft->shape->surface, pins[p].position);
            draft->reading->doubts[mark] = 0;
        }
        if (pins[p].role.part == PART_TAIL)
            draft->reading->has_tail = 1;
    }
    for (pair_t pair = 0; pair < PAIR_COUNT && count; pair++) {
        pin_limb(draft, pair, SIDE_LEFT, pins, count);
        pin_limb(draft, pair, SIDE_RIGHT, pins, count);
    }
}

// The joints of the same chain before a pinned one share its move, less and less back to the last that is fixed.
static void drag_chain(skeleton_t *skeleton, const bool *pinned, int joint, vec3 move)
{
    const joint_t *joints = skeleton->joints.items;
    int steps = 1;
    for (int at = joints[joint].parent;
         at >= 0 && !pinned[at] && joints[at].role.index > 0 && same_chain(joints[at].role, joints[joint].role);
         at = joints[at].parent)
        steps++;
    for (int step = steps, at = joint; step > 0; step--, at = joints[at].parent)
        joint_move(skeleton, at, v3_step(joints[at].position, move, (float)step / (float)steps));
}

void pin_joints(draft_t *draft, const pin_t *pins, int count)
{
    skeleton_t *skeleton = &draft->skeleton;
    bool *pinned = NEW(draft->arena, bool, skeleton->joints.count);
    vec3 *places = NEW(draft->arena, vec3, skeleton->joints.count);
    for (int p = 0; p < count; p++) {
        const int joint = joint_with_role(skeleton, pins[p].role);
        if (joint < 0 && pins[p].role.use == USE_END)
            continue;
        if (joint < 0)
            fail(arena_context(draft->arena), FAILURE_INPUT,
                 "this body has no joint %s to pin; --save-hints lists those that it has",
                 role_text(pins[p].role).text);
        pinned[joint] = true;
        places[joint] = surface_from_world(draft->shape->surface, pins[p].position);
    }
    for (int j = 0; j < skeleton->joints.count; j++)
        if (pinned[j])
            drag_chain(skeleton, pinned, j, v3_sub(places[j], skeleton->joints.items[j].position));
}
