#include "report/review/examiner.h"

#include "base/number.h"
#include "base/text.h"

bool concern_grade(concern_t *concern, float amount, grades_t grades)
{
    const float least[STATUS_COUNT] = {0, grades.conditional, grades.revise, grades.reject};
    concern->status = STATUS_PASS;
    for (status_t status = STATUS_CONDITIONAL; status < STATUS_COUNT; status++)
        if (least[status] > 0 && amount > least[status])
            concern->status = status;
    concern->amount = amount;
    concern->limit = grades.conditional;
    return concern->status > STATUS_PASS;
}

static void keep_worst(arena_t *arena, concerns_t *concerns, concern_t concern)
{
    for (int i = 0; i < concerns->count; i++) {
        concern_t *old = &concerns->items[i];
        if (!text_equal(old->code, concern.code) ||
            (old->place != concern.place && !text_equal(old->place, concern.place)))
            continue;
        if (concern.status > old->status || (concern.status == old->status && concern.amount > old->amount))
            *old = concern;
        return;
    }
    PUSH(arena, *concerns, concern);
}

void examiner_raise(examiner_t *examiner, concern_t concern)
{
    keep_worst(examiner->arena, &examiner->review.concerns, concern);
    if (concern.trial >= 0)
        keep_worst(examiner->arena, &examiner->review.trials.items[concern.trial].concerns, concern);
}

int examiner_add_trial(examiner_t *examiner, trial_t trial)
{
    if (!trial.pose.locals)
        trial.pose = pose_at_rest(examiner->arena, examiner->document);
    if (examiner->puppet.bone_count)
        trial.yaw += atan2f(examiner->puppet.basis.axes[2].x, examiner->puppet.basis.axes[2].z) * 180 / PI;
    PUSH(examiner->arena, examiner->review.trials, trial);
    return examiner->review.trials.count - 1;
}

void examiner_mark(examiner_t *examiner, int trial, int triangle)
{
    trial_t *own = &examiner->review.trials.items[trial];
    if (!own->marked)
        own->marked = NEW(examiner->arena, bool, examiner->gathered.soup.triangle_count);
    own->marked[triangle] = true;
}

const char *examiner_command(const examiner_t *examiner, const char *command, const char *options)
{
    return command_words(examiner->arena, examiner->options->model.path, command, options);
}

const char *examiner_bone(const examiner_t *examiner, int bone)
{
    const puppet_bone_t *own = &examiner->puppet.bones[bone];
    if (own->role.part <= PART_ROOT || own->role.part == PART_EXTRA || examiner->puppet.plan == PLAN_CHAIN)
        return arena_format(examiner->arena, "joint %s", node_words(examiner->arena, examiner->document, own->node));
    if (own->role.part == PART_SPINE && own->role.index == 0 && examiner->puppet.plan <= PLAN_QUADRUPED)
        return "pelvis"; // to be the subject of a verb in the singular
    return bone_words(examiner->arena, &examiner->rig.skeleton, own->role);
}

const char *examiner_joint(const examiner_t *examiner, int bone)
{
    const role_t role = examiner->puppet.bones[bone].role;
    const bool is_limb = (role.part == PART_ARM || role.part == PART_LEG) && !role.digit;
    return is_limb && role.index < 2 ? joint_words(examiner->arena, &examiner->rig.skeleton, role)
                                     : examiner_bone(examiner, bone);
}

const char *time_words(arena_t *arena, float seconds)
{
    return arena_format(arena, "%s s", number_from_double(round(100.0 * seconds) / 100).text);
}
