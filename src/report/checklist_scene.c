// The checks of how the model is set up: its pose, size, nodes, bearing, parts and file.
#include "body/bearings.h"
#include "body/joints.h"
#include "doc/tree.h"
#include "io/formats.h"
#include "motion/settle.h"
#include "report/checklist_draft.h"

// In model sizes.
static const float LOPSIDED = 0.08f;                       // between a limb's joint and its twin's mirror image
static const float OFF_GROUND = 0.04f, OFF_CENTRE = 0.25f; // the origin
static const float OFF_AXIS = 0.03f;                       // a part's origin from its hinge
static const float UNIT_BOX = 0.02f; // a generator's model from filling the box that it was made in

// Cosines.
static const float HANGING = 0.97f; // of an arm with the vertical
static const float BENT = 0.45f;    // of a forearm with its upper arm

static const joint_t *bone_of(const skeleton_t *skeleton, role_t role, int index, side_t side)
{
    const int joint = joint_with_role(skeleton, (role_t){role.part, role.pair, side, .index = index});
    return joint < 0 ? NULL : &skeleton->joints.items[joint];
}

// What is wrong with the way that the arm or leg which begins at `root` is held, or NULL.
static const char *limb_fault(const checklist_draft_t *draft, const joint_t *root)
{
    const skeleton_t *skeleton = &draft->survey.skeleton;
    const role_t role = root->role;
    const side_t other = role.side == SIDE_LEFT ? SIDE_RIGHT : SIDE_LEFT;
    const joint_t *middle = bone_of(skeleton, role, 1, role.side), *twin = bone_of(skeleton, role, 0, other);
    const joint_t *twin_middle = bone_of(skeleton, role, 1, other);
    if (!middle || !twin || !twin_middle)
        return NULL;
    const vec3 left = v3_cross(draft->upright.up, draft->upright.forward);
    const vec3 span = v3_sub(middle->tip, root->position), twin_span = v3_sub(twin_middle->tip, twin->position);
    if (v3_distance(v3_step(span, left, -2 * v3_dot(span, left)), twin_span) > LOPSIDED * draft->survey.surface.size)
        return "unlike its twin";
    if (skeleton->plan != PLAN_BIPED || role.part != PART_ARM)
        return NULL;
    if (v3_dot(v3_toward(root->position, middle->position), v3_toward(middle->position, middle->tip)) < BENT)
        return "bent";
    return -v3_dot(v3_unit(span), draft->upright.up) > HANGING ? "against the body" : NULL;
}

void check_rest_pose(checklist_draft_t *draft)
{
    const skeleton_t *skeleton = &draft->survey.skeleton;
    const char **names = NEW(draft->scratch, const char *, skeleton->joints.count);
    points_t points = {0};
    for (int j = 0; j < skeleton->joints.count; j++) {
        const joint_t *joint = &skeleton->joints.items[j];
        const role_t role = joint->role;
        const bool is_root = (role.part == PART_ARM || role.part == PART_LEG || role.part == PART_WING) &&
                             role.use == USE_BONE && !role.index && !role.digit && role.side != SIDE_MIDDLE;
        const char *fault = is_root ? limb_fault(draft, joint) : NULL;
        if (!fault)
            continue;
        names[points.count] =
            arena_format(draft->scratch, "%s (%s)", bone_words(draft->scratch, skeleton, role), fault);
        PUSH(draft->scratch, points, joint->tip);
    }
    // A model that has clips has been made to move from the pose that it is in.
    checklist_enter(
        draft,
        (check_t){"rest_pose", "Rest pose", points.count, draft->document->clips.count ? VERDICT_READY : VERDICT_FIX,
                  counted(draft->arena, points.count, "limb is not at rest", "limbs are not at rest"),
                  words_joined(draft->arena, names, points.count),
                  checklist_command(draft, "pose", skeleton->plan == PLAN_BIPED ? "--rest a" : "--rest neutral"),
                  .points = points.items, .point_count = points.count});
}

// Generators fill a box of side 1 or 2 round the origin, whatever they make.
static bool fills_unit_box(const checklist_draft_t *draft)
{
    const surface_t *surface = &draft->survey.surface;
    return draft->survey.skeleton.joints.count && !draft->survey.rigged &&
           v3_length(surface->centre) < UNIT_BOX * surface->size &&
           lesser(fabsf(surface->size - 1), fabsf(surface->size / 2 - 1)) < UNIT_BOX;
}

void check_scale(checklist_draft_t *draft)
{
    const plan_t plan = draft->list.kind.plan;
    const bool unlikely = size_is_unlikely(plan, draft->upright.extent);
    const char *message = arena_format(
        draft->arena, "it is %s across, %s", length_words(draft->scratch, v3_largest(draft->upright.extent)),
        unlikely ? "so the file may be in other units" : "as generators make everything");
    checklist_enter(draft,
                    (check_t){"scale", "Scale", unlikely || fills_unit_box(draft), VERDICT_FIX, message,
                              .fix = checklist_command(draft, "normalize",
                                                       plan == PLAN_BIPED ? "--height 1.8m" : "--height LENGTH")});
}

void check_transforms(checklist_draft_t *draft)
{
    const document_t *document = draft->document;
    const bool *unsettled = nodes_unsettled(draft->scratch, document, draft->list.kind.kind != KIND_DEFORMING);
    const tree_t tree = tree_of(draft->scratch, document);
    const char **names = NEW(draft->scratch, const char *, document->nodes.count);
    points_t points = {0};
    for (int n = 0; n < document->nodes.count; n++)
        if (unsettled[n]) {
            names[points.count] = node_words(draft->scratch, document, n);
            PUSH(draft->scratch, points, mat4_translation(&tree.world[n]));
        }
    checklist_enter(draft, (check_t){"transforms", "Transforms", points.count, VERDICT_FIX,
                                     counted(draft->arena, points.count, "node is scaled, mirrored or turned",
                                             "nodes are scaled, mirrored or turned"),
                                     words_joined(draft->arena, names, points.count),
                                     checklist_command(draft, "normalize", ""), .points = points.items,
                                     .point_count = points.count});
}

