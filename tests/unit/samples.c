#include <criterion/criterion.h>
#include <float.h>

#include "body/joints.h"
#include "doc/rig.h"
#include "samples/export.h"

static context_t context;
static arena_t *arena;
static sample_options_t options;

static void set_up(void)
{
    arena = arena_create(&context);
    options = sample_defaults();
    options.triangles = 4000;
}

static void tear_down(void)
{
    arena_close(arena);
}

TestSuite(samples, .init = set_up, .fini = tear_down);

// 1 inside a closed shell that is wound outwards, 0 outside (Van Oosterom and Strackee, 1983).
static float winding_number(const soup_t *soup, vec3 point)
{
    float sum = 0;
    for (const int *corners = soup->corners; corners < soup->corners + 3 * soup->triangle_count; corners += 3) {
        const vec3 a = v3_toward(point, soup->points[corners[0]]), b = v3_toward(point, soup->points[corners[1]]),
                   c = v3_toward(point, soup->points[corners[2]]);
        sum += atan2f(v3_dot(a, v3_cross(b, c)), 1 + v3_dot(a, b) + v3_dot(b, c) + v3_dot(c, a));
    }
    return sum / (2 * PI);
}

static int joint_of(const sample_t *sample, const char *text)
{
    role_t role;
    cr_assert(role_parse(text, &role), "%s is no role", text);
    return joint_with_role(&sample->skeleton, role);
}

static vec3 place_of(const sample_t *sample, const char *role)
{
    const int joint = joint_of(sample, role);
    cr_assert_geq(joint, 0, "no %s", role);
    return sample->skeleton.joints.items[joint].position;
}

static float span(const sample_t *sample, const char *from, const char *to)
{
    return v3_distance(place_of(sample, from), place_of(sample, to));
}

static void expect_joints_inside(const sample_t *sample)
{
    for (int i = 0; i < sample->skeleton.joints.count; i++) {
        const joint_t *joint = &sample->skeleton.joints.items[i];
        const float winding = winding_number(&sample->soup, joint->position);
        cr_expect(!joint->deforms || (winding > 0.5f && fabsf(winding - roundf(winding)) < 0.01f), "%s: %s winds %g",
                  sample_name(sample->kind), role_text(joint->role).text, winding);
        cr_expect_eq(joint_with_role(&sample->skeleton, joint->role), i, "%s repeats", role_text(joint->role).text);
    }
}

static void expect_every_bone_weighted(const sample_t *sample)
{
    float *totals = NEW(arena, float, sample->skeleton.joints.count), sum = 0;
    for (int i = 0; i < sample->weights.width * sample->weights.vertex_count; i++)
        totals[sample->weights.joints[i]] += sample->weights.amounts[i];
    for (int i = 0; i < sample->skeleton.joints.count; i++) {
        const joint_t *joint = &sample->skeleton.joints.items[i];
        cr_expect_eq(totals[i] > 0, joint->deforms, "%s: %s", sample_name(sample->kind), role_text(joint->role).text);
        sum += totals[i];
    }
    cr_expect(fabsf(sum - sample->soup.point_count) < 0.1f);
}

Test(samples, each_is_a_closed_grounded_body_around_its_weighted_joints)
{
    for (int kind = 0; kind < SAMPLE_COUNT; kind++) {
        const sample_t sample = sample_make(arena, kind, &options);
        expect_joints_inside(&sample);
        expect_every_bone_weighted(&sample);
        float lowest = FLT_MAX;
        for (int i = 0; i < sample.soup.point_count; i++)
            lowest = lesser(lowest, sample.soup.points[i].y);
        cr_expect(fabsf(lowest) < 0.01f, "%s stands at %g", sample_name(kind), lowest);
        cr_expect(fabsf(sample.soup.triangle_count - 4000.0f) < 100, "%s", sample_name(kind));
    }
}

Test(samples, proportions_scale_their_own_part)
{
    const sample_t plain = sample_make(arena, SAMPLE_QUADRUPED, &options);
    options.leg_length = 1.5f;
    options.neck_length = 2;
    options.tail_length = 0.5f;
    options.head_size = 1.25f;
    options.girth = 1.4f;
    const sample_t changed = sample_make(arena, SAMPLE_QUADRUPED, &options);
    const struct {
        const char *from, *to;
        float factor;
    } spans[] = {{"leg[1].right[0]", "leg[1].right.end", 1.5f},
                 {"neck[0]", "head", 2},
                 {"tail[0]", "tail.end", 0.5f},
                 {"eye.left", "eye.right", 1.25f},
                 {"leg[0].left[0]", "leg[0].right[0]", 1.4f},
                 {"spine[0]", "spine[3]", 1}};
    for (int i = 0; i < COUNT_OF(spans); i++) {
        const float factor = span(&changed, spans[i].from, spans[i].to) / span(&plain, spans[i].from, spans[i].to);
        cr_expect(fabsf(factor - spans[i].factor) < 0.01f, "%s grew by %g", spans[i].from, factor);
    }
    expect_joints_inside(&changed);
}

