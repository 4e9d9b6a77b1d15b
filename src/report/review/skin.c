// Tests a skin: its binding at rest, and then its strain in each stress pose.
#include "base/builtin.h"
#include "base/tasks.h"
#include "measure/binding.h"
#include "measure/strain.h"
#include "report/review/examiner.h"
#include "report/review/poses.h"

#include <stdio.h>

enum { POSES_AT_ONCE = 8 };
static const float CLOSE_UP = 0.13f;  // in sizes: the radius that is shown round a pose's focus
static const float LEAST_SKIN = 0.2f; // of its twin's, for a limb to count as bound
static const grades_t STRAY = {0.03f, 0.08f, 0}, OFF_CREASE = {0.07f, 0.11f, 0}, OFF_TWIN = {0.03f, 0.06f, 0};
static const grades_t OFF_BEASTS_CREASE = {0.12f, 0.2f, 0}; // much of its thigh is inside its body

static const struct {
    const char *code, *key;
    const char *words; // after the place, round the amount
    const char *after;
    bool is_length;
    grades_t grades;
    const char *command, *options, *otherwise;
} STRAINS[STRAIN_KINDS] = {
    [STRAIN_VOLUME] = {"lost_volume",
                       "lost_volume",
                       "loses",
                       " of its volume",
                       false,
                       {0.35f, 0.65f, 0},
                       "skin",
                       "",
                       "add a corrective shape there"},
    [STRAIN_PINCH] = {"pinching",
                      "pinching",
                      "is crushed over",
                      " of its skin",
                      false,
                      {0.2f, 0.4f, 0},
                      "skin",
                      "",
                      "add edge loops there"},
    [STRAIN_TEAR] = {"seam_tears",
                     "tear",
                     "tears open by",
                     " at a seam",
                     true,
                     {0.003f, 0.01f, 0},
                     "skin",
                     "",
                     "give both sides of the seam the same weights"},
    [STRAIN_STRETCH] = {"stretch",
                        "stretch",
                        "is drawn out to over three times its length on",
                        " of its skin",
                        false,
                        {0.15f, 0.35f, 0.8f},
                        "skin",
                        "",
                        "widen the blend of weights there"},
    [STRAIN_TEXTURE] = {"texture_stretch",
                        "texture_stretch",
                        "smears its texture over",
                        " of its skin",
                        false,
                        {0.15f, 0, 0},
                        "skin",
                        "",
                        "widen the blend of weights there"},
    [STRAIN_CROSSING] = {"self_intersection",
                         "self_intersection",
                         "passes through other skin along",
                         "",
                         true,
                         {1.5f, 0, 0},
                         "skin",
                         "",
                         "give the layers there the same weights"},
    [STRAIN_DRAG] = {"stray_influence",
                     "drag",
                     "is dragged out by",
                     "",
                     true,
                     {0.06f, 0.15f, 0},
                     "skin",
                     "",
                     "paint that weight away; if the two are fused, 'sinew repair' parts them"},
};

static const char *fix_words(const examiner_t *examiner, const char *command, const char *options,
                             const char *otherwise)
{
    if (examiner->options->given)
        return "it was tried on a throwaway rig, so follow the advice for the mesh";
    return arena_format(examiner->arena, "%s, or %s", examiner_command(examiner, command, options), otherwise);
}

static void check_strays(examiner_t *examiner, const regions_t *regions)
{
    const strays_t strays = find_strays(examiner->scratch, regions);
    for (const stray_t *stray = strays.items; stray < strays.items + strays.count; stray++) {
        concern_t concern = {"stray_influence", .located = true, .point = regions->soup.points[stray->point]};
        if (!concern_grade(&concern, stray->pull, STRAY))
            continue;
        concern.place = examiner_bone(examiner, stray->host);
        concern.message =
            arena_format(examiner->arena, "skin on the %s follows the %s, %s away", concern.place,
                         examiner_bone(examiner, stray->bone),
                         length_words(examiner->scratch, bone_distance(regions->puppet, stray->bone, concern.point)));
        concern.fix = fix_words(examiner, "skin", "", "paint that weight away");
        for (int i = 0; i < stray->triangles.count; i++)
            examiner_mark(examiner, concern.trial, stray->triangles.items[i]);
        examiner_raise(examiner, concern);
    }
}

