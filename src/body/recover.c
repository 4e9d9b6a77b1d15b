#include "body/recover.h"

#include "base/text.h"
#include "body/adopt.h"
#include "body/bearings.h"
#include "body/foreign/infer.h"
#include "body/joints.h"
#include "body/plan_names.h"
#include "doc/tree.h"

// With no skin, the joints are the nodes that have roles or that clips move, and the bare nodes under those.
static found_skeleton_t find_joints(arena_t *arena, const document_t *document)
{
    const found_skeleton_t skinned = document_skeleton(arena, document);
    if (skinned.joint_count)
        return skinned;
    const tree_t tree = tree_of(arena, document);
    bool *chosen = nodes_in_clips(arena, document);
    LIST(int) joints = {0};
    for (int i = 0; i < tree.count; i++) {
        const int n = tree.order[i];
        const node_t *node = &document->nodes.items[n];
        const bool bare = node->mesh < 0 && node->camera < 0;
        chosen[n] |= node->role || (bare && (!document->meshes.count || (node->parent >= 0 && chosen[node->parent])));
        if (chosen[n] && tree.shown[n] && node->camera < 0)
            PUSH(arena, joints, n);
    }
    if (joints.count < 2)
        return skinned;
    document_t *posed = document_derive(arena, document);
    PUSH(arena, posed->skins, (skin_t){.joints = joints.items, .joint_count = joints.count, .skeleton = -1});
    return document_skeleton(arena, posed);
}

static float lowest(const skeleton_t *skeleton, const soup_t *soup)
{
    float low = INFINITY;
    for (int p = 0; p < soup->point_count; p++)
        low = lesser(low, v3_dot(soup->points[p], skeleton->up));
    for (int j = 0; j < skeleton->joints.count && !soup->point_count; j++)
        if (skeleton->joints.items[j].role.part > PART_ROOT)
            low = lesser(low, v3_dot(skeleton->joints.items[j].position, skeleton->up));
    return isfinite(low) ? low : 0;
}

static bool has_saved_roles(const skeleton_t *skeleton)
{
    return joint_with_role(skeleton, (role_t){.part = PART_SPINE}) >= 0;
}

// A scene may hold two of our rigs, and the first is the one that counts.
static void drop_repeated_roles(skeleton_t *skeleton)
{
    for (int j = 0; j < skeleton->joints.count; j++) {
        role_t *role = &skeleton->joints.items[j].role;
        if (role->part != PART_NONE && joint_with_role(skeleton, *role) != j)
            *role = (role_t){0};
    }
}

known_rig_t recover_rig(arena_t *arena, const document_t *document)
{
    known_rig_t rig = {.found = find_joints(arena, document), .skeleton = {.up = v3(0, 1, 0), .forward = v3(0, 0, 1)}};
    if (!rig.found.joint_count)
        return rig;
    arena_t *scratch = arena_open(arena);
    gathered_t gathered = {0};
    rig_weights_t weights = {0};
    if (document_triangle_count(scratch, document)) {
        gathered = document_gather(scratch, document, NULL);
        weights = document_weights(scratch, document, &gathered, &rig.found);
    }
    rig.skeleton = adopt_skeleton(arena, &rig.found, &gathered.soup, weights);
    if (has_saved_roles(&rig.skeleton)) {
        const int plan = text_index(document->plan, plan_choices + 1, PLAN_COUNT);
        rig.skeleton.plan = plan < 0 ? PLAN_BIPED : (plan_t)plan;
        drop_repeated_roles(&rig.skeleton);
        bearings_from_roles(&rig.skeleton);
    } else
        rig.unsure = !infer_roles(scratch, document, &rig.found, &gathered.soup, weights, &rig.skeleton);
    tips_from_roles(&rig.skeleton);
    rig.skeleton.ground = lowest(&rig.skeleton, &gathered.soup);
    arena_close(scratch);
    return rig;
}

void report_unsure_roles(const known_rig_t *rig, findings_t *findings)
{
    if (rig->unsure)
        findings_add(findings, SEVERITY_WARNING, "roles_unsure",
                     "check each joint's role with `sinew convert --json`; `sinew rig --plan` makes a new rig",
                     "the rig was read as %s, but its joints do not make its plan or its facing clear",
                     plan_name(rig->skeleton.plan));
}

void document_keep_roles(arena_t *arena, document_t *document, const known_rig_t *rig)
{
    for (int j = 0; j < rig->found.joint_count; j++) {
        const role_t role = rig->skeleton.joints.items[j].role;
        document->nodes.items[rig->found.joints[j].node].role =
            role.part == PART_NONE ? NULL : arena_format(arena, "%s", role_text(role).text);
    }
    if (rig->found.joint_count)
        document->plan = plan_name(rig->skeleton.plan);
}
