// The spine, neck, head and tail.
#include "body/draft.h"

#define NECK_BASE 0.4f      // from the chest to the head, in a short neck
#define NECK_SPACING 0.085f // these are in model sizes
#define TAIL_SPACING 0.07f
#define LINE_SPACING 0.06f
#define SNAKE_ROOT 0.35f // from the head to the tip of the tail
enum { MOST_NECK_BONES = 6, MOST_TAIL_BONES = 10, MOST_LINE_BONES = 40, LEAST_SNAKE_BONES = 8, FISH_BONES = 10 };

static void add_head(draft_t *draft, int parent)
{
    const vec3 *marks = draft->reading->marks;
    draft_chain(draft, parent, (role_t){.part = PART_HEAD}, &(curve_t){{marks[MARK_HEAD], marks[MARK_HEAD_TIP]}, 2});
}

// A long neck follows the flesh; a short one is straight.
static curve_t neck_of(const draft_t *draft)
{
    const vec3 *marks = draft->reading->marks;
    const curve_t straight = {{marks[MARK_CHEST], marks[MARK_HEAD]}, 2};
    const bool is_long = curve_length(&straight) > 2 * NECK_SPACING;
    const curve_t line = is_long ? draft_route(draft, marks[MARK_CHEST], marks[MARK_HEAD]) : straight;
    const curve_t neck = curve_between(&line, lesser(NECK_BASE, NECK_SPACING / (curve_length(&line) + 1e-6f)), 1);
    const bool is_human = draft->skeleton.plan == PLAN_BIPED && !is_long;
    return curve_divided(&neck, is_human ? 1 : bones_for(draft, &neck, NECK_SPACING, MOST_NECK_BONES));
}

static void add_spine(draft_t *draft)
{
    const vec3 *marks = draft->reading->marks;
    const curve_t back = {{marks[MARK_PELVIS], marks[MARK_WAIST], marks[MARK_CHEST]}, 3};
    const curve_t neck = neck_of(draft);
    const bool has_neck = draft->layout->trunk == TRUNK_NECKED;
    const curve_t reach = curve_between(&back, 0, draft->layout->spine_reach);
    curve_t spine = curve_divided(&reach, draft->layout->spine_bones - 1);
    curve_add(&spine, has_neck ? neck.points[0] : marks[MARK_HEAD]);
    const int chest = draft_bones(draft, -1, (role_t){.part = PART_SPINE}, &spine);
    add_head(draft, has_neck ? draft_bones(draft, chest, (role_t){.part = PART_NECK}, &neck) : chest);
}

// The tail begins a little before the flesh is taken for tail, and no farther than half way out.
static void add_tail(draft_t *draft)
{
    const vec3 *marks = draft->reading->marks;
    const curve_t line = draft_route(draft, marks[MARK_PELVIS], marks[MARK_TAIL_TIP]);
    const float step = 0.025f;
    float start = 3 * step;
    while (start < 0.5f && draft_tissues_at(draft, curve_at(&line, start + step))[TISSUE_TAIL] < 0.35f)
        start += step;
    const curve_t tail = curve_between(&line, lesser(start, 1.5f * TAIL_SPACING / (curve_length(&line) + 1e-6f)), 1);
    const curve_t ends = curve_divided(&tail, bones_for(draft, &tail, TAIL_SPACING, MOST_TAIL_BONES));
    draft_chain(draft, 0, (role_t){.part = PART_TAIL}, &ends);
}

// The place that lies farthest from the head, along the body.
static vec3 far_from_head(const draft_t *draft)
{
    const limb_graph_t *graph = &draft->shape->graph;
    const int head = graph_node_at(graph, &draft->shape->solid, draft->reading->marks[MARK_HEAD]);
    int farthest = head;
    for (int n = 0; n < graph->count; n++)
        if (graph_distance(graph, head, n) > graph_distance(graph, head, farthest))
            farthest = n;
    return graph->nodes[farthest].far_end;
}

// A body that is all one line, from the head to the tip of the tail, with its root that far along.
static void add_line(draft_t *draft, const curve_t *line, float root, int least_bones)
{
    const int bones = clamp_int(bones_for(draft, line, LINE_SPACING, MOST_LINE_BONES), least_bones, MOST_LINE_BONES);
    const int ahead = (int)(root * (float)bones + 0.5f);
    const curve_t front = curve_between(line, (float)ahead / (float)bones, 0);
    const curve_t back = curve_between(line, ((float)ahead + 0.5f) / (float)bones, 1);
    const curve_t spine = curve_divided(&front, ahead);
    const curve_t tail = curve_divided(&back, bones - ahead);
    add_head(draft, draft_bones(draft, -1, (role_t){.part = PART_SPINE}, &spine));
    draft_chain(draft, 0, (role_t){.part = PART_TAIL}, &tail);
}

// Balls wander up and down in a flat body, so a fish's line is drawn tight.
static void add_fish(draft_t *draft)
{
    const vec3 *marks = draft->reading->marks;
    const curve_t route = draft_route(draft, marks[MARK_HEAD], marks[MARK_TAIL_TIP]);
    curve_t line = curve_divided(&route, FISH_BONES);
    for (int pass = 0; pass < 4; pass++)
        curve_smooth(&line);
    add_line(draft, &line, clamp(curve_fraction_near(&line, marks[MARK_PELVIS]), 0.25f, 0.5f), FISH_BONES);
}

void fit_trunk(draft_t *draft)
{
    if (draft->layout->trunk == TRUNK_SNAKE) {
        const curve_t line = draft_route(draft, draft->reading->marks[MARK_HEAD], far_from_head(draft));
        add_line(draft, &line, SNAKE_ROOT, LEAST_SNAKE_BONES);
    } else if (draft->layout->trunk == TRUNK_FISH) {
        add_fish(draft);
    } else {
        add_spine(draft);
        if (draft->reading->has_tail > 0.5f)
            add_tail(draft);
    }
}