static void check_joint(examiner_t *examiner, const regions_t *regions, int bone)
{
    const puppet_t *puppet = regions->puppet;
    const joint_fit_t fit = joint_fit(regions, bone);
    concern_t concern = {"joint_misplaced", examiner_joint(examiner, bone), .located = true,
                         .fix = fix_words(examiner, "rig", "", "move the joint and bind again"),
                         .point = bone_head_in_world(puppet, bone)};
    concern_t lopsided = concern;
    concern_grade(&concern, fit.off_crease, puppet->plan == PLAN_BIPED ? OFF_CREASE : OFF_BEASTS_CREASE);
    concern_grade(&lopsided, fit.off_twin, OFF_TWIN);
    const bool twin_worse = lopsided.status && joint_fit(regions, puppet->bones[bone].twin).off_crease > fit.off_crease;
    if (lopsided.status > concern.status && !twin_worse)
        concern = lopsided;
    if (!concern.status)
        return;
    if (concern.amount == fit.off_crease)
        concern.message = arena_format(examiner->arena, "the %s is %s from where its limb's skin bends", concern.place,
                                       length_words(examiner->scratch, v3_distance(concern.point, fit.crease)));
    else
        concern.message =
            arena_format(examiner->arena, "the %s and the %s differ in place by %.0f%% of the limb's length",
                         concern.place, examiner_joint(examiner, puppet->bones[bone].twin), 100 * fit.off_twin);
    examiner_raise(examiner, concern);
}

static void check_limbs(examiner_t *examiner, const regions_t *regions)
{
    const puppet_t *puppet = regions->puppet;
    for (int l = 0; l < puppet->limbs.count; l++) {
        const int first = puppet->limbs.items[l].first;
        const puppet_bone_t *top = &puppet->bones[first];
        if (top->role.part != PART_ARM && top->role.part != PART_LEG)
            continue;
        if (carried_area(regions, first) <= (top->twin < 0 ? 0 : LEAST_SKIN * carried_area(regions, top->twin))) {
            const char *place = examiner_joint(examiner, first);
            examiner_raise(examiner, (concern_t){"limb_unbound", place,
                                                 arena_format(examiner->arena, "the %s moves little or no skin", place),
                                                 fix_words(examiner, "skin", "", "paint its weights"), STATUS_REVISE,
                                                 .located = true, .point = bone_head_in_world(puppet, first)});
        } else if (top->next >= 0 && puppet->bones[top->next].next >= 0) {
            check_joint(examiner, regions, top->next);
        }
    }
}

typedef struct {
    const regions_t *regions;
    const stress_pose_t *pose;
    vec3 *points;
    strains_t strains;
} attempt_t;

static void measure_attempt(arena_t *arena, void *argument)
{
    attempt_t *attempt = argument;
    attempt->strains = strains_of(arena, attempt->regions, attempt->pose->posture, attempt->points);
}

static const char *strain_message(const examiner_t *examiner, const attempt_t *attempt, strain_kind_t kind, int region,
                                  const char *place)
{
    arena_t *scratch = examiner->scratch;
    const strain_t strain = attempt->strains.of[region][kind];
    const char *amount = STRAINS[kind].is_length ? length_words(scratch, strain.amount * examiner->puppet.size)
                                                 : arena_format(scratch, "%.0f%%", 100 * lesser(strain.amount, 1));
    const int stranger = attempt->regions->patches[strain.triangle].stranger;
    if (kind == STRAIN_DRAG)
        return arena_format(examiner->arena,
                            "skin that the %s shares with the rest of the body is dragged out by %s %s",
                            examiner_bone(examiner, stranger), amount, attempt->pose->title);
    return arena_format(examiner->arena, "the %s %s %s%s %s", place, STRAINS[kind].words, amount, STRAINS[kind].after,
                        attempt->pose->title);
}

