#include "skin/donor.h"

#include "body/adopt.h"
#include "body/joints.h"
#include "body/naming.h"
#include "skin/rows.h"

donor_t donor_read(arena_t *arena, const document_t *document)
{
    const found_skeleton_t found = document_skeleton(arena, document);
    if (!found.joint_count)
        fail(arena_context(arena), FAILURE_INPUT, "the model to copy from has no skeleton; 'sinew rig' makes one");
    const gathered_t gathered = document_gather(arena, document, NULL);
    const rig_weights_t weights = document_weights(arena, document, &gathered, &found);
    return (donor_t){gathered.soup, adopt_skeleton(arena, &found, &gathered.soup, weights),
                     rows_from_document(arena, weights, gathered.soup.point_count)};
}

static void renumber(arena_t *arena, weights_t *weights, const int *new_index, int joint_count)
{
    mixer_t mixer = row_mixer(arena, joint_count);
    for (int v = 0; v < weights->vertex_count; v++) {
        blend_t row = row_read(weights, v);
        for (int k = 0; k < row.count; k++)
            row.bones[k] = new_index[row.bones[k]];
        mixer_add(&mixer, &row, 1);
        row = mixer_pour(&mixer, weights->width);
        row_write(weights, v, &row, weights->width);
    }
}

skeleton_t donor_lend_skeleton(arena_t *arena, donor_t *donor)
{
    const skeleton_t *own = &donor->skeleton;
    int roots = 0;
    for (int j = 0; j < own->joints.count; j++)
        roots += own->joints.items[j].parent < 0;
    skeleton_t lent = {.up = own->up, .forward = own->forward, .ground = own->ground};
    if (roots > 1)
        PUSH(arena, lent.joints,
             (joint_t){.name = "Skeleton", .parent = -1, .axes = {v3(1, 0, 0), v3(0, 1, 0), v3(0, 0, 1)}});
    const int shift = lent.joints.count;
    int *new_index = NEW(arena, int, own->joints.count);
    for (int j = 0; j < own->joints.count; j++) {
        joint_t joint = own->joints.items[j];
        new_index[j] = j + shift;
        joint.parent += shift;
        joint.name = unused_name(arena, &lent, lent.joints.count, joint.name);
        PUSH(arena, lent.joints, joint);
    }
    renumber(arena, &donor->weights, new_index, lent.joints.count);
    return lent;
}

static int counterpart(const skeleton_t *skeleton, const joint_t *joint)
{
    const int named = joint_with_name(skeleton, joint->name);
    return named < 0 && joint->role.part != PART_NONE ? joint_with_role(skeleton, joint->role) : named;
}

void donor_match_skeleton(arena_t *arena, donor_t *donor, const skeleton_t *skeleton, findings_t *findings)
{
    const int count = donor->skeleton.joints.count;
    const bool *weighted = rows_joints_used(arena, &donor->weights, count);
    int *new_index = NEW(arena, int, count);
    for (int j = 0; j < count; j++) {
        const joint_t *joint = &donor->skeleton.joints.items[j];
        const int own = counterpart(skeleton, joint);
        new_index[j] = own < 0 && joint->parent >= 0 ? new_index[joint->parent] : own;
        if (weighted[j] && new_index[j] < 0)
            fail(arena_context(arena), FAILURE_INPUT,
                 "the skeleton has no joint '%s', which the model to copy from uses; export this model without its "
                 "skeleton, and it receives the other's",
                 joint->name);
        if (weighted[j] && own < 0)
            findings_add(findings, SEVERITY_WARNING, "joint_missing", "give the two skeletons the same names",
                         "the skeleton has no joint '%s', so its weights went to '%s'", joint->name,
                         skeleton->joints.items[new_index[j]].name);
    }
    renumber(arena, &donor->weights, new_index, skeleton->joints.count);
}
