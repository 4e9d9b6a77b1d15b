// Skeletons fitted to the sample creatures, which the networks were not fitted on.
#include "bodies.h"
#include "body/joints.h"
#include "math/basis.h"
#include "skin/bind.h"

#define AUTO ((fit_options_t){0})

static float miss_of(const body_t *body, const char *role)
{
    return v3_distance(joint_in(&body->fit.skeleton, role)->position,
                       joint_in(&body->sample.skeleton, role)->position) /
           body->surface.size;
}

// The mean miss of the head and the limbs' first three joints, in model sizes.
static float biped_miss(const body_t *body)
{
    float sum = miss_of(body, "head");
    for (int k = 0; k < 12; k++)
        sum += miss_of(body, role_text((role_t){.part = k < 6 ? PART_ARM : PART_LEG,
                                                .side = k % 2 ? SIDE_LEFT : SIDE_RIGHT,
                                                .index = k / 2 % 3})
                                 .text);
    return sum / 13;
}

// Each of the true limbs' last bones lies nearer to the fitted limb with its role than to any other.
static void expect_limbs_found(const body_t *body)
{
    const skeleton_t *truth = &body->sample.skeleton, *fitted = &body->fit.skeleton;
    for (const joint_t *end = truth->joints.items; end < truth->joints.items + truth->joints.count; end++) {
        if (end->role.use != USE_END || end->role.digit || end->role.part < PART_ARM || end->role.part > PART_FIN)
            continue;
        role_t nearest = {0};
        float least = INFINITY;
        for (const joint_t *joint = fitted->joints.items; joint < fitted->joints.items + fitted->joints.count;
             joint++) {
            const float gap = v3_distance(end->position, segment_nearest(end->position, joint->position, joint->tip));
            nearest = gap < least ? joint->role : nearest;
            least = lesser(gap, least);
        }
        cr_expect(nearest.part == end->role.part && nearest.pair == end->role.pair && nearest.side == end->role.side,
                  "the %s's %s was taken for %s", sample_name(body->sample.kind), role_text(end->role).text,
                  role_text(nearest).text);
    }
}

static void expect_sound(const skeleton_t *skeleton)
{
    for (int j = 0; j < skeleton->joints.count; j++) {
        const joint_t *joint = &skeleton->joints.items[j];
        cr_expect(j ? joint->parent >= 0 && joint->parent < j : joint->parent == -1);
        cr_expect_eq(joint_with_role(skeleton, joint->role), j, "%s repeats", role_text(joint->role).text);
        cr_expect(isfinite(v3_length(joint->position)) && isfinite(v3_length(joint->tip)));
    }
}

TRIAL(fitting, every_plan_is_detected_and_its_limbs_found)
{
    for (plan_t plan = 0; plan < PLAN_CHAIN; plan++) {
        const body_t body = body_of(arena, (sample_kind_t)plan, quick_sample(), AUTO);
        cr_expect_eq(body.fit.skeleton.plan, plan, "the %s", sample_name((sample_kind_t)plan));
        cr_expect_gt(body.fit.confidence, LOW_CONFIDENCE, "the %s", sample_name((sample_kind_t)plan));
        cr_expect_gt(body.fit.skeleton.forward.z, 0.9f);
        cr_expect_lt(miss_of(&body, "head"), 0.1f);
        expect_limbs_found(&body);
        expect_sound(&body.fit.skeleton);
    }
}

TRIAL(fitting, bipeds_of_any_build_pose_and_dress)
{
    uint32_t seed = 7;
    for (int round = 0; round < 6; round++) {
        sample_options_t shape = quick_sample();
        shape.leg_length += 0.3f * trial_random(&seed);
        shape.girth += 0.3f * trial_random(&seed);
        shape.head_size = 1.4f + 0.5f * trial_random(&seed);
        shape.arm_angle = 17.0f * (float)round;
        shape.stride = round % 3 == 2 ? 1.0f : 0;
        shape.wear = 1U << (unsigned)round & 31U;
        const body_t body = body_of(arena, SAMPLE_BIPED, shape, AUTO);
        cr_assert_eq(body.fit.skeleton.plan, PLAN_BIPED);
        cr_expect_lt(biped_miss(&body), 0.04f, "round %d missed by %g", round, biped_miss(&body));
    }
}

static vec3 *moved_points(arena_t *arena, const soup_t *soup, const basis_t *basis, float scale)
{
    vec3 *points = NEW(arena, vec3, soup->point_count);
    for (int p = 0; p < soup->point_count; p++)
        points[p] = point_out_of(basis, v3_scale(soup->points[p], scale));
    return points;
}

