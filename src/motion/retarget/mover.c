#include "motion/retarget/mover.h"

#include "base/text.h"
#include "body/plan_names.h"
#include "motion/stance.h"

#include <string.h>

enum { MOST_NAMED = 8 }; // joints with no role, in a description

void posture_hang(const puppet_t *puppet, posture_t *posture, int bone, quat turn)
{
    const puppet_bone_t *own = &puppet->bones[bone];
    posture[bone] =
        (posture_t){turn, own->parent < 0 ? own->head : bone_point(puppet, posture, own->parent, own->head)};
}

void posture_shift(const puppet_t *puppet, posture_t *posture, vec3 shift)
{
    int top = puppet->pelvis;
    while (puppet->bones[top].parent >= 0 && puppet->bones[top].parent != puppet->root)
        top = puppet->bones[top].parent;
    posture_move(puppet, posture, top, shift);
}

static stance_t take_stance(arena_t *arena, const mover_t *mover)
{
    gathered_t gathered = {0};
    rig_weights_t weights = {0};
    if (mover->puppet.has_skin) {
        gathered = document_gather(arena, mover->document, NULL);
        weights = document_weights(arena, mover->document, &gathered, &mover->rig.found);
    }
    stance_t stance = stance_read(arena, &mover->rig, gathered.soup.points, gathered.soup.point_count, weights);
    stance_take(&stance, stance.plan == PLAN_BIPED ? REST_T : REST_NEUTRAL);
    return stance;
}

static const posture_t *stance_posture(arena_t *arena, const mover_t *mover)
{
    const puppet_t *puppet = &mover->puppet;
    posture_t *posture = posture_at_rest(arena, puppet);
    if (puppet->bones[puppet->pelvis].role.part != PART_SPINE || puppet->plan == PLAN_CHAIN)
        return posture;
    arena_t *scratch = arena_open(arena);
    const stance_t stance = take_stance(scratch, mover);
    const vec3 *axes = puppet->basis.axes;
    const quat squaring = quat_from_axes(direction_into(&stance.basis, axes[0]), direction_into(&stance.basis, axes[1]),
                                         direction_into(&stance.basis, axes[2]));
    for (int b = 0; b < puppet->bone_count; b++)
        if (b != puppet->root)
            posture_hang(puppet, posture, b, quat_multiply(stance.bones[puppet->bones[b].joint].turn, squaring));
    posture_shift(puppet, posture, v3(0, -posture_lowest(puppet, posture), 0));
    arena_close(scratch);
    return posture;
}

mover_t mover_of(arena_t *arena, const document_t *document)
{
    mover_t mover = {document, .rig = recover_rig(arena, document)};
    if (mover.rig.found.joint_count) {
        mover.puppet = puppet_of(arena, document, &mover.rig);
        mover.stance = stance_posture(arena, &mover);
    }
    return mover;
}

const char *mover_joint_name(const mover_t *mover, int bone)
{
    return mover->rig.found.joints[mover->puppet.bones[bone].joint].joint.name;
}

int mover_bone(const mover_t *mover, const char *name)
{
    for (int b = 0; b < mover->puppet.bone_count; b++)
        if (text_equal(mover_joint_name(mover, b), name))
            return b;
    role_t role;
    return role_parse(name, &role) ? puppet_bone(&mover->puppet, role) : -1;
}

static const char *describe_chain(arena_t *arena, const puppet_t *puppet, int first)
{
    int count = 0;
    for (int b = first; b >= 0; b = puppet->bones[b].next)
        count++;
    role_text_t role = role_text(puppet->bones[first].role);
    const size_t length = strlen(role.text);
    if (role.text[length - 1] == ']')
        *strrchr(role.text, '[') = 0;
    return count > 1 ? arena_format(arena, "%s (%d)", role.text, count) : arena_format(arena, "%s", role.text);
}

const char *mover_describe(arena_t *arena, const mover_t *mover)
{
    const puppet_t *puppet = &mover->puppet;
    if (!puppet->bone_count)
        return "no skeleton";
    const char *text = arena_format(arena, "the plan %s, with", plan_name(puppet->plan)), *comma = "";
    for (int b = 0, named = 0; b < puppet->bone_count; b++) {
        const role_t role = puppet->bones[b].role;
        if (puppet->plan == PLAN_CHAIN && named++ < MOST_NAMED)
            text = arena_format(arena, "%s%s '%s'", text, comma, mover_joint_name(mover, b));
        else if (puppet->plan != PLAN_CHAIN && role.part > PART_ROOT && role.part != PART_EXTRA && !role.index &&
                 !role.digit && role.use == USE_BONE)
            text = arena_format(arena, "%s%s %s", text, comma, describe_chain(arena, puppet, b));
        else
            continue;
        comma = ",";
    }
    return text;
}
