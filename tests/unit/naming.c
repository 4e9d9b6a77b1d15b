#include "trial.h"

#include "body/conform.h"
#include "body/extra_joints.h"
#include "body/frames.h"
#include "body/joints.h"
#include "body/naming.h"
#include "body/words.h"
#include "samples/sample.h"

static skeleton_t true_skeleton(arena_t *arena, sample_kind_t kind, float arm_angle)
{
    sample_options_t options = sample_defaults();
    options.triangles = 2000;
    options.arm_angle = arm_angle;
    return sample_make(arena, kind, &options).skeleton;
}

static joint_t *joint_of(const skeleton_t *skeleton, const char *text)
{
    role_t role;
    cr_assert(role_parse(text, &role), "%s", text);
    const int joint = joint_with_role(skeleton, role);
    cr_assert_geq(joint, 0, "%s", text);
    return &skeleton->joints.items[joint];
}

Test(roles, read_back_as_written)
{
    const char *const texts[] = {"root",
                                 "spine[12]",
                                 "head.end",
                                 "eye.right",
                                 "clavicle[1].left",
                                 "fin[0].middle[2]",
                                 "arm[0].left.digit[0][2]",
                                 "arm[0].left.digit[4].end",
                                 "leg[3].right[1].twist[1]",
                                 "extra[2][0]",
                                 "arm[0].left[2].socket",
                                 "spine[0].link",
                                 "tail.end"};
    role_t roles[COUNT_OF(texts)];
    for (int i = 0; i < COUNT_OF(texts); i++) {
        cr_assert(role_parse(texts[i], &roles[i]), "%s", texts[i]);
        for (int other = 0; other <= i; other++)
            cr_expect_eq(role_equal(roles[i], roles[other]), i == other);
    }
    cr_expect(roles[8].part == PART_LEG && roles[8].pair == 3 && roles[8].side == SIDE_RIGHT && roles[8].twist == 1);
    cr_expect(roles[6].digit == 1 && roles[6].index == 2);
}

Test(roles, refuse_other_spellings)
{
    const char *const texts[] = {
        "",          "spine",           "spine[01]", "spine[-1]",   "spine[99999999999]", "head[0]",
        "arm[0][1]", "arm[0].left[1] ", "Head",      "tail[1].end", "spine[0].left"};
    role_t role;
    for (int i = 0; i < COUNT_OF(texts); i++)
        cr_expect_not(role_parse(texts[i], &role), "%s", texts[i]);
}

Test(words, are_parted_by_marks_digits_and_capitals)
{
    const char *const words[] = {"ik", NULL};
    cr_expect(name_find_word("IKFoot", words, NULL) && name_find_word("footIK.L", words, NULL));
    cr_expect(name_find_word("leg2ik", words, NULL));
    cr_expect_not(name_find_word("Spike", words, NULL) || name_find_word("IKON", words, NULL));
}

