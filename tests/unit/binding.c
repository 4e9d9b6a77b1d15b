// Weights on the sample creatures.
#include "bodies.h"
#include "skin/bind.h"

#include <string.h>

typedef struct {
    body_t body;
    weights_t weights;
} bound_t;

static bound_t bound_biped(arena_t *arena, sample_options_t shape)
{
    bound_t bound = {.body = body_of(arena, SAMPLE_BIPED, shape, (fit_options_t){0})};
    bound.weights = bind_weights(arena, &bound.body.surface, &bound.body.fit.skeleton, 4);
    return bound;
}

// The mean weight on one part, over the vertices that truly belong wholly to another.
static float stray_weight(const bound_t *bound, const char *owner, const char *intruder)
{
    const sample_t *sample = &bound->body.sample;
    float sum = 0;
    int count = 0;
    for (int v = 0; v < sample->soup.point_count; v++) {
        if (weight_on(&sample->skeleton, &sample->weights, v, owner) > 0.98f) {
            sum += weight_on(&bound->body.fit.skeleton, &bound->weights, v, intruder);
            count++;
        }
    }
    cr_assert_gt(count, 20);
    return sum / (float)count;
}

static void expect_piece_on(const bound_t *bound, const char *name, const char *role)
{
    const sample_t *sample = &bound->body.sample;
    const sample_piece_t *piece = sample->pieces.items;
    while (strcmp(piece->name, name) != 0)
        piece++;
    for (int v = piece->first_point; v < piece->first_point + piece->point_count; v++)
        cr_assert_float_eq(weight_on(&bound->body.fit.skeleton, &bound->weights, v, role), 1, 1e-6, "the %s", name);
}

TRIAL(binding, arms_leave_the_ribs_and_legs_leave_each_other)
{
    sample_options_t shape = quick_sample();
    for (int round = 0; round < 3; round++) {
        shape.arm_angle = (const float[]){45, 75, 85}[round];
        const bound_t bound = bound_biped(arena, shape);
        cr_expect_lt(stray_weight(&bound, "spine", "arm"), 0.04f, "arms down by %g", shape.arm_angle);
        cr_expect_lt(stray_weight(&bound, "leg[0].left", "leg[0].right"), 0.01f);
        cr_expect_lt(stray_weight(&bound, "arm[0].left[1]", "spine"), 0.02f, "arms down by %g", shape.arm_angle);
    }
}

TRIAL(binding, eyes_a_hat_and_a_sword_are_rigid)
{
    sample_options_t shape = sample_defaults();
    shape.wear = WEAR_HAT | WEAR_SWORD;
    const bound_t bound = bound_biped(arena, shape);
    expect_piece_on(&bound, "hat", "head");
    expect_piece_on(&bound, "sword", "arm[0].right[2]");
    expect_piece_on(&bound, "eyes", "eye");
    cr_expect_eq(stray_weight(&bound, "head", "eye"), 0);

    // A file does not keep an eye's tip.
    bound_t again = bound;
    for (int j = 0; j < again.body.fit.skeleton.joints.count; j++) {
        joint_t *joint = &again.body.fit.skeleton.joints.items[j];
        joint->tip = joint->role.part == PART_EYE ? joint->position : joint->tip;
    }
    again.weights = bind_weights(arena, &again.body.surface, &again.body.fit.skeleton, 4);
    expect_piece_on(&again, "eyes", "eye");
}

TRIAL(binding, split_seams_and_winding_make_no_difference)
{
    const sample_options_t shape = quick_sample();
    const sample_t sample = sample_make(arena, SAMPLE_QUADRUPED, &shape);
    const surface_t surface = surface_weld(arena, &sample.soup);
    const weights_t joined = bind_weights(arena, &surface, &sample.skeleton, 4);
    const int count = 3 * sample.soup.triangle_count;
    vec3 *points = NEW(arena, vec3, count);
    int *corners = NEW(arena, int, count);
    for (int c = 0; c < count; c++) {
        points[c] = sample.soup.points[sample.soup.corners[c]];
        corners[c] = c / 3 % 2 ? c - c % 3 + 2 - c % 3 : c;
    }
    const surface_t loose = surface_weld(arena, &(soup_t){points, corners, count, count / 3});
    const weights_t split = bind_weights(arena, &loose, &sample.skeleton, 4);
    for (int c = 0; c < count; c++)
        cr_assert_float_eq(split.amounts[4 * c], joined.amounts[4 * sample.soup.corners[c]], 0.02);
}

static float difference(const weights_t *weights, int a, int b)
{
    float shared = 0;
    for (int i = a * weights->width; i < (a + 1) * weights->width; i++)
        for (int k = b * weights->width; k < (b + 1) * weights->width; k++)
            shared += weights->joints[i] == weights->joints[k] ? lesser(weights->amounts[i], weights->amounts[k]) : 0;
    return 1 - shared;
}

// A dense mesh is solved on a proxy, whose cells must not show.
TRIAL(binding, weights_on_a_dense_mesh_have_no_steps)
{
    sample_options_t shape = sample_defaults();
    shape.triangles = 80000;
    const sample_t sample = sample_make(arena, SAMPLE_AQUATIC, &shape);
    const surface_t surface = surface_weld(arena, &sample.soup);
    const weights_t weights = bind_weights(arena, &surface, &sample.skeleton, 4);
    int steps = 0;
    for (int c = 0; c < 3 * sample.soup.triangle_count; c += 3)
        steps += difference(&weights, sample.soup.corners[c], sample.soup.corners[c + 1]) > 0.25f;
    cr_expect_lt(steps, sample.soup.triangle_count / 500);
}

TRIAL(binding, any_cap_on_influences_leaves_whole_sorted_rows)
{
    const sample_options_t shape = quick_sample();
    const sample_t sample = sample_make(arena, SAMPLE_AVIAN, &shape);
    const surface_t surface = surface_weld(arena, &sample.soup);
    for (int width = 1; width <= MOST_INFLUENCES; width *= 2) {
        const weights_t weights = bind_weights(arena, &surface, &sample.skeleton, width);
        for (int v = 0; v < weights.vertex_count; v++) {
            cr_assert_float_eq(weight_on(&sample.skeleton, &weights, v, ""), 1, 1e-5);
            for (int slot = v * width + 1; slot < (v + 1) * width; slot++)
                cr_assert_leq(weights.amounts[slot], weights.amounts[slot - 1]);
        }
    }
}