Test(samples, arms_go_from_level_to_merged_with_the_ribs)
{
    options.arm_angle = 0;
    const sample_t level = sample_make(arena, SAMPLE_BIPED, &options);
    options.arm_angle = 85;
    const sample_t lowered = sample_make(arena, SAMPLE_BIPED, &options);
    cr_expect(fabsf(place_of(&level, "arm[0].right[2]").y - place_of(&level, "arm[0].right[0]").y) < 0.001f);
    cr_expect(place_of(&lowered, "arm[0].right[2]").y < place_of(&lowered, "spine[0]").y);
    const vec3 beside_ribs = v3(-0.17f, 1.27f, 0);
    cr_expect(sample_distance(&level, beside_ribs) > 0 && sample_distance(&lowered, beside_ribs) < 0);
}

Test(samples, a_stride_parts_the_feet)
{
    options.stride = 1;
    const sample_t sample = sample_make(arena, SAMPLE_BIPED, &options);
    cr_expect(place_of(&sample, "leg[0].left[2]").z > place_of(&sample, "leg[0].right[2]").z + 0.5f);
    expect_joints_inside(&sample);
}

Test(samples, a_coil_brings_the_tail_to_the_head)
{
    const sample_t waved = sample_make(arena, SAMPLE_SERPENTINE, &options);
    options.coil = 1;
    const sample_t coiled = sample_make(arena, SAMPLE_SERPENTINE, &options);
    cr_expect(span(&coiled, "head", "tail.end") < span(&waved, "head", "tail.end") / 2);
}

Test(samples, what_is_worn_changes_joints_and_pieces)
{
    options.wear = WEAR_MITTENS | WEAR_HAT | WEAR_SWORD | WEAR_PONYTAIL | WEAR_ROBE;
    const sample_t sample = sample_make(arena, SAMPLE_BIPED, &options);
    cr_expect_lt(joint_of(&sample, "arm[0].left.digit[1][0]"), 0);
    cr_expect_geq(joint_of(&sample, "extra[0][3]"), 0);
    const vec3 between_knees = v3_lerp(place_of(&sample, "leg[0].left[1]"), place_of(&sample, "leg[0].right[1]"), 0.5f);
    cr_expect(winding_number(&sample.soup, between_knees) > 0.5f);

    cr_assert_eq(sample.pieces.count, 4);
    const sample_piece_t *sword = &sample.pieces.items[3];
    const int hand = joint_of(&sample, "arm[0].right[2]");
    cr_assert_gt(sword->point_count, 0);
    for (int i = sword->first_point; i < sword->first_point + sword->point_count; i++)
        cr_assert(sample.weights.joints[4 * i] == hand && sample.weights.amounts[4 * i] == 1);
}

Test(samples, a_large_count_of_triangles_refines_the_grid)
{
    options.triangles = 60000;
    cr_expect(fabsf(sample_make(arena, SAMPLE_PLANT, &options).soup.triangle_count - 60000.0f) < 1500);
}

Test(samples, the_clip_passes_through_the_stride)
{
    const sample_t resting = sample_make(arena, SAMPLE_QUADRUPED, &options);
    document_t *document = sample_rigged_document(arena, &resting);
    cr_assert_null(document_check(arena, document));
    const clip_t *clip = &document->clips.items[0];
    for (const channel_t *channel = clip->channels; channel < clip->channels + clip->channel_count; channel++)
        document->nodes.items[channel->node].local.rotation =
            ((const quat *)channel->values->data)[channel->values->count / 4];
    const found_skeleton_t played = document_skeleton(arena, document);

    options.stride = 1;
    const sample_t striding = sample_make(arena, SAMPLE_QUADRUPED, &options);
    const vec3 regrounded = v3_sub(place_of(&striding, "spine[0]"), place_of(&resting, "spine[0]"));
    cr_assert_geq(played.joint_count, 30);
    for (int i = 0; i < played.joint_count; i++) {
        const rig_joint_t *joint = &played.joints[i].joint;
        cr_expect(v3_distance(v3_add(joint->position, regrounded), place_of(&striding, joint->role)) < 1e-4f, "%s",
                  joint->role);
    }
}
