#include "body/foreign/infer.h"

#include "body/bearings.h"
#include "body/fit.h"
#include "body/foreign/anatomy.h"
#include "doc/tree.h"

// With a lead like this and a named head, names and joints have settled the matter, and the mesh need not be fitted.
static const float SETTLED = 3;
// A pose from a clip takes the place of the rest pose only if it reads this much better.
static const float CLEARER_POSE = 1;
// Under this lead, the plan or the facing is in doubt.
static const float DOUBTFUL = 0.5f;
enum { LEAST_CREATURE = 6 }; // bones, for one with no limbs
enum { MOST_JOINTS = 2048 }; // the work grows with their square

typedef struct {
    arena_t *arena;
    const soup_t *soup;
    fit_t fit;
} fitting_t;

static void fit_mesh(void *argument)
{
    fitting_t *fitting = argument;
    const surface_t surface = surface_weld(fitting->arena, fitting->soup);
    fitting->fit = fit_skeleton(fitting->arena, &surface, &(fit_options_t){.no_fingers = true});
}

// Our own skeleton for the mesh, in the armature's space; NULL for a mesh that cannot be fitted.
static const skeleton_t *fit_for(arena_t *arena, const armature_t *armature, const soup_t *soup)
{
    context_t *context = arena_context(arena);
    fitting_t *fitting = NEW(arena, fitting_t, 1);
    *fitting = (fitting_t){.arena = arena, .soup = soup};
    if (!context_try(context, fit_mesh, fitting)) {
        if (context->failure != FAILURE_INPUT)
            fail_again(context);
        context->failure = FAILURE_NONE;
        return NULL;
    }
    skeleton_t *fitted = &fitting->fit.skeleton;
    for (joint_t *joint = fitted->joints.items; joint < fitted->joints.items + fitted->joints.count; joint++) {
        joint->position = v3_scale(v3_sub(joint->position, armature->origin), 1 / armature->size);
        joint->tip = v3_scale(v3_sub(joint->tip, armature->origin), 1 / armature->size);
    }
    return fitting->fit.plan_unsure ? NULL : fitted;
}

static void take_middle_key(const channel_t *channel, transform_t *local)
{
    const int key = channel->times->count / 2, width = channel->path == PATH_ROTATION ? 4 : 3;
    const size_t row = channel->interpolation == INTERPOLATE_CUBIC ? 3 * (size_t)key + 1 : (size_t)key;
    float *values[] = {[PATH_TRANSLATION] = local->translation.at,
                       [PATH_ROTATION] = local->rotation.at,
                       [PATH_SCALE] = local->scale.at};
    for (int i = 0; i < width; i++)
        values[channel->path][i] = array_value(channel->values, row * (size_t)width + (size_t)i);
}

// The joints in the middle of the first clip.
static found_skeleton_t in_motion(arena_t *arena, const document_t *document, const found_skeleton_t *found)
{
    document_t *posed = document_derive(arena, document);
    const clip_t *clip = &document->clips.items[0];
    for (const channel_t *channel = clip->channels; channel < clip->channels + clip->channel_count; channel++)
        if (channel->path <= PATH_SCALE)
            take_middle_key(channel, &posed->nodes.items[channel->node].local);
    const mat4 *worlds = tree_of(arena, posed).world;
    found_joint_t *joints = COPY(arena, found_joint_t, found->joints, found->joint_count);
    for (int j = 0; j < found->joint_count; j++) {
        joints[j].joint.position = mat4_translation(&worlds[joints[j].node]);
        joints[j].marker_count = 0;
    }
    return (found_skeleton_t){joints, found->joint_count};
}

static void take_roles(skeleton_t *skeleton, const armature_t *armature, const role_t *roles)
{
    for (int j = 0; j < armature->count; j++) {
        joint_t *joint = &skeleton->joints.items[j];
        const bone_t *bone = &armature->bones[j];
        joint->role = roles[j];
        const bool bone_proper = roles[j].part > PART_ROOT && (roles[j].use == USE_BONE || roles[j].use == USE_TWIST);
        joint->deforms = bone_proper || bone->flesh > 0;
        if (bone->flesh > 0 && bone->child < 0 && v3_distance_squared(joint->tip, joint->position) == 0)
            joint->tip = v3_step(armature->origin, bone->tip, armature->size);
    }
}

// A flag, a rope or a lid has no limbs, and neither its names nor its mesh speak of a snake or a fish.
static bool is_lifeless(const armature_t *armature, const anatomy_t *anatomy, const skeleton_t *fitted, bool meshed)
{
    bool alive = armature->order_count >= LEAST_CREATURE && (!meshed || (fitted && fitted->plan >= PLAN_SERPENTINE));
    for (int p = 0; p < anatomy->pair_count; p++)
        alive |= anatomy->pairs[p].part != PART_NONE;
    for (int i = 0; i < armature->order_count; i++) {
        const part_t part = armature->bones[armature->order[i]].cue.part;
        alive |= part == PART_HEAD || part == PART_TAIL;
    }
    return !alive;
}

bool infer_roles(arena_t *scratch, const document_t *document, const found_skeleton_t *found, const soup_t *soup,
                 rig_weights_t weights, skeleton_t *skeleton)
{
    if (found->joint_count > MOST_JOINTS)
        return false;
    armature_t armature = armature_of(scratch, found, soup, weights);
    if (!armature.order_count)
        return false;
    anatomy_t anatomy = read_anatomy(scratch, &armature, NULL);
    const bool named = anatomy.head >= 0 && armature.bones[anatomy.head].cue.part == PART_HEAD;
    bool posed = false;
    const skeleton_t *fitted = NULL;
    if (soup->triangle_count && !(named && anatomy.margin > SETTLED)) {
        fitted = fit_for(scratch, &armature, soup);
        anatomy = read_anatomy(scratch, &armature, fitted);
    } else if (!soup->triangle_count && document->clips.count) {
        const found_skeleton_t moving = in_motion(scratch, document, found);
        const armature_t other = armature_of(scratch, &moving, soup, weights);
        const anatomy_t reading = other.order_count ? read_anatomy(scratch, &other, NULL) : anatomy;
        posed = reading.score > anatomy.score + CLEARER_POSE;
        armature = posed ? other : armature;
        anatomy = posed ? reading : anatomy;
    }
    if (is_lifeless(&armature, &anatomy, fitted, soup->triangle_count > 0))
        anatomy.plan = PLAN_CHAIN;
    take_roles(skeleton, &armature, cast_roles(scratch, &armature, &anatomy));
    skeleton->plan = anatomy.plan;
    skeleton->up = anatomy.up;
    skeleton->forward = anatomy.forward;
    const bool may_rear = anatomy.plan == PLAN_SERPENTINE && anatomy.up.y > sqrtf(0.5f);
    if (posed || may_rear || anatomy.plan == PLAN_BIPED || anatomy.plan == PLAN_CHAIN)
        bearings_from_roles(skeleton);
    return anatomy.margin > DOUBTFUL && anatomy.plan != PLAN_CHAIN;
}
