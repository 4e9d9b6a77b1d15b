#include "motion/rest.h"

#include "base/text.h"
#include "body/plan_names.h"
#include "measure/deviation.h"
#include "motion/rename.h"
#include "motion/reshape.h"
#include "motion/rest_clips.h"
#include "motion/rest_frames.h"
#include "pose/rebind.h"

static const float UNMOVED = 2e-6f;     // in radians, and as a share of a bone: less is the rounding of floats
static const float RIGID = 0.02f;       // the most stretch in a motion that counts as a mere pose
static const float POSED = 2 * DEGREES; // a joint that rests this far from its bind pose was posed
static const float FLOOR_BELOW = 0.15f,
                   FLOOR_ABOVE = 0.5f;        // in sizes: how far a body in action strays from a floor at 0
static const float NOTABLE_DEVIATION = 0.03f; // in sizes
static const float NOTABLE_WEBBING = 0.01f;   // of the surface

// Moves each joint in world space; a node that is no joint keeps its place under its parent.
static void move_joints(arena_t *arena, document_t *document, const found_skeleton_t *found, const mat4 *motions)
{
    arena_t *scratch = arena_open(arena);
    const tree_t tree = tree_of(scratch, document);
    const mat4 **motion_of = NEW(scratch, const mat4 *, tree.count);
    mat4 *worlds = NEW(scratch, mat4, tree.count + 1) + 1;
    worlds[-1] = MAT4_IDENTITY;
    for (int j = 0; j < found->joint_count; j++)
        motion_of[found->joints[j].node] = &motions[j];
    for (int i = 0; i < tree.count; i++) {
        const int n = tree.order[i];
        node_t *node = &document->nodes.items[n];
        if (motion_of[n]) {
            const mat4 world = mat4_multiply(motion_of[n], &tree.world[n]);
            const transform_t old = node->local, local = local_towards(old, &worlds[node->parent], &world);
            if (quat_angle(local.rotation, old.rotation) > UNMOVED)
                node->local.rotation = local.rotation;
            if (v3_distance(local.translation, old.translation) > 10 * UNMOVED * v3_length(old.translation))
                node->local.translation = local.translation;
        }
        const mat4 local = mat4_from_transform(node->local);
        worlds[n] = mat4_multiply(&worlds[node->parent], &local);
    }
    arena_close(scratch);
}

// For each joint, what its first skin does to the vertices that it binds.
static const mat4 *skinning_matrices(arena_t *arena, const document_t *document, const found_skeleton_t *found)
{
    const tree_t tree = tree_of(arena, document);
    mat4 *of_node = NEW(arena, mat4, tree.count), *matrices = NEW(arena, mat4, found->joint_count);
    for (int s = document->skins.count - 1; s >= 0; s--) {
        const skin_t *skin = &document->skins.items[s];
        for (int j = 0; j < skin->joint_count; j++) {
            const mat4 inverse_bind = skin_inverse_bind(skin, j);
            of_node[skin->joints[j]] = mat4_multiply(&tree.world[skin->joints[j]], &inverse_bind);
        }
    }
    for (int j = 0; j < found->joint_count; j++)
        matrices[j] = of_node[found->joints[j].node];
    return matrices;
}

static bool is_rigid(const mat4 *motion, quat *turn)
{
    transform_t outer;
    quat inner;
    mat4_split(motion, &outer, &inner);
    *turn = quat_multiply(outer.rotation, inner);
    return v3_distance(outer.scale, v3(1, 1, 1)) < RIGID;
}

// Where the nodes hold a pose over the mesh as it was modelled, that mesh is the better start: it has no creases to
// undo. Takes the joints back to their bind pose, round a pelvis that stays where it is.
static void return_to_bind(arena_t *arena, document_t *document, known_rig_t *rig)
{
    const int count = rig->found.joint_count;
    const mat4 *matrices = skinning_matrices(arena, document, &rig->found);
    int pelvis = 0;
    while (pelvis + 1 < count && rig->skeleton.joints.items[pelvis].role.part != PART_SPINE)
        pelvis++;
    mat4 *motions = NEW(arena, mat4, count);
    quat *turns = NEW(arena, quat, count);
    bool posed = false;
    for (int j = 0; j < count; j++) {
        mat4 inverse;
        const bool bound = mat4_invert(&matrices[j], &inverse);
        motions[j] = mat4_multiply(&matrices[pelvis], &inverse);
        if (!bound || !is_rigid(&motions[j], &turns[j]))
            return;
        posed |= quat_angle(turns[j], QUAT_IDENTITY) > POSED;
    }
    if (!posed)
        return;
    for (int j = 0; j < count; j++)
        motions[j] = rig->skeleton.joints.items[j].role.part == PART_ROOT ? MAT4_IDENTITY : motions[j];
    move_joints(arena, document, &rig->found, motions);
    joint_t *joints = COPY(arena, joint_t, rig->skeleton.joints.items, count);
    found_joint_t *found = COPY(arena, found_joint_t, rig->found.joints, count);
    for (int j = 0; j < count; j++) {
        joints[j].position = mat4_point(&motions[j], joints[j].position);
        joints[j].tip = mat4_point(&motions[j], joints[j].tip);
        found[j].joint.rotation = quat_multiply(turns[j], found[j].joint.rotation);
    }
    rig->skeleton.joints.items = joints;
    rig->found.joints = found;
}