TRIAL(fitting, all_24_orientations_in_any_unit)
{
    const sample_options_t shape = quick_sample();
    const sample_t samples[2] = {sample_make(arena, SAMPLE_BIPED, &shape),
                                 sample_make(arena, SAMPLE_QUADRUPED, &shape)};
    for (int way = 0; way < 24; way++) {
        vec3 up = v3(0, 0, 0), forward = up;
        up.at[way / 8] = way / 4 % 2 ? -1.0f : 1.0f;
        forward.at[(way / 8 + 1 + way / 2 % 2) % 3] = way % 2 ? -1.0f : 1.0f;
        const float scale = powf(100, (float)(way % 3 - 1));
        const basis_t basis = basis_facing(up, forward, v3(3 * scale, -scale, 2 * scale));
        sample_t sample = samples[way / 3 % 2];
        sample.soup.points = moved_points(arena, &sample.soup, &basis, scale);
        const skeleton_t found = body_refitted(arena, sample, AUTO).fit.skeleton;
        cr_expect(v3_dot(found.up, up) > 0.99f && v3_dot(found.forward, forward) > 0.99f, "way %d", way);
    }
}

TRIAL(fitting, a_body_that_faces_obliquely)
{
    const sample_options_t shape = quick_sample();
    sample_t sample = sample_make(arena, SAMPLE_QUADRUPED, &shape);
    const basis_t basis = basis_facing(v3(0, 1, 0), v3(-0.6f, 0, -0.8f), v3(0, 0, 0));
    sample.soup.points = moved_points(arena, &sample.soup, &basis, 1);
    EXPECT_NEAR(body_refitted(arena, sample, AUTO).fit.skeleton.forward, basis.axes[2], 0.03f);
}

TRIAL(fitting, holes_flipped_faces_and_inner_shells_change_little)
{
    const body_t whole = body_of(arena, SAMPLE_BIPED, quick_sample(), AUTO);
    const soup_t *soup = &whole.sample.soup;
    const vec3 belly = joint_in(&whole.sample.skeleton, "spine[1]")->position;
    LIST(vec3) points = {0};
    LIST(int) corners = {0};
    uint32_t seed = 3;
    for (int t = 0; t < 2 * soup->triangle_count; t++) {
        const int luck = trial_below(&seed, 100);
        for (int k = 0; k < 3 && luck >= 3; k++) {
            const vec3 point = soup->points[soup->corners[t / 2 * 3 + (luck < 13 ? 2 - k : k)]];
            PUSH(arena, corners, points.count);
            PUSH(arena, points, t % 2 ? v3_lerp(belly, point, 0.05f) : point);
        }
    }
    sample_t broken = whole.sample;
    broken.soup = (soup_t){points.items, corners.items, points.count, corners.count / 3};
    broken.skeleton = whole.fit.skeleton;
    const body_t body = body_refitted(arena, broken, AUTO);
    cr_expect_lt(biped_miss(&body), 0.01f);
}

TRIAL(fitting, hands_have_the_fingers_that_they_show)
{
    sample_options_t shape = sample_defaults();
    const body_t body = body_of(arena, SAMPLE_BIPED, shape, AUTO);
    cr_expect_eq(count_bones(&body.fit.skeleton, "arm[0].right.digit"), 15);
    for (int digit = 1; digit <= 5; digit++)
        cr_expect_lt(
            miss_of(&body,
                    role_text((role_t){.part = PART_ARM, .side = SIDE_LEFT, .digit = digit, .index = 3, .use = USE_END})
                        .text),
            0.01f);
    const body_t plain = body_refitted(arena, body.sample, (fit_options_t){.no_fingers = true});
    cr_expect_eq(count_bones(&plain.fit.skeleton, "arm[0].left"), 3);
    shape.wear = WEAR_MITTENS;
    const body_t mittened = body_of(arena, SAMPLE_BIPED, shape, AUTO);
    cr_expect_eq(count_bones(&mittened.fit.skeleton, "arm[0].left.digit[1]"), 3);
    cr_expect_eq(count_bones(&mittened.fit.skeleton, "arm[0].left.digit[2]"), 0);
}

TRIAL(fitting, eyes_and_a_jaw_only_where_there_are_any)
{
    const body_t person = body_of(arena, SAMPLE_BIPED, sample_defaults(), AUTO);
    cr_expect_lt(miss_of(&person, "eye.left"), 0.003f);
    cr_expect_eq(count_bones(&person.fit.skeleton, "jaw"), 0);
    const body_t snake = body_of(arena, SAMPLE_SERPENTINE, quick_sample(), AUTO);
    cr_expect_lt(miss_of(&snake, "jaw"), 0.04f);
}

TRIAL(fitting, what_sticks_out_gets_a_chain)
{
    const body_t ant = body_of(arena, SAMPLE_HEXAPOD, quick_sample(), AUTO);
    for (int chain = 0; chain < 2; chain++) {
        const joint_t *first = joint_in(&ant.fit.skeleton, chain ? "extra[1][0]" : "extra[0][0]");
        cr_expect_eq(ant.fit.skeleton.joints.items[first->parent].role.part, PART_HEAD);
    }
    sample_options_t shape = quick_sample();
    shape.wear = WEAR_HAT | WEAR_SWORD;
    const body_t armed = body_of(arena, SAMPLE_BIPED, shape, AUTO);
    cr_expect_eq(count_bones(&armed.fit.skeleton, "extra") + count_bones(&armed.fit.skeleton, "arm[1]"), 0);
}