TRIAL(naming, each_scheme_has_its_own_words)
{
    const struct {
        sample_kind_t kind;
        const char *names;
        const char *role, *name;
    } cases[] = {
        {SAMPLE_BIPED, "auto", "arm[0].right.digit[4].end", "mixamorig:RightHandPinky4"},
        {SAMPLE_BIPED, "plain", "arm[0].left.digit[0][1]", "thumb_2_left"},
        {SAMPLE_QUADRUPED, "auto", "leg[1].left[1]", "hind_lower_leg_left"},
        {SAMPLE_QUADRUPED, "mixamo", "leg[0].left[1]", "mixamorig:LeftForeArm"},
        {SAMPLE_QUADRUPED, "mixamo", "leg[1].right[0]", "mixamorig:RightUpLeg"},
        {SAMPLE_QUADRUPED, "tripo", "leg[1].right[2]", "tripo::1_Right_Limb_2"},
        {SAMPLE_QUADRUPED, "tripo", "neck[0]", "tripo::Head_0"},
        {SAMPLE_HEXAPOD, "auto", "leg[1].right[0]", "middle_upper_leg_right"},
        {SAMPLE_AVIAN, "mixamo", "wing[0].left[0]", "mixamorig:LeftArm"},
        {SAMPLE_AVIAN, "tripo", "wing[0].left[0]", "tripo::1_Left_Limb_0"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        skeleton_t skeleton = true_skeleton(arena, cases[i].kind, 40);
        name_joints(arena, &skeleton, &convention_builtin(arena, cases[i].names)->schemes[skeleton.plan]);
        cr_expect_str_eq(joint_of(&skeleton, cases[i].role)->name, cases[i].name);
    }
}

static void expect_unique_names(arena_t *arena, skeleton_t fitted, const scheme_t *scheme)
{
    skeleton_t skeleton = {.plan = fitted.plan, .up = fitted.up, .forward = fitted.forward};
    for (int j = 0; j < fitted.joints.count; j++)
        PUSH(arena, skeleton.joints, fitted.joints.items[j]);
    drop_spare_joints(&skeleton, scheme, false);
    add_required_joints(arena, &skeleton, scheme);
    add_twist_joints(arena, &skeleton, TWISTS_CHAINS);
    add_ground_root(arena, &skeleton, true);
    name_joints(arena, &skeleton, scheme);
    for (int j = 0; j < skeleton.joints.count; j++) {
        cr_expect_eq(joint_with_name(&skeleton, skeleton.joints.items[j].name), j);
        cr_expect(skeleton.joints.items[j].parent < j && (skeleton.joints.items[j].parent < 0) == (j == 0));
    }
}

TRIAL(naming, names_are_unique_for_every_plan_and_scheme)
{
    for (sample_kind_t kind = 0; kind <= SAMPLE_FLAG; kind++) {
        const skeleton_t skeleton = true_skeleton(arena, kind, 40);
        for (int names = 0; names_choices[names]; names++)
            expect_unique_names(arena, skeleton,
                                &convention_builtin(arena, names_choices[names])->schemes[skeleton.plan]);
    }
}

// Straightens a bone, whatever its neighbours do.
static void aim(const skeleton_t *skeleton, const char *role, vec3 direction)
{
    joint_t *joint = joint_of(skeleton, role);
    joint->tip = v3_add(joint->position, direction);
}

TRIAL(frames, are_mixamos_in_a_t_pose)
{
    const struct {
        const char *role;
        vec3 x, y;
    } table[] = {
        {"spine[0]", v3(1, 0, 0), v3(0, 1, 0)},
        {"spine[3]", v3(1, 0, 0), v3(0, 1, 0)},
        {"arm[0].left[0]", v3(0, 0, -1), v3(1, 0, 0)},
        {"arm[0].left[1]", v3(0, 0, -1), v3(1, 0, 0)},
        {"arm[0].right[0]", v3(0, 0, 1), v3(-1, 0, 0)},
        {"arm[0].right[1]", v3(0, 0, 1), v3(-1, 0, 0)},
        {"leg[0].left[0]", v3(-1, 0, 0), v3(0, -1, 0)},
        {"leg[0].left[1]", v3(-1, 0, 0), v3(0, -1, 0)},
        {"leg[0].left[2]", v3(-1, 0, 0), v3(0, -0.6f, 0.8f)},
        {"leg[0].left[3]", v3(-1, 0, 0), v3(0, 0, 1)},
    };
    skeleton_t skeleton = true_skeleton(arena, SAMPLE_BIPED, 0);
    for (int i = 0; i < COUNT_OF(table); i++)
        aim(&skeleton, table[i].role, table[i].y);
    aim(&skeleton, "neck[0]", v3(0, 1, 0.4f));
    orient_joints(&skeleton, true);
    for (int i = 0; i < COUNT_OF(table); i++) {
        EXPECT_NEAR(joint_of(&skeleton, table[i].role)->axes[0], table[i].x, 1e-3f);
        EXPECT_NEAR(joint_of(&skeleton, table[i].role)->axes[2], v3_cross(table[i].x, table[i].y), 1e-3f);
    }
    EXPECT_NEAR(joint_of(&skeleton, "neck[0]")->axes[1], v3(0, 1, 0), 1e-3f);
    cr_expect_lt(joint_of(&skeleton, "arm[0].left[2]")->axes[0].z, -0.95f);
    cr_expect_gt(joint_of(&skeleton, "arm[0].right[2]")->axes[0].z, 0.95f);
}

TRIAL(frames, make_a_bent_elbow_and_knee_pure_hinges)
{
    skeleton_t skeleton = true_skeleton(arena, SAMPLE_BIPED, 40);
    aim(&skeleton, "arm[0].left[0]", v3(1, 0, 0));
    aim(&skeleton, "arm[0].left[1]", v3(0, 1, 0));
    aim(&skeleton, "leg[0].right[0]", v3(0, -1, 0));
    aim(&skeleton, "leg[0].right[1]", v3(0.6f, 0, -0.8f));
    orient_joints(&skeleton, true);
    for (int i = 0; i < 2; i++) {
        EXPECT_NEAR(joint_of(&skeleton, i ? "arm[0].left[1]" : "arm[0].left[0]")->axes[2], v3(0, 0, 1), 1e-3f);
        EXPECT_NEAR(joint_of(&skeleton, i ? "leg[0].right[1]" : "leg[0].right[0]")->axes[0], v3(-0.8f, 0, -0.6f),
                    1e-3f);
    }
}

TRIAL(frames, are_right_handed_for_bones_that_point_anywhere)
{
    uint32_t seed = 1;
    skeleton_t skeleton = true_skeleton(arena, SAMPLE_BIPED, 40);
    for (int round = 0; round < 50; round++) {
        for (joint_t *joint = skeleton.joints.items; joint < skeleton.joints.items + skeleton.joints.count; joint++) {
            const vec3 way = trial_point(&seed);
            joint->tip = v3_add(joint->position, v3(roundf(way.x), roundf(way.y), roundf(way.z)));
        }
        orient_joints(&skeleton, round % 2);
        float worst = 1;
        for (const joint_t *joint = skeleton.joints.items; joint < skeleton.joints.items + skeleton.joints.count;
             joint++)
            worst = fminf(
                worst, isnan(joint->axes[2].x) ? 0 : v3_dot(v3_cross(joint->axes[0], joint->axes[1]), joint->axes[2]));
        cr_expect_gt(worst, 0.9999f);
    }
}