// A joint that is scaled to nothing hides its flesh until a clip shows it. It is bound at full size.
static void show_hidden(document_t *document, const found_skeleton_t *found)
{
    for (int j = 0; j < found->joint_count; j++) {
        vec3 *scale = &document->nodes.items[found->joints[j].node].local.scale;
        for (int i = 0; i < 3; i++)
            scale->at[i] = scale->at[i] == 0 ? 1 : scale->at[i];
    }
}

static bool bears_weight(const stance_t *stance, int bone)
{
    while (bone >= 0 && !stance_is_core(stance->bones[bone].role))
        bone = stance->bones[bone].carrier;
    return bone >= 0 && (stance->bones[bone].role.part == PART_LEG || stance->plan == PLAN_SERPENTINE);
}

// Lifts or lowers the body until its feet are on the floor that it had.
static void stand_on_floor(stance_t *stance, const reshaped_t *shape)
{
    const vec3 up = stance->basis.axes[1];
    float floor = INFINITY, lowest = INFINITY;
    for (int v = 0; v < stance->flesh_count; v++)
        if (bears_weight(stance, stance->owners[v])) {
            floor = lesser(floor, stance->flesh[v].y);
            lowest = lesser(lowest, v3_dot(shape->points[v], up));
        }
    if (!isfinite(floor))
        return;
    const bool walks = stance->plan == PLAN_BIPED || stance->plan == PLAN_QUADRUPED;
    if (walks && !stance->settled && floor > -FLOOR_BELOW * stance->size && floor < FLOOR_ABOVE * stance->size)
        floor = 0;
    for (int b = 0; b < stance->count; b++)
        stance->bones[b].placed.y += floor - lowest;
    for (int v = 0; v < stance->flesh_count; v++)
        shape->points[v] = v3_step(shape->points[v], up, floor - lowest);
}

static const mat4 *stance_motions(arena_t *arena, const stance_t *stance)
{
    const vec3 *axes = stance->basis.axes;
    const quat outwards = quat_from_axes(axes[0], axes[1], axes[2]);
    mat4 *motions = NEW(arena, mat4, stance->count);
    for (int b = 0; b < stance->count; b++) {
        const stance_bone_t *bone = &stance->bones[b];
        const vec3 shift = point_out_of(&stance->basis, v3_sub(bone->placed, quat_rotate(bone->turn, bone->head)));
        const quat turn = quat_multiply(outwards, quat_multiply(bone->turn, quat_inverse(outwards)));
        motions[b] = bone->still ? MAT4_IDENTITY : mat4_from_transform((transform_t){shift, turn, v3(1, 1, 1)});
    }
    return motions;
}

static void require_skin(arena_t *arena, const stance_t *stance)
{
    for (int v = 0; v < stance->flesh_count; v++)
        if (stance->owners[v] >= 0)
            return;
    fail(arena_context(arena), FAILURE_INPUT, "the skeleton moves no part of the model; bind it with `sinew skin`");
}

static void report_left_behind(const document_t *document, const gathered_t *gathered, const stance_t *stance,
                               findings_t *findings)
{
    for (int s = 0; s < gathered->span_count; s++) {
        const span_t *span = &gathered->spans[s];
        const char *name = document->nodes.items[span->node].name;
        if (span->primitive == 0 && span->point_count > 0 && stance->owners[span->first_point] < 0)
            findings_add(findings, SEVERITY_WARNING, "object_left_behind", "bind it with `sinew skin` first",
                         "no joint carries the object \"%s\", so it stays where it was", name ? name : "");
    }
}

