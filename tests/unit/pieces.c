// Solids and weights of models that are made of boxes.
#include "bodies.h"
#include "geom/solid.h"
#include "skin/bind.h"

typedef struct {
    LIST(vec3) points;
    LIST(int) corners;
} boxes_t;

// Each face is a grid of `cuts` by `cuts` squares. Returns the first point.
static int add_box(arena_t *arena, boxes_t *boxes, vec3 low, vec3 high, int cuts)
{
    static const int steps[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    const int first = boxes->points.count;
    for (int corner = 0; corner < 6 * cuts * cuts * 6; corner++) {
        const int tile = corner / 6, face = tile / (cuts * cuts), axis = face / 2;
        const int column = tile % cuts + steps[corner % 6][0], row = tile / cuts % cuts + steps[corner % 6][1];
        const float shares[3] = {(float)(face % 2), (float)column / (float)cuts, (float)row / (float)cuts};
        vec3 point;
        for (int k = 0; k < 3; k++)
            point.at[(axis + k) % 3] = lerp(low.at[(axis + k) % 3], high.at[(axis + k) % 3], shares[k]);
        PUSH(arena, boxes->corners, boxes->points.count);
        PUSH(arena, boxes->points, point);
    }
    return first;
}

static surface_t surface_of(arena_t *arena, const boxes_t *boxes)
{
    return surface_weld(
        arena, &(soup_t){boxes->points.items, boxes->corners.items, boxes->points.count, boxes->corners.count / 3});
}

TRIAL(pieces, a_solid_with_holes_has_no_bubbles)
{
    boxes_t boxes = {0};
    add_box(arena, &boxes, v3(0, 0, 0), v3(1, 1, 1), 8);
    uint32_t seed = 5;
    for (int c = 0; c < boxes.corners.count; c += 3)
        if (trial_below(&seed, 100) < 4)
            boxes.corners.items[c] = boxes.corners.items[c + 1];
    const surface_t surface = surface_of(arena, &boxes);
    const basis_t axes = basis_facing(v3(0, 1, 0), v3(0, 0, 1), v3(0, 0, 0));
    solid_t solid = solid_fill(arena, &surface, &axes, 200000);
    solid_measure_depth(arena, &solid);
    cr_expect_gt(solid_depth_at(&solid, v3(0, 0, 0)), 0.35f);
    cr_expect(!solid_contains(&solid, v3(0.55f, 0, 0)));
}

static void add_bone(arena_t *arena, skeleton_t *skeleton, const char *role, int parent, vec3 position, vec3 tip)
{
    PUSH(arena, skeleton->joints,
         (joint_t){.role = role_called(role), .parent = parent, .position = position, .tip = tip, .deforms = true});
}

// A trunk, a big head, an arm with an elbow, and a ribbon that hangs from the head to just above the arm.
TRIAL(pieces, a_limb_of_its_own_bends_and_a_ribbon_follows_what_it_hangs_from)
{
    boxes_t boxes = {0};
    add_box(arena, &boxes, v3(-0.2f, 0, -0.15f), v3(0.2f, 1, 0.15f), 8);
    add_box(arena, &boxes, v3(-0.6f, 1.4f, -0.3f), v3(0.6f, 2, 0.3f), 8);
    const int arm = add_box(arena, &boxes, v3(0.22f, 0.82f, -0.08f), v3(1, 0.98f, 0.08f), 8);
    const int ribbon = add_box(arena, &boxes, v3(0.6f, 1.06f, -0.03f), v3(0.62f, 1.46f, 0.03f), 4);
    skeleton_t skeleton = {.up = v3(0, 1, 0)};
    add_bone(arena, &skeleton, "spine[0]", -1, v3(0, 0.1f, 0), v3(0, 1.4f, 0));
    add_bone(arena, &skeleton, "head", 0, v3(0, 1.4f, 0), v3(0, 2, 0));
    add_bone(arena, &skeleton, "arm[0].left[0]", 0, v3(0.24f, 0.9f, 0), v3(0.7f, 0.9f, 0));
    add_bone(arena, &skeleton, "arm[0].left[1]", 2, v3(0.7f, 0.9f, 0), v3(1, 0.9f, 0));
    const surface_t surface = surface_of(arena, &boxes);
    const weights_t weights = bind_weights(arena, &surface, &skeleton, 4);
    for (int v = arm; v < ribbon; v++)
        if (boxes.points.items[v].x > 0.95f)
            cr_assert_gt(weight_on(&skeleton, &weights, v, "arm[0].left[1]"), 0.9f);
    for (int v = ribbon; v < boxes.points.count; v++)
        cr_assert_eq(weight_on(&skeleton, &weights, v, "head"), 1);
}

// Slabs are easily taken for props.
TRIAL(pieces, a_figure_of_blocks_keeps_each_block_on_its_own_limb)
{
    boxes_t boxes = {0};
    const int leg = add_box(arena, &boxes, v3(0.03f, 0, -0.1f), v3(0.22f, 0.6f, 0.1f), 3);
    const int other_leg = add_box(arena, &boxes, v3(-0.22f, 0, -0.1f), v3(-0.03f, 0.6f, 0.1f), 3);
    add_box(arena, &boxes, v3(-0.24f, 0.62f, -0.12f), v3(0.24f, 1.3f, 0.12f), 3);
    add_box(arena, &boxes, v3(-0.23f, 1.33f, -0.23f), v3(0.23f, 1.8f, 0.23f), 3);
    add_box(arena, &boxes, v3(0.27f, 0.64f, -0.09f), v3(0.45f, 1.26f, 0.09f), 3);
    add_box(arena, &boxes, v3(-0.45f, 0.64f, -0.09f), v3(-0.27f, 1.26f, 0.09f), 3);
    const surface_t surface = surface_of(arena, &boxes);
    const fit_options_t options = {.plan_given = true, .plan = PLAN_BIPED, .forward = v3(0, 0, 1)};
    const skeleton_t skeleton = fit_skeleton(arena, &surface, &options).skeleton;
    const weights_t weights = bind_weights(arena, &surface, &skeleton, 4);
    for (int v = leg; v < other_leg; v++)
        if (boxes.points.items[v].y < 0.3f)
            cr_assert_gt(weight_on(&skeleton, &weights, v, "leg[0].left"), 0.8f);
}