static const char *direction_words(arena_t *arena, vec3 direction)
{
    int axis = 0;
    for (int a = 1; a < 3; a++)
        axis = fabsf(direction.at[a]) > fabsf(direction.at[axis]) ? a : axis;
    const int degrees = (int)roundf(acosf(lesser(fabsf(direction.at[axis]), 1)) * 180 / PI);
    const char *name = arena_format(arena, "%c%c", direction.at[axis] > 0 ? '+' : '-', 'X' + axis);
    return degrees ? arena_format(arena, "%d degrees off %s", degrees, name) : name;
}

void check_orientation(checklist_draft_t *draft)
{
    const upright_t *upright = &draft->upright;
    const char *message = arena_format(draft->arena, "it %s %s up and faces %s, where engines expect +Y and +Z",
                                       upright->unsure ? "may be" : "is", direction_words(draft->scratch, upright->up),
                                       direction_words(draft->scratch, upright->forward));
    checklist_enter(draft, (check_t){"orientation", "Orientation", !is_upright(upright), VERDICT_FIX, message,
                                     .fix = checklist_command(draft, "normalize", "")});
}

void check_parts(checklist_draft_t *draft)
{
    const mechanism_t *mechanism = &draft->survey.mechanism;
    const char **names = NEW(draft->scratch, const char *, mechanism->part_count);
    points_t points = {0};
    for (int p = 1; p < mechanism->part_count; p++)
        if (mechanism->parts[p].type != PART_FIXED && mechanism->parts[p].object < 0) {
            names[points.count] = mechanism->parts[p].name;
            PUSH(draft->scratch, points, mechanism->parts[p].pivot);
        }
    checklist_enter(draft,
                    (check_t){"parts", "Parts", points.count, VERDICT_FIX,
                              counted(draft->arena, points.count, "moving part is not an object of its own",
                                      "moving parts are not objects of their own"),
                              words_joined(draft->arena, names, points.count), checklist_command(draft, "parts", ""),
                              .points = points.items, .point_count = points.count});
}

// What swims or flies may turn about its middle, and a prop may hang from a wall or be held by its grip.
static bool origin_is_astray(const checklist_draft_t *draft)
{
    const upright_t *upright = &draft->upright;
    const plan_t plan = draft->list.kind.plan;
    const float size = draft->survey.surface.size;
    if (v3_length(v3_reject(upright->foot, upright->up)) > (plan == PLAN_CHAIN ? 3 : 1) * OFF_CENTRE * size)
        return true;
    const float sunk = -v3_dot(upright->foot, upright->up);
    const bool walks = plan == PLAN_BIPED || plan == PLAN_QUADRUPED || plan == PLAN_OCTOPOD;
    if (walks || (plan == PLAN_CHAIN && v3_length(upright->centre) < UNIT_BOX * size))
        return fabsf(sunk) > OFF_GROUND * size;
    return sunk > upright->extent.y + OFF_GROUND * size || sunk < -(plan == PLAN_CHAIN ? OFF_GROUND : 1) * size;
}

void check_pivots(checklist_draft_t *draft)
{
    const mechanism_t *mechanism = &draft->survey.mechanism;
    const tree_t tree = tree_of(draft->scratch, draft->document);
    const char **names = NEW(draft->scratch, const char *, mechanism->part_count + 1);
    points_t points = {0};
    for (int p = 1; p < mechanism->part_count; p++) {
        const moving_part_t *part = &mechanism->parts[p];
        if (part->object < 0 || (part->type != PART_HINGE && part->type != PART_SPIN))
            continue;
        const vec3 offset = v3_sub(mat4_translation(&tree.world[part->object]), part->pivot);
        if (v3_length(v3_reject(offset, part->axis)) > OFF_AXIS * draft->survey.surface.size) {
            names[points.count] = node_words(draft->scratch, draft->document, part->object);
            PUSH(draft->scratch, points, part->pivot);
        }
    }
    const bool of_parts = points.count > 0;
    if (origin_is_astray(draft)) {
        names[points.count] = "the model's origin";
        PUSH(draft->scratch, points, draft->upright.foot);
    }
    const char *message = of_parts
                              ? counted(draft->arena, points.count, "pivot is out of place", "pivots are out of place")
                              : arena_format(draft->arena, "the origin is %s from the ground beneath the model",
                                             length_words(draft->scratch, v3_length(draft->upright.foot)));
    checklist_enter(draft, (check_t){"pivots", "Pivots", points.count, VERDICT_FIX, message,
                                     words_joined(draft->arena, names, points.count),
                                     checklist_command(draft, of_parts ? "parts" : "normalize", ""),
                                     .points = points.items, .point_count = points.count});
}

void check_format(checklist_draft_t *draft)
{
    if (!draft->options->file.size)
        return;
    const format_t *format = format_to_read(draft->scratch, draft->options->file);
    const bool moves = draft->list.kind.kind != KIND_STATIC;
    const bool engines_read = !format->still || (!moves && format == format_of_extension("model.obj"));
    checklist_enter(
        draft, (check_t){"format", "File format", !engines_read, VERDICT_FIX,
                         arena_format(draft->arena, moves ? "%s holds no rig, pivots or clips" : "few engines read %s",
                                      format->name),
                         .fix = checklist_command(draft, "convert", "--format glb")});
}