TRIAL(fitting, a_coiled_snake_is_followed_round)
{
    sample_options_t shape = quick_sample();
    shape.coil = 1;
    const body_t body = body_of(arena, SAMPLE_SERPENTINE, shape, AUTO);
    cr_assert_eq(body.fit.skeleton.plan, PLAN_SERPENTINE);
    cr_expect_lt(miss_of(&body, "tail.end"), 0.06f);
    for (const joint_t *joint = body.fit.skeleton.joints.items; joint->role.part != PART_HEAD; joint++)
        cr_expect_lt(sample_distance(&body.sample, v3_lerp(joint->position, joint->tip, 0.5f)), 0);
}

TRIAL(fitting, a_chain_runs_from_its_anchor)
{
    for (sample_kind_t kind = SAMPLE_FLAG; kind <= SAMPLE_PLANT; kind++) {
        const body_t body =
            body_of(arena, kind, quick_sample(), (fit_options_t){.plan_given = true, .plan = PLAN_CHAIN});
        cr_expect_lt(miss_of(&body, "spine[0]"), 0.1f, "the %s", sample_name(kind));
        cr_expect_geq(count_bones(&body.fit.skeleton, "spine"), 6);
    }
}

TRIAL(fitting, a_mug_is_not_trusted)
{
    const body_t body = body_of(arena, SAMPLE_MUG, quick_sample(), AUTO);
    cr_expect_lt(body.fit.confidence, LOW_CONFIDENCE);
    cr_expect(body.fit.plan_unsure && body.fit.skeleton.plan == PLAN_BIPED);
}

TRIAL(fitting, a_pinned_wrist_brings_the_arm_along)
{
    const body_t free = body_of(arena, SAMPLE_BIPED, quick_sample(), AUTO);
    const vec3 elbow = joint_in(&free.fit.skeleton, "arm[0].left[1]")->position;
    const vec3 shoulder = joint_in(&free.fit.skeleton, "arm[0].left[0]")->position;
    const pin_t pin = {role_called("arm[0].left[2]"), elbow};
    const skeleton_t pinned =
        body_refitted(arena, free.sample, (fit_options_t){.pins = &pin, .pin_count = 1}).fit.skeleton;
    EXPECT_NEAR(joint_in(&pinned, "arm[0].left[2]")->position, elbow, 1e-5f);
    EXPECT_NEAR(joint_in(&pinned, "arm[0].left[1]")->position, v3_lerp(shoulder, elbow, 0.5f), 0.05f);
    EXPECT_NEAR(joint_in(&pinned, "arm[0].right[2]")->position,
                joint_in(&free.fit.skeleton, "arm[0].right[2]")->position, 1e-5f);
}

TRIAL(fitting, a_budget_costs_fingers_before_limbs)
{
    const body_t body = body_of(arena, SAMPLE_BIPED, quick_sample(), (fit_options_t){.max_joints = 18});
    cr_expect_leq(count_bones(&body.fit.skeleton, ""), 18);
    cr_expect_eq(count_bones(&body.fit.skeleton, "arm"), 6);
    cr_expect_eq(count_bones(&body.fit.skeleton, "leg[0].left"), count_bones(&body.fit.skeleton, "leg[0].right"));
    expect_sound(&body.fit.skeleton);
}

// A triangle, slivers, specks and tangles, under every plan.
TRIAL(fitting, any_triangles_give_a_sound_skeleton)
{
    uint32_t seed = 11;
    for (int round = 0; round < 16; round++) {
        const int count = round < 8 ? 1 + round / 2 : 300;
        const vec3 extent = v3(1, round % 3 ? 1 : 0, round % 5 ? 1 : 0.002f);
        vec3 *points = NEW(arena, vec3, 3 * count);
        int *corners = NEW(arena, int, 3 * count);
        for (int c = 0; c < 3 * count; c++) {
            const vec3 point = trial_point(&seed);
            corners[c] = c;
            points[c] = v3(point.x * extent.x, point.y * extent.y, point.z * extent.z);
            points[c] = c % 3 && round > 9 ? v3_step(points[c - c % 3], points[c], 0.01f) : points[c];
        }
        const fit_options_t options = {.plan_given = round != 9, .plan = round % PLAN_COUNT};
        const body_t body = body_refitted(arena, (sample_t){.soup = {points, corners, 3 * count, count}}, options);
        expect_sound(&body.fit.skeleton);
        const weights_t weights = bind_weights(arena, &body.surface, &body.fit.skeleton, 4);
        for (int v = 0; v < weights.vertex_count; v++)
            cr_assert_float_eq(weight_on(&body.fit.skeleton, &weights, v, ""), 1, 1e-5, "round %d", round);
    }
}

TRIAL(fitting, what_has_no_volume_is_not_trusted)
{
    const vec3 points[3] = {v3(0, 0, 0), v3(1, 0, 0), v3(0.5f, 1e-4f, 0)};
    const sample_t needle = {.soup = {points, (const int[]){0, 1, 2}, 3, 1}};
    cr_expect_lt(body_refitted(arena, needle, AUTO).fit.confidence, LOW_CONFIDENCE);
}