static void judge_strain(examiner_t *examiner, const attempt_t *attempt, int trial, strain_kind_t kind, int region)
{
    const regions_t *regions = attempt->regions;
    const strain_t strain = attempt->strains.of[region][kind];
    concern_t concern = {STRAINS[kind].code, .trial = trial, .located = true};
    if (!concern_grade(&concern, strain.amount, STRAINS[kind].grades))
        return;
    concern.place = kind == STRAIN_DRAG ? examiner_bone(examiner, regions->patches[strain.triangle].stranger)
                                        : examiner_joint(examiner, region);
    concern.message = strain_message(examiner, attempt, kind, region, concern.place);
    concern.fix = fix_words(examiner, STRAINS[kind].command, STRAINS[kind].options, STRAINS[kind].otherwise);
    for (int k = 0; k < 3; k++)
        concern.point =
            v3_step(concern.point, attempt->points[regions->soup.corners[3 * strain.triangle + k]], 1.0f / 3);
    for (int t = 0; t < regions->soup.triangle_count; t++)
        if (regions->patches[t].region == region && attempt->strains.kinds[t] & 1U << kind)
            examiner_mark(examiner, trial, t);
    examiner_raise(examiner, concern);
}

static void judge_attempt(examiner_t *examiner, const attempt_t *attempt)
{
    arena_t *arena = examiner->arena;
    const puppet_t *puppet = &examiner->puppet;
    const stress_pose_t *pose = attempt->pose;
    trial_t shown = {TRIAL_POSE, pose->name, pose->title, pose->pose, .yaw = pose->yaw};
    if (pose->focus >= 0) {
        const puppet_bone_t *bone = &puppet->bones[pose->focus];
        shown.focus = point_out_of(
            &puppet->basis, bone_point(puppet, pose->posture, pose->focus, v3_lerp(bone->head, bone->tip, 0.5f)));
        shown.focus_radius = greater(CLOSE_UP * puppet->size, 2 * bone->radius);
    }
    const int trial = examiner_add_trial(examiner, shown);
    json_t *entry = json_put_object(arena, json_open_array(arena, examiner->review.figures, "poses"), NULL);
    json_put_string(arena, entry, "name", pose->name);
    for (strain_kind_t kind = 0; kind < STRAIN_KINDS; kind++) {
        float worst = 0;
        for (int b = 0; b < puppet->bone_count; b++) {
            worst = greater(worst, attempt->strains.of[b][kind].amount);
            judge_strain(examiner, attempt, trial, kind, b);
        }
        json_put_float(arena, entry, STRAINS[kind].key, worst);
    }
}

static void try_poses(examiner_t *examiner, const regions_t *regions, const stress_poses_t *poses)
{
    deformer_t *deformer = deformer_create(examiner->scratch, examiner->document, &examiner->gathered);
    for (int first = 0; first < poses->count; first += POSES_AT_ONCE) {
        checkpoint(arena_context(examiner->arena), "trying poses", 0.2 + 0.5 * first / poses->count);
        arena_t *scratch = arena_open(examiner->scratch);
        attempt_t attempts[POSES_AT_ONCE];
        task_t tasks[POSES_AT_ONCE];
        const int count = clamp_int(poses->count - first, 0, POSES_AT_ONCE);
        for (int i = 0; i < count; i++) {
            attempts[i] =
                (attempt_t){regions, &poses->items[first + i], .points = NEW(scratch, vec3, regions->soup.point_count)};
            deform_points(deformer, &attempts[i].pose->pose, attempts[i].points);
            tasks[i] = (task_t){measure_attempt, &attempts[i]};
        }
        run_tasks(scratch, tasks, count);
        for (int i = 0; i < count; i++)
            judge_attempt(examiner, &attempts[i]);
        arena_close(scratch);
    }
}

void examine_skin(examiner_t *examiner)
{
    arena_t *arena = examiner->arena;
    const review_options_t *options = examiner->options;
    stress_poses_t poses = {0};
    poses_add(arena, &poses, poses_open(arena, "poses.json", builtin_file("review/poses.json")), examiner->document,
              &examiner->puppet, false);
    if (options->poses.json)
        poses_add(arena, &poses, options->poses, examiner->document, &examiner->puppet, !options->lenient);
    const regions_t regions =
        regions_of(examiner->scratch, examiner->document, &examiner->gathered, &examiner->rig, &examiner->puppet);
    check_strays(examiner, &regions);
    check_limbs(examiner, &regions);
    try_poses(examiner, &regions, &poses);
}
