#include "motion/rest_frames.h"

#include "doc/tree.h"

static const float EVEN_SCALE = 1e-3f; // the most by which the scales of a joint that can be turned differ

// A left or middle joint's X and Y in the T pose.
typedef struct {
    vec3 x, y;
} axes_t;

static const axes_t TRUNK = {{{1, 0, 0}}, {{0, 1, 0}}};
static const axes_t ARM = {{{0, 0, -1}}, {{1, 0, 0}}};
static const axes_t THUMB = {{{0.4f, -0.2f, -0.9f}}, {{0.8f, -0.4f, 0.5f}}};
static const axes_t LEG[] = {{{{-1, 0, 0}}, {{0, -1, 0}}},
                             {{{-1, 0, 0}}, {{0, -1, 0}}},
                             {{{-1, 0, 0}}, {{0, -0.6f, 0.8f}}},
                             {{{-1, 0, 0}}, {{0, 0, 1}}}};

static const axes_t *mixamo_axes(role_t role)
{
    if (role.part == PART_SPINE || role.part == PART_NECK || role.part == PART_HEAD)
        return &TRUNK;
    if (role.pair > 0)
        return NULL;
    if (role.part == PART_ARM || role.part == PART_CLAVICLE)
        return role.digit == 1 ? &THUMB : &ARM;
    return role.part == PART_LEG && !role.digit && role.index < COUNT_OF(LEG) ? &LEG[role.index] : NULL;
}

// In world space.
static quat mixamo_frame(const stance_t *stance, role_t role, float drop)
{
    const axes_t *axes = mixamo_axes(role);
    const quat dropped = quat_from_angle(BODY_FORWARD, role.part == PART_ARM ? -drop : 0);
    const vec3 left_y = v3_unit(quat_rotate(dropped, axes->y));
    const vec3 left_x = v3_unit(v3_reject(quat_rotate(dropped, axes->x), left_y));
    const vec3 x = v3_scale(on_side(left_x, role.side), role.side == SIDE_RIGHT ? -1 : 1);
    const vec3 world_x = direction_out_of(&stance->basis, x);
    const vec3 world_y = direction_out_of(&stance->basis, on_side(left_y, role.side));
    return quat_from_axes(world_x, world_y, v3_cross(world_x, world_y));
}

static bool has_mixamo_names(const found_skeleton_t *found, const stance_t *stance)
{
    const int arm = stance_bone(stance, (role_t){.part = PART_ARM, .side = SIDE_LEFT});
    return stance->plan == PLAN_BIPED && arm >= 0 && found->joints[arm].joint.role &&
           strcmp(found->joints[arm].joint.name, "mixamorig:LeftArm") == 0;
}

static bool is_even(vec3 scale)
{
    return scale.x > 0 && v3_distance(scale, v3(scale.x, scale.x, scale.x)) <= EVEN_SCALE * scale.x;
}

// A node that shows something, or that is ever stretched along one axis, cannot have its axes changed.
static const bool *find_fixed(arena_t *arena, const document_t *document)
{
    bool *fixed = NEW(arena, bool, document->nodes.count);
    for (int n = 0; n < document->nodes.count; n++) {
        const node_t *node = &document->nodes.items[n];
        fixed[n] = !is_even(node->local.scale) || node->mesh >= 0 || node->camera >= 0;
    }
    for (int c = 0; c < document->clips.count; c++)
        for (int i = 0; i < document->clips.items[c].channel_count; i++) {
            const channel_t *channel = &document->clips.items[c].channels[i];
            const vec3 *keys = channel->path == PATH_SCALE ? (const vec3 *)array_floats(arena, channel->values) : NULL;
            const int step = channel->interpolation == INTERPOLATE_CUBIC ? 3 : 1;
            for (int k = step / 2; keys && k < channel->values->count; k += step)
                fixed[channel->node] |= !is_even(keys[k]);
        }
    return fixed;
}

// Both changes are linear, so they serve for a cubic key's tangents too.
static void reframe_channel(arena_t *arena, channel_t *channel, quat undo_parent, quat change)
{
    float *values = array_copy_floats(arena, channel->values);
    for (int k = 0; k < channel->values->count; k++) {
        if (channel->path == PATH_TRANSLATION) {
            ((vec3 *)values)[k] = quat_rotate(undo_parent, ((vec3 *)values)[k]);
            continue;
        }
        const quat turned = quat_multiply(undo_parent, quat_multiply(((quat *)values)[k], change));
        ((quat *)values)[k] = channel->interpolation == INTERPOLATE_CUBIC && k % 3 != 1 ? turned : quat_unit(turned);
    }
    channel->values = array_replace(arena, channel->values, values);
}

// Turns each node's axes by its change, in its own space, and moves nothing. Index -1 has no change.
static void reframe(arena_t *arena, document_t *document, const quat *changes, const bool *changed)
{
    for (int n = 0; n < document->nodes.count; n++) {
        node_t *node = &document->nodes.items[n];
        if (!changed[n] && !changed[node->parent])
            continue;
        const quat undo_parent = quat_inverse(changes[node->parent]);
        node->local.translation = quat_rotate(undo_parent, node->local.translation);
        node->local.rotation = quat_unit(quat_multiply(undo_parent, quat_multiply(node->local.rotation, changes[n])));
    }
    for (int c = 0; c < document->clips.count; c++) {
        clip_t *clip = &document->clips.items[c];
        channel_t *channels = COPY(arena, channel_t, clip->channels, clip->channel_count);
        for (int i = 0; i < clip->channel_count; i++) {
            const int n = channels[i].node, parent = n >= 0 ? document->nodes.items[n].parent : -1;
            if (channels[i].path <= PATH_ROTATION && (changed[n] || changed[parent]))
                reframe_channel(arena, &channels[i], quat_inverse(changes[parent]), changes[n]);
        }
        clip->channels = channels;
    }
}

void settle_mixamo_frames(arena_t *arena, document_t *document, const found_skeleton_t *found, const stance_t *stance,
                          rest_t rest)
{
    if (!has_mixamo_names(found, stance))
        return;
    arena_t *scratch = arena_open(arena);
    const tree_t tree = tree_of(scratch, document);
    const bool *fixed = find_fixed(scratch, document);
    quat *changes = NEW(scratch, quat, document->nodes.count + 1) + 1;
    bool *changed = NEW(scratch, bool, document->nodes.count + 1) + 1;
    for (int n = -1; n < document->nodes.count; n++)
        changes[n] = QUAT_IDENTITY;
    for (int j = 0; j < found->joint_count; j++) {
        const stance_bone_t *bone = &stance->bones[j];
        const bool serves = bone->role.use == USE_END || bone->role.use == USE_TWIST;
        const role_t role = serves ? stance->bones[bone->carrier].role : bone->role;
        const int n = found->joints[j].node;
        if (fixed[n] || !stance_is_core(role) || !mixamo_axes(role))
            continue;
        transform_t outer;
        quat inner;
        mat4_split(&tree.world[n], &outer, &inner);
        changes[n] = quat_multiply(quat_inverse(quat_multiply(outer.rotation, inner)),
                                   mixamo_frame(stance, role, rest == REST_T ? 0 : A_POSE_DROP));
        changed[n] = true;
    }
    reframe(arena, document, changes, changed);
    arena_close(scratch);
}