static void report_missing_limbs(const stance_t *stance, findings_t *findings)
{
    static const part_t PARTS[] = {PART_ARM, PART_LEG};
    for (int i = 0; i < 2 * COUNT_OF(PARTS) && stance->plan == PLAN_BIPED; i++) {
        const role_t role = {.part = PARTS[i / 2], .side = i % 2 ? SIDE_RIGHT : SIDE_LEFT};
        if (stance_bone(stance, role) < 0)
            findings_add(findings, SEVERITY_WARNING, "limb_not_posed", "if the body has one, rig it with `sinew rig`",
                         "no joint was recognised as %s, so that limb was not posed", role_text(role).text);
    }
}

// The built-in convention that a step of the history last gave the rig, or NULL.
static const char *convention_given(const document_t *document)
{
    for (int i = document->history.count - 1; i >= 0; i--) {
        const step_t *step = &document->history.items[i];
        if (json_has(step->options, "like"))
            return NULL;
        if (json_has(step->options, "names") || text_equal(step->stage, "rig"))
            return json_string(json_get(step->options, "names"), NULL);
    }
    return NULL;
}

// An engine's frames and IK joints are defined in the rest pose, so they are worked out again in the new one. Mixamo's
// have been settled already.
static document_t *keep_convention(arena_t *arena, document_t *document)
{
    static const char *const ENGINES[] = {"unreal", "unity", "godot", "roblox", "vrm"};
    const char *name = convention_given(document);
    if (text_index(name, ENGINES, COUNT_OF(ENGINES)) < 0)
        return document;
    const known_rig_t rig = recover_rig(arena, document);
    return document_rename_rig(arena, document, &rig, convention_builtin(arena, name), false,
                               &(findings_t){.arena = arena});
}

rested_t document_set_rest(arena_t *arena, const document_t *document, const known_rig_t *rig, rest_t rest,
                           findings_t *findings)
{
    if (!rig->skeleton.joints.count)
        fail(arena_context(arena), FAILURE_INPUT, "the model has no rig to pose; give it one with `sinew rig`");
    if (rest != REST_NEUTRAL && rig->skeleton.plan != PLAN_BIPED)
        fail(arena_context(arena), FAILURE_INPUT,
             "only a biped has an A or T pose, and this body's plan is %s; use --rest neutral",
             plan_name(rig->skeleton.plan));
    arena_t *scratch = arena_open(arena);
    document_t *result = document_derive(arena, document);
    known_rig_t start = *rig;
    show_hidden(result, &start.found);
    return_to_bind(scratch, result, &start);
    document_rebind(arena, result, NULL);

    const gathered_t gathered = document_gather(scratch, result, NULL);
    const rig_weights_t weights = document_weights(scratch, result, &gathered, &start.found);
    stance_t stance = stance_read(scratch, &start, gathered.soup.points, gathered.soup.point_count, weights);
    require_skin(scratch, &stance);
    stance_take(&stance, rest);
    const reshaped_t shape = reshape_skin(scratch, &stance, &gathered.soup, weights);
    stand_on_floor(&stance, &shape);
    move_joints(scratch, result, &start.found, stance_motions(scratch, &stance));
    clips_keep_old_rest(arena, result, document);
    settle_mixamo_frames(arena, result, &start.found, &stance, rest);
    document_rebind(arena, result, reshape_meshes(arena, result, &gathered, &shape));
    for (int n = 0; n < result->nodes.count; n++)
        result->nodes.items[n].local.scale = document->nodes.items[n].local.scale;

    const float deviation = clips_deviation(scratch, document, result);
    report_left_behind(result, &gathered, &stance, findings);
    report_missing_limbs(&stance, findings);
    if (reshape_webbing(&gathered.soup, &shape) > NOTABLE_WEBBING)
        findings_add(findings, SEVERITY_WARNING, "skin_stretched",
                     "run 'sinew repair --free-limbs' first, or start from a pose in which no limbs touch",
                     "the skin is drawn out into webs where parts of the body were joined or shared their weights");
    if (deviation > NOTABLE_DEVIATION * stance.size)
        findings_add(findings, SEVERITY_WARNING, "skin_deviates", "look at the shoulders and hips as the clips play",
                     "clips move the joints as before, but the skin by up to %d%% of the model's size differently",
                     (int)(100 * deviation / stance.size));
    arena_close(scratch);
    return (rested_t){keep_convention(arena, result), deviation};
}
